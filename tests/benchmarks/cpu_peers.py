"""Times Spinodal on the CPU, beside a spectral SciPy script and py-pde.

python3 tests/benchmarks/cpu_peers.py build
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pde
import scipy
from program import Program, grid, header, microseconds_per_step, row, shape_text, step_tables, waiting

CONVERGED = 136.460  # F(100) of PFHub 1a at 200².


def with_scipy(field: Any, workers: int) -> Callable[[int], Any]:
    state, keep, gain = step_tables(np, field)
    slope = np.empty_like(field)

    def advance(steps: int) -> Any:
        for _ in range(steps):
            u = scipy.fft.irfft2(state, workers=workers)
            np.multiply(np.subtract(np.multiply(u, u, out=slope), 1, out=slope), u, out=slope)
            change = scipy.fft.rfft2(slope, workers=workers, overwrite_x=True)
            np.subtract(np.multiply(state, keep, out=state), np.multiply(change, gain, out=change), out=state)
        return state

    return advance


def steps_beside_scipy(program: Program) -> None:
    program.check_same_step("SciPy", (256, 256), lambda field, steps: np.fft.irfft2(with_scipy(field, 2)(steps)))
    header("grid", "precision", "SciPy, 1 worker", "SciPy, 2 workers", "Spinodal", "lead over the faster")
    for size, steps in ((256, 1000), (1024, 60)):
        for precision in ("single", "double"):
            field = np.random.default_rng(1).uniform(-0.05, 0.05, (size, size)).astype(precision)
            peers = [microseconds_per_step(with_scipy(field, workers), steps) for workers in (1, 2)]
            ours = program.step_time(grid(field.shape, precision), 4 * steps)
            row(shape_text(field.shape), precision, *(f"{t:,.0f}" for t in (*peers, ours)), f"{min(peers) / ours:.1f}×")


def pfhub_with_py_pde(start: Any) -> tuple[float, float]:
    """The seconds to t = 1000 without compiling, and F(100). Explicit steps are stable up to 0.0028."""
    box = pde.CartesianGrid([[0, 200]] * 2, 200, periodic=True)
    equation = pde.PDE({"c": "5 * laplace(10 * (c - 0.3) * (0.7 - c) * (1 - 2 * c) - 2 * laplace(c))"})
    c = pde.ScalarField(box, start)
    stepper = pde.EulerSolver(equation, backend="numba").make_stepper(c, dt=0.0025)
    stepper(c.copy(), 0, 0.01)
    began = time.perf_counter()
    stepper(c, 0, 100)
    energy = (5 * (c - 0.3) ** 2 * (0.7 - c) ** 2 - c * c.laplace("periodic")).integral
    stepper(c, 100, 1000)
    return time.perf_counter() - began, float(energy)


def pfhub_beside_py_pde(program: Program) -> None:
    settings = ["grid.size=[200,200]", "output.times=[0,100]"]
    start = program.run("pfhub-1a", settings).snapshots[0]
    seconds, energy = pfhub_with_py_pde(start)
    header("PFHub 1a", "seconds", "error of F(100)", "lead")
    row("py-pde", seconds, f"{energy / CONVERGED - 1:+.3%}", "")
    for tolerance in ("2e-5", "1e-3"):
        runs = [program.run("pfhub-1a", [*settings, f"time.tolerance={tolerance}"]) for _ in range(5)]
        ours = statistics.median(run.seconds for run in runs)
        error = float(runs[0].rows[100]["free_energy"]) / CONVERGED - 1
        row(f"Spinodal, tolerance {tolerance}", f"{ours:.2f}", f"{error:+.3%}", f"{seconds / ours:.0f}×")


def main() -> None:
    program = Program(sys.argv[1], gpu=False)
    print(f"SciPy {scipy.__version__}, py-pde {pde.__version__}")
    waiting(program)
    steps_beside_scipy(program)
    pfhub_beside_py_pde(program)


if __name__ == "__main__":
    main()
