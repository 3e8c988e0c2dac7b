"""Recovers a mobility and a gradient coefficient from a series of scattering curves.

The "measurement" is made here, from known values, with its own random start, an arbitrary scale and 3% of noise.
Put your own curves in its place.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import spinodal

Array = NDArray[np.float64]

TIMES = [0, 5, 10, 20, 40]
WAVENUMBERS = np.linspace(0.15, 0.75, 25)
TRUE_MOBILITY, TRUE_KAPPA = 1.5, 2.0


def curves(mobility: float, kappa: float, seed: int) -> Array:
    """S at each time and wavenumber. Only the first call compiles kernels."""
    sim = spinodal.Simulation(
        {
            "grid": {"size": [256, 256]},
            "parameters": {"M": mobility, "kappa": kappa},
            "model": {"free_energy": "(c^2 - 1)^2 / 4"},
            "fields": {"c": {"mobility": "M", "kappa": "kappa", "initial": "0.05 * noise()"}},
            "time": {"seed": seed, "tolerance": 1e-4},
        }
    )
    return np.array([np.interp(WAVENUMBERS, *sim.run(until=time).structure_factor()) for time in TIMES])


def fit(measured: Array) -> tuple[float, float]:
    """In logarithms, so that the unknown scale is a constant that the mean takes away."""

    def residuals(logarithms: Array) -> Array:
        mobility, kappa = np.exp(logarithms)
        differences: Array = np.log(curves(mobility, kappa, seed=1) / measured).ravel()
        return differences - float(differences.mean())

    best = least_squares(residuals, x0=np.log([0.5, 1.2]), diff_step=0.02, xtol=0.005)
    return float(np.exp(best.x[0])), float(np.exp(best.x[1]))


def main() -> tuple[float, float]:
    measured = 370 * curves(TRUE_MOBILITY, TRUE_KAPPA, seed=7)
    measured *= np.random.default_rng(1).normal(1, 0.03, measured.shape)
    mobility, kappa = fit(measured)
    print(f"M = {mobility:.3f} (truly {TRUE_MOBILITY}), κ = {kappa:.3f} (truly {TRUE_KAPPA})")
    return mobility, kappa


if __name__ == "__main__":
    main()
