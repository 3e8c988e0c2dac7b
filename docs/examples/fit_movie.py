"""Learns a free energy and a mobility from ten noisy frames, and verifies the model that comes of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import spinodal

TRUTH = {"a": [-0.5, 0.05, 0.25], "m": [1.0, 0.2, -0.4]}
GUESS = {"a": [-0.4, 0.0, 0.2], "m": [0.7, 0.0, 0.0]}


def model(tables: dict[str, list[float]], points: int, box: int) -> dict[str, Any]:
    return {
        "grid": {"size": [points, points], "length": [box, box]},
        "tables": tables,
        "model": {"free_energy": "sum(n, a[n] * c^(n + 1))"},
        "fields": {"c": {"mobility": "sum(n, m[n] * c^(n - 1))", "kappa": 2, "initial": "0.3 * noise()"}},
        "time": {"end": 110},
    }


def experiment(side: int) -> dict[float, NDArray[np.float64]]:
    """Stands in for a microscope. Its grid is twice as fine, and its noise is 2% of the contrast."""
    random = np.random.default_rng(1)
    run = spinodal.Simulation(model(TRUTH, 2 * side, side))
    return {
        state.time: state.fields["c"][::2, ::2] + random.normal(0, 0.04, (side, side))
        for state in run.states(range(20, 120, 10), progress=False)
    }


def main(side: int = 128) -> dict[str, list[float]]:
    found = spinodal.fit(model(GUESS, side, side), experiment(side), ["tables.a", "tables.m"])["parameters"]
    tables = {name: found[f"tables.{name}"]["value"] for name in TRUTH}
    for name, values in tables.items():
        print(name, "=", np.round(values, 3), "+-", np.round(found[f"tables.{name}"]["error"], 3))
    print(spinodal.verify(model(tables, side, side))["columns"]["free_energy"])
    return tables


if __name__ == "__main__":
    main()
