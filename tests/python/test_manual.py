import doctest
import inspect
import re
import runpy
from pathlib import Path

import pytest

import spinodal

DOCS = Path(__file__).parents[2] / "docs"


def example(name, *arguments):
    return runpy.run_path(str(DOCS / "examples" / name))["main"](*arguments)


def test_the_fit_recovers_the_free_energy_and_the_mobility():
    found = example("fit_movie.py", 64)
    assert found["a"] == pytest.approx([-0.5, 0.05, 0.25], abs=0.02)
    assert found["m"] == pytest.approx([1, 0.2, -0.4], abs=0.1)


def test_al_zn_reaches_its_gap():
    assert example("calphad_gap.py") == pytest.approx((0.220126, 0.491533), abs=1e-5)


def test_steady_nucleation_has_avramis_exponent():
    assert example("nucleation.py") == pytest.approx(3, abs=0.3)


@pytest.mark.filterwarnings("ignore::spinodal.SimulationWarning")
def test_the_page_and_the_docstrings_run():
    names = {}
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)
    for block in blocks:
        exec(block, names)
    assert len(blocks) > 3
    for module in (spinodal, spinodal._simulation, spinodal._analysis, spinodal._ensemble):
        results = doctest.testmod(module)
        assert results.attempted > 0 and results.failed == 0


def test_all_that_is_public_has_a_docstring():
    for name in spinodal.__all__:
        thing = getattr(spinodal, name)
        members = [member for key, member in vars(thing).items() if not key.startswith("_")]
        for each in [thing, *members]:
            assert inspect.getdoc(each), f"{name}: {each}"
