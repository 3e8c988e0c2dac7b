"""What the Python module adds to a start and to a step, on the default device.

PYTHONPATH=build/python python3 tests/benchmarks/python_report.py build gpu|cpu
"""

import statistics
import sys
import time

from program import DT, STEP, Program, header, row

import spinodal


def start_time(preset: str, parameter: str) -> float:
    """The median in milliseconds, from the call to the end of the first step."""
    times = []
    for value in (0.01 * i for i in range(12)):
        start = time.perf_counter()
        spinodal.Simulation(preset, set={f"parameters.{parameter}": value}).run(until=1e-9)
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:])


def main() -> None:
    is_gpu = sys.argv[2] == "gpu"
    program = Program(sys.argv[1], gpu=is_gpu)
    header("a second start of", "ms")
    row("spinodal", start_time("spinodal", "mean"))
    row("spinodal-3d", start_time("spinodal-3d", "mean"))
    header("grid", "steps", "µs in the command", "µs in Python")
    for points, steps in ((256, 200_000), (4096, 10_000)) if is_gpu else ((256, 10_000), (1024, 1000)):
        settings = {"grid.size": [points, points], "fft.precision": "single", "time.end": steps * DT}
        summary = program.run(STEP, [f"{key}={value}" for key, value in settings.items()]).summary
        sim = spinodal.Simulation(STEP, set=settings)
        start = time.perf_counter()
        sim.run(progress=False)
        seconds = (summary["stepping_seconds"], time.perf_counter() - start)
        row(f"{points}²", f"{steps:,}", *(1e6 * each / steps for each in seconds))


if __name__ == "__main__":
    main()
