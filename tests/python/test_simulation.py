import io
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import tomlkit
import xarray

import spinodal


def test_a_run_has_the_bits_and_the_table_of_the_command(well, command):
    sim = well({"time.end": 30, "output.times": [7]})
    Path("well.toml").write_text(tomlkit.dumps(sim.scenario))
    command("run", "well.toml", "--out", "out")
    assert sim.run().time == 30
    assert np.array_equal(sim.fields["c"], np.load("out/c.npy"))
    table = np.genfromtxt("out/energy.csv", delimiter=",", names=True)
    assert list(sim.history) == list(table.dtype.names)
    for name, column in sim.history.items():
        np.testing.assert_array_equal(column, table[name], name)
    assert np.array_equal(spinodal.Simulation(Path("well.toml")).run().fields["c"], sim.fields["c"])


def test_an_array_that_is_assigned_grows_as_linear_theory_says(well):
    sim = well({"time.tolerance": 1e-8})
    k = 2 * np.pi * 3 / 64
    wave = 1e-4 * np.cos(k * sim.coordinates["x"]) * np.ones((32, 1))
    sim.fields["c"] = np.asfortranarray(wave)
    assert len(sim.history["time"]) == 1
    sim.run(until=10)
    sim.parameters["quench"] = 0.5
    sim.run(until=20.5)
    growth = 10 * k**2 * (1 - 4 * k**2) + 10.5 * k**2 * (0.5 - 4 * k**2)
    np.testing.assert_allclose(sim.fields["c"], wave * np.exp(growth), atol=1e-7)
    assert dict(sim.parameters) == {"quench": 0.5}
    assert list(sim.history["time"]).count(10) == 2
    shells, power = sim.structure_factor()
    assert shells[power.argmax()] == pytest.approx(k, rel=0.2)


def test_arrays_serve_as_a_start_and_a_mask_and_travel_in_a_checkpoint(well):
    start = np.random.default_rng(1).uniform(-0.1, 0.1, (32, 64))
    mask = np.ones((32, 64), bool)
    mask[4:9, 20:30] = False
    sim = well({"fields.c.initial": start, "grid.mask": mask, "fft.precision": "single"})
    assert sim.fields["c"].dtype == np.float32
    np.testing.assert_allclose(sim.fields["c"], np.where(mask, start, np.nan), rtol=1e-6)
    sim.fields["c"] += 0.25
    sim.run(until=1).save("a.h5")
    again = spinodal.load("a.h5")
    assert np.nanmean(again.fields["c"]) == pytest.approx(start[mask].mean() + 0.25, abs=1e-6)
    again.reset()
    np.testing.assert_allclose(again.fields["c"][mask], start[mask], rtol=1e-6)


def test_states_are_copies_with_coordinates_and_units(well):
    sim = well({"output.fields": ["c^2"], "grid.boundary": ["periodic", "no-flux"]})
    states = pickle.loads(pickle.dumps(list(sim.states(np.arange(3) * 0.5))))
    assert [state.time for state in states] == [0, 0.5, 1]
    data = xarray.concat([state.to_xarray() for state in states], "time")
    assert data.c.dims == ("time", "y", "x") and list(data.time) == [0, 0.5, 1]
    assert (data.x[0], data.y[0], data.y[1]) == (10, -4.25, -2.75)
    assert (data.x.units, data.time.units) == ("nm", "s")
    np.testing.assert_allclose(data["c^2"], data.c**2, atol=1e-15)
    assert not np.array_equal(data.c[0], data.c[2])
    assert sim.to_xarray().equals(data.isel(time=2))


def test_checkpoints_pass_between_python_and_the_commands(well, command):
    whole = well({"output.times": [5, 10]}).run(until=20)
    well({"output.times": [5, 10]}).run(until=5).save("five.h5")
    assert "spinodal run five.h5 --out" in command("resume", "five.h5", status=2).stderr
    command("run", "five.h5", "--out", "ten", time__end=10)
    assert "already holds" in command("run", "five.h5", "--out", "ten", status=2, time__end=10).stderr
    assert "own folder" in command("run", "ten", "--out", "ten", "--overwrite", status=2).stderr
    carried = spinodal.load("ten").run(until=20)
    assert np.array_equal(carried.fields["c"], whole.fields["c"])
    assert np.array_equal(carried.history["free_energy"], whole.history["free_energy"])


def test_a_new_formula_or_grid_carries_the_field_over(well):
    sim = well().run(until=5)
    before = sim.fields["c"]
    sim.set({"grid.size": [128, 32], "model.free_energy": "(c^2 - quench)^2 / 2"})
    assert sim.time == 5
    np.testing.assert_allclose(sim.fields["c"][:, ::2], before, atol=1e-6)


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda sim: sim.run(), "time.end is missing"),
        (lambda sim: sim.run(until=0.5), "at t = 1 already"),
        (lambda sim: sim.run(until=np.nan), "finite"),
        (lambda sim: sim.fields["d"], "no field 'd'. Choose from: c"),
        (lambda sim: sim.fields.__setitem__("c", np.zeros((64, 32))), r"shape \(32, 64\), not \(64, 32\)"),
        (lambda sim: sim.fields.__setitem__("c", np.full((32, 64), np.nan)), "not a finite number at x = 10, y = -5"),
        (lambda sim: sim.fields.__setitem__("c", np.zeros((32, 64), complex)), "real numbers"),
        (lambda sim: sim.parameters.__setitem__("quenhc", 2), "Did you mean parameters.quench"),
        (lambda sim: sim.parameters.__setitem__("quench", np.inf), "finite"),
        (lambda sim: sim.set({"fields.c.kappa": -1}), "kappa"),
        (lambda sim: sim.set({"grid.size": [64], "grid.length": [1], "grid.origin": [0]}), "number of axes"),
        (lambda sim: sim.set({"time.end": object()}), "time.end: expected a number"),
        (lambda sim: sim.save("no/such/folder.h5"), "Cannot write"),
        (lambda sim: sim.export("a.doc"), "must end in"),
        (lambda sim: spinodal.load("missing.h5"), "neither a checkpoint"),
        (lambda sim: spinodal.Simulation({"grid": {"sise": [8]}}), "^the scenario: grid.sise: unknown key"),
        (lambda sim: spinodal.Simulation(device=99), "no device 99"),
        (lambda sim: spinodal.analyze(np.zeros((4, 4)), spacing=[1, 2, 3]), "one for each axis"),
        (lambda sim: spinodal.analyze(np.zeros((0, 4))), "two or three axes"),
    ],
)
def test_bad_input_names_its_cause_and_loses_nothing(well, act, cause):
    sim, untouched = well().run(until=1), well().run(until=1)
    with pytest.raises(spinodal.InputError, match=cause) as caught:
        act(sim)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ValueError)
    assert np.array_equal(sim.run(until=2).fields["c"], untouched.run(until=2).fields["c"])


def test_an_error_has_the_commands_message(command):
    with pytest.raises(spinodal.InputError) as caught:
        spinodal.Simulation("spinodal", set={"model.free_energy": "c^^2"})
    assert str(caught.value) in command("run", "spinodal", "--out", "a", status=2, model__free_energy="c^^2").stderr


@pytest.mark.filterwarnings("ignore::spinodal.SimulationWarning")
def test_a_blow_up_leaves_a_good_state_that_can_run_on(well):
    sim = well({"time.step": 500})
    with pytest.raises(spinodal.BlowUp, match="last good state"):
        sim.run(until=1e5)
    assert np.isfinite(sim.fields["c"]).all() and sim.history["time"][-1] == sim.time
    sim.set({"time.step": None})
    assert sim.run(until=sim.time + 1).history["free_energy"][-1] < sim.history["free_energy"][0] * 10


def test_trouble_is_a_warning(well):
    with pytest.warns(spinodal.SimulationWarning, match="grid"):
        well({"fields.c.kappa": 0.1}).run(until=20)


def test_other_threads_go_on_and_ctrl_c_stops_cleanly_under_a_bar(well, capsys):
    sim = well({"time.step": 1e-3})
    seen = []

    def watch():
        try:
            printed = ""
            while "t = " not in printed or len(set(seen)) < 3:
                printed += capsys.readouterr().err
                seen.append(sim.time)
                threading.Event().wait(0.05)
            with pytest.raises(RuntimeError, match="Another thread"):
                sim.reset()
        finally:
            os.kill(os.getpid(), signal.SIGINT)

    watcher = threading.Thread(target=watch)
    with pytest.raises(KeyboardInterrupt):
        watcher.start()
        sim.run(until=1e9)
    watcher.join()
    assert len(set(seen)) > 2
    assert 0 < sim.time == sim.history["time"][-1]
    end = sim.time + 1
    assert sim.run(until=end).time == end


def test_other_parameters_compile_nothing(tmp_path):
    """Each program that is compiled leaves a file in the cache."""
    script = """
import pathlib, spinodal
def entries(): return sorted(pathlib.Path("cache").rglob("*"))
settings = {"grid.size": [32, 32], "grid.length": [32, 32]}
spinodal.Simulation("spinodal", set=settings).run(until=1)
spinodal._engine.await_builds()
before = entries()
spinodal.Simulation("spinodal", set=settings | {"parameters.quench": 0.7, "time.seed": 5}).run(until=1)
assert before and entries() == before
"""
    subprocess.run(
        [sys.executable, "-c", script], check=True, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    )


def test_without_a_driver_the_error_says_what_to_install(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
    done = subprocess.run(
        [sys.executable, "-c", "import spinodal; spinodal.Simulation()"],
        env=environment | {"OCL_ICD_VENDORS": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "apt install pocl-opencl-icd" in done.stderr


def test_a_simulation_draws_itself(well):
    sim = well({"units.length": "$nm"}).run(until=5)
    assert matplotlib.image.imread(io.BytesIO(sim._repr_png_())).shape[:2] == (380, 960)
    axes = sim.plot()
    assert np.array_equal(axes.images[0].get_array(), sim.fields["c"])
    assert axes.get_xlim() == (9.5, 73.5) and axes.get_ylim() == (42.25, -5.75)


def test_analyze_measures_a_disc_and_stripes():
    y, x = np.mgrid[:96, :128]
    disc = spinodal.analyze(
        np.tanh(20 - np.hypot(x - 3, y - 48)) + np.tanh(20 - np.hypot(x - 131, y - 48)), spacing=0.5
    )
    assert (disc["droplets"], disc["euler_characteristic"], disc["size"]) == (1, 1, [128, 96])
    assert disc["interface_area"] == pytest.approx(2 * np.pi * 10, rel=0.01)
    stripes = spinodal.analyze(np.sin(2 * np.pi * y / 16), spacing=[1, 0.5])
    assert stripes["length"] == pytest.approx(8, rel=0.05)
    assert spinodal.analyze(np.ones(8))["length"] is None
