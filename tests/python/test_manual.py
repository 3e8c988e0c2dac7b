import doctest
import inspect
import re
import runpy
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from pycalphad import Database, calculate

import spinodal

DOCS = Path(__file__).parents[2] / "docs"


def example(name):
    return runpy.run_path(str(DOCS / "examples" / name))["main"]()


def test_the_fit_recovers_the_mobility_and_kappa():
    assert example("fit_scattering.py") == pytest.approx((1.5, 2), rel=0.05)


def test_al_zn_reaches_its_gap():
    assert example("calphad_gap.py") == pytest.approx((0.220126, 0.491533), abs=1e-5)


def test_steady_nucleation_has_avramis_exponent():
    assert example("nucleation.py") == pytest.approx(3, abs=0.3)


@pytest.mark.parametrize(
    ("file", "phase", "composition", "temperature"),
    [
        ("alzn_mey.tdb", "liquid", {"Al": 0.3, "Zn": 0.7}, 900),
        ("crfe_bcc_magnetic.tdb", "BCC_A2", {"FE": 0.6, "CR": 0.4}, 700),
        ("crtiv_ghosh.tdb", "BCC_A2", {"TI": 0.5, "CR": 0.2, "V": 0.3}, 900),
    ],
)
def test_a_calphad_energy_is_that_of_pycalphad(file, phase, composition, temperature):
    path = str(files("pycalphad") / "tests/databases" / file)
    scenario = spinodal.from_calphad(path, phase, composition, temperature, noise=0)
    sim = spinodal.Simulation(scenario, set={"grid.size": [16], "measures.molar": "G"})
    database, phase = Database(path), phase.upper()
    elements = sorted(name.upper() for name in composition)
    vacancies = ["VA"] * (len(database.phases[phase].sublattices) - 1)
    point = [fraction for _, fraction in sorted(composition.items())] + [1] * len(vacancies)
    for kelvin in (temperature, temperature + 200):
        sim.parameters["T"] = kelvin
        theirs = calculate(
            database, elements + vacancies, phase, T=kelvin, P=101325, N=1, points=np.array([point]), output="GM_MIX"
        )
        assert sim.history["molar"][-1] == pytest.approx(theirs.GM_MIX.item(), rel=1e-9)


def test_a_phase_that_is_no_solution_is_refused():
    path = str(files("pycalphad") / "tests/databases/alni_dupin_2001.tdb")
    for phase, cause in [("AL3NI2", "one sublattice"), ("FCC", "no phase FCC. Choose from")]:
        with pytest.raises(spinodal.InputError, match=cause):
            spinodal.from_calphad(path, phase, {"AL": 0.5, "NI": 0.5}, 900)


@pytest.mark.filterwarnings("ignore::spinodal.SimulationWarning")
def test_the_page_and_the_docstrings_run():
    names = {}
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    for block in blocks:
        exec(block, names)
    assert len(blocks) > 3
    for module in (spinodal, spinodal._simulation, spinodal._analysis):
        results = doctest.testmod(module)
        assert results.attempted > 0 and results.failed == 0


def test_all_that_is_public_has_a_docstring():
    for name in spinodal.__all__:
        thing = getattr(spinodal, name)
        members = [member for key, member in vars(thing).items() if not key.startswith("_")]
        for each in [thing, *members]:
            assert inspect.getdoc(each), f"{name}: {each}"
