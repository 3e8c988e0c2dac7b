import math

import numpy as np
import pytest

import spinodal

DIFFUSION = {
    "grid": {"size": [32], "length": [2 * math.pi], "derivatives": 2},
    "parameters": {"D": {"value": 0.5, "min": 0, "max": 5}, "q": 1},
    "fields": {"u": {"rate": "D * q * lap(u)", "initial": "sin(3 * x)"}},
    "measures": {"power": "u^2"},
    "time": {"end": 0.5},
}
SPECTRAL = {"grid.derivatives": "spectral"}
TIMES = np.linspace(0, 0.5, 12)


def power(time, diffusivity=0.5, wavenumber=3):
    return np.exp(-2 * diffusivity * wavenumber**2 * time) / 2


@pytest.mark.parametrize("keys", [{}, {"time.step": 0.01}, {"time.step": 0.01, "time.scheme": "semi-implicit"}])
def test_verify_finds_the_true_errors(keys):
    found = spinodal.verify(DIFFUSION, keys)
    column = found["columns"]["power"]
    on_this_grid = power(0.5, wavenumber=2 * math.sin(3 * math.pi / 32) / (math.pi / 16))
    assert column["value"] == spinodal.Simulation(DIFFUSION, keys).run().history["power"][-1]
    assert column["time_error"] == pytest.approx(abs(column["value"] - on_this_grid), rel=0.3)
    assert column["grid_error"] == pytest.approx(on_this_grid - power(0.5), rel=0.3)
    assert "grid.size" in found["advice"][-1]


def test_verify_flags_a_front_that_the_grid_pins():
    front = {"rate": "0.01 * lap(u) + u - u^3 + 0.05", "initial": "tanh((2 - x) / 0.14)"}
    keys = {"grid.boundary": "no-flux", "grid.length": [12], "time.end": 200}
    found = spinodal.verify({**DIFFUSION, "fields": {"u": front}}, keys)
    assert any("pin" in line for line in found["advice"])


def test_verify_compares_statistics_where_the_history_is_chaotic():
    chaos = {"rate": "-lap(u) - lap(lap(u)) - dx(u^2) / 2", "initial": "cos(x * pi / 11) + sin(x * pi / 5.5 + 1) / 3"}
    found = spinodal.verify({**DIFFUSION, "fields": {"u": chaos}}, {**SPECTRAL, "grid.length": [22], "time.end": 400})
    assert found["chaotic"]
    assert 0 < found["field_converged_until"] < 400
    assert found["columns"]["power"]["spread"] > 0


def test_the_errors_of_a_fit_cover_the_truth_as_often_as_they_claim():
    random = np.random.default_rng(0)
    deviations = []
    for _ in range(30):
        data = {"time": TIMES, "power": power(TIMES) + random.normal(0, 0.01, TIMES.size)}
        found = spinodal.fit(DIFFUSION, data, "D", {**SPECTRAL, "parameters.D": 1})["parameters"]["D"]
        deviations.append((found["value"] - 0.5) / found["error"])
    assert 0.7 < np.std(deviations) < 1.5


def test_a_fit_keeps_to_its_range_and_names_what_it_cannot_fix():
    data = {"time": TIMES, "power": power(TIMES, 6)}
    assert spinodal.fit(DIFFUSION, data, "D", SPECTRAL)["parameters"]["D"]["value"] == 5
    found = spinodal.fit(DIFFUSION, data, ["D", "q"], SPECTRAL)
    assert found["parameters"]["D"]["value"] * found["parameters"]["q"]["value"] == pytest.approx(6, rel=1e-3)
    assert found["parameters"]["q"]["error"] is None
    assert "D by" in found["undetermined"][0]
    with pytest.raises(spinodal.InputError, match="none of the run's columns"):
        spinodal.fit(DIFFUSION, {"time": TIMES, "other": TIMES}, "D")


def test_a_series_of_structure_factors_gives_the_diffusivity():
    times, waves = np.repeat([0.1, 0.2], 3), np.tile([1, 2, 3], 2)
    data = {"time": times, "k": waves, "S": math.pi * power(times, wavenumber=waves)}
    keys = {**SPECTRAL, "parameters.D": 2, "fields.u.initial": "sin(x) + sin(2 * x) + sin(3 * x)"}
    assert spinodal.fit(DIFFUSION, data, "D", keys)["parameters"]["D"]["value"] == pytest.approx(0.5, rel=1e-3)


@pytest.mark.filterwarnings("ignore:.*too thin")  # A field that blows up gets steep.
def test_each_run_of_an_ensemble_gives_what_it_gives_alone_and_fails_alone():
    keys = {"fields.u.rate": "D * lap(u) + q * u^2", "fields.u.initial": "1 + 0.1 * noise()"}
    runs = spinodal.Ensemble(DIFFUSION, {"parameters.q": [-1, 4]}, seeds=2, set=keys).run()
    alone = spinodal.Simulation(DIFFUSION, {**keys, "parameters.q": -1, "time.seed": 2}).run()
    assert np.array_equal(runs.fields["u"][1], alone.fields["u"])
    assert sorted(runs.errors) == [2, 3]
    assert runs.history["power"].shape[0] == 4
    assert list(runs.to_xarray()["q"]) == [-1, -1, 4, 4]


def test_a_run_lands_where_a_formula_rises_above_0():
    simulation = spinodal.Simulation(DIFFUSION, SPECTRAL).run(until="0.1 - mean(u^2)")
    assert simulation.time == pytest.approx(math.log(5) / 9, rel=1e-4)
    assert simulation.run().time == 0.5


def test_each_grain_has_its_cells_and_its_neighbours():
    grains = {"count": 1000, "slots": 3, "rate": "lap(g)", "initial": np.repeat([7, 900, 5, 3], 8)}
    state = spinodal.Simulation({"grid": {"boundary": "no-flux"}, "fields": {"g": grains}}).state()
    assert state.grains("g.label") == {7: (8, {900}), 900: (8, {7, 5}), 5: (8, {900, 3}), 3: (8, {5})}


def test_verify_and_fit_make_the_slots_that_they_need():
    grains = {"count": 1000, "slots": 2, "rate": "D * lap(g)", "initial": "voronoi(12)"}
    sparse = {**DIFFUSION, "grid": {"size": [24], "boundary": "no-flux"}, "fields": {"g": grains}}
    sparse["measures"] = {"power": "sum(g^2)"}
    dense = {**sparse, "fields": {"g": {"count": 12, "rate": "D * lap(g)", "initial": "voronoi(12)"}}}
    exact = spinodal.Simulation(dense, {"grid.derivatives": 4, "time.end": 2}).run().history
    found = spinodal.verify(sparse, {"time.end": 2})["columns"]["power"]["value"]
    assert found == pytest.approx(exact["power"][-1], rel=2e-3)
    data = {"time": exact["time"][-8:], "power": exact["power"][-8:]}
    fitted = spinodal.fit(sparse, data, "D", {"parameters.D": 0.7})["parameters"]["D"]["value"]
    assert fitted == pytest.approx(0.5, rel=5e-3)
