"""Measures what docs/performance.md says of Spinodal alone, on an NVIDIA GPU of 80 GB. The window needs a display.

python3 tests/benchmarks/gpu_report.py build [PART…]
"""

import csv
import json
import math
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from unittest.mock import patch

import numpy as np
from program import STEP, Program, Shape, empty_caches, grid, header, row, shape_text, used_gpu_bytes, waiting
from typed_models import MODELS


def scale(program: Program) -> None:
    """Pairs of grids with 16 times the cells. The memory in use includes the driver's own."""
    header("grid", "precision", "µs", "ps a cell", "GiB estimated", "GiB in use")
    idle = used_gpu_bytes()
    cases: list[tuple[Shape, str]] = [((n, n), kind) for kind in ("single", "double") for n in (2048, 8192)]
    for shape, precision in [*cases, ((512, 512, 256), "double"), ((1024, 1024, 1024), "double")]:
        most = 0
        with ThreadPoolExecutor() as pool:
            steps = max(32, (1 << 31) // math.prod(shape))
            bench = pool.submit(program.bench, [*grid(shape, precision), "fft.backend=fused"], steps)
            while wait([bench], 0.1).not_done:
                most = max(most, used_gpu_bytes() - idle)
        result = bench.result()
        step = float(result["microseconds_per_step"])
        sizes = (f"{size / 2**30:.2f}" for size in (result["memory_bytes"], most))
        row(shape_text(shape), precision, step, 1e6 * step / math.prod(shape), *sizes)


def drift(program: Program) -> None:
    times = [100, 1000, 10_000, 100_000]
    single, double = (
        program.run(STEP, [*grid((512, 512), precision), f"time.end={times[-1]}", f"output.times={times}"])
        for precision in ("single", "double")
    )
    header("time", "field, RMS", "energy, relative", "length, relative", "mean, from the start")
    for time, narrow, wide in zip(times, single.snapshots, double.snapshots, strict=True):
        ratios = (float(single.rows[time][k]) / float(double.rows[time][k]) - 1 for k in ("free_energy", "length_u"))
        mean = float(single.rows[time]["mean_u"]) - float(single.rows[0]["mean_u"])
        row(f"{time:,}", *(f"{abs(x):.0e}" for x in (np.sqrt(np.mean((narrow - wide) ** 2)), *ratios, mean)))


def window(program: Program) -> None:
    def measure(scenario: str, settings: list[str], seconds: float, *options: str) -> dict[str, float]:
        return dict(json.loads(program.call([scenario, f"--measure={seconds}", *options], settings)))

    header("grid", "view", "new frames a second", "steps a second", "share of the rate without a window")
    for shape, style in (((4096, 4096), "slice"), ((512, 512, 512), "isosurface"), ((512, 512, 512), "volume")):
        settings = [*grid(shape, "single"), f"view.style={style}"]
        alone = 1e6 / program.step_time(settings, (1 << 32) // math.prod(shape))
        rates = measure(STEP, settings, 5)
        steps = rates["steps_per_second"]
        row(shape_text(shape), style, rates["frames_per_second"], f"{steps:,.0f}", f"{steps / alone:.0%}")
    settings = grid((1024, 1024), "single")
    rates = measure(STEP, settings, 5, "--vary=time.seed=1,2,3,4")
    steps = rates["steps_per_second"]
    share = 4 * steps * program.step_time(settings, 4096) / 1e6
    row("four of 1024²", "slices", rates["frames_per_second"], f"{steps:,.0f} each", f"{share:.0%}")
    header("preset", "first launch", "second launch")
    for preset in ("spinodal", "pfhub-2a"):
        with empty_caches():
            row(preset, *(f"{measure(preset, [], 0.1)['seconds_to_first_frame']:.2f}" for _ in range(2)))


ANSWERS = {
    "pfhub-1a": ["grid.size=[200,200]", "time.end=1e6"],
    "spinodal": ["grid.size=[2048,2048]", "grid.length=[2048,2048]", "time.end=1e4"],
    "spinodal-3d": ["grid.size=[256,256,256]", "grid.length=[256,256,256]", "time.end=1000"],
    "porous": [],
    "surface-diffusion": [],
    "polymer-blend": ["grid.size=[256,256]", "parameters.chi=0.012", "time.end=2000"],
    "gray-scott": [],
    "nonreciprocal": [],
    "lifepo4": [],
}

TERMS = {
    "from its energy": [],
    "typed as a rate": ["model.free_energy=", "fields.u.rate=lap(u^3 - u - lap(u))"],
    "with thermal noise": ["fields.u.kT=0.001"],
    "between walls": ["grid.boundary=no-flux"],
    "with a second field": ["fields.v.initial=0", "model.free_energy=(u^2 - 1)^2 / 4 + (u - v)^2 / 8"],
    "with a source": ["fields.u.source=-0.01 * u"],
    "with a varying mobility": ["fields.u.mobility=1 - u^2 / 2"],
    "in a mask": ["grid.mask=2000^2 - (x - 2048)^2 - (y - 2048)^2"],
}


def answers(program: Program) -> None:
    """Whole runs with the default scheme. The time is that of stepping alone."""
    header("preset", "settings", "derivatives", "steps", "evaluations", "seconds")
    for preset, settings in ANSWERS.items():
        program.run(preset, settings)  # A change of the scheme compiles during the run.
        summary = program.run(preset, settings).summary
        counts = (f"{summary[key]:,}" for key in ("steps", "evaluations"))
        row(preset, ", ".join(settings), summary["derivatives"], *counts, f"{summary['stepping_seconds']:.2f}")


def models(program: Program) -> None:
    header("Cahn-Hilliard", "µs")
    for name, settings in TERMS.items():
        row(name, program.step_time([*grid((4096, 4096), "single"), "fft.backend=fused", *settings], 100))


def profiles(program: Program) -> None:
    """What a step costs on the device. Timing a kernel adds some 3 µs to it."""
    kinds = {"rows": "rows|cells", "columns": ".*columns|middle.*|modes", "vectors": "combine|total_products"}

    def whole_run(preset: str, settings: list[str]) -> int:
        return int(program.run(preset, settings).summary["steps"])

    def fixed_steps(scenario: str, settings: list[str]) -> int:
        program.bench([*settings, "fft.backend=fused"], 100, scenario)
        return 6 * 100  # It has a batch to warm up.

    cases = {name: partial(whole_run, name, ANSWERS[name]) for name in list(ANSWERS)[:3]}
    for name in ("from its energy", "between walls", "with a varying mobility", "in a mask"):
        cases[name] = partial(fixed_steps, STEP, [*grid((4096, 4096), "single"), *TERMS[name]])
    cases["8192² in double"] = partial(fixed_steps, STEP, grid((8192, 8192), "double"))
    for model in MODELS[:2]:
        cases[model.name] = partial(fixed_steps, model.preset, model.settings(model.shape, "single"))
    header("a step of", "launches", "waits", *(f"µs in {kind}" for kind in kinds), "µs in the rest")
    for name, take_steps in cases.items():
        with tempfile.NamedTemporaryFile("r") as file:
            with patch.dict(os.environ, LD_PRELOAD=str(program.build / "libprofiler.so"), PROFILE_FILE=file.name):
                steps = take_steps()
            kernels = {kernel: (int(count) / steps, float(time) / steps) for kernel, count, time in csv.reader(file)}
        waits = kernels.pop("wait")[0]
        times = [sum(t for kernel, (_, t) in kernels.items() if re.fullmatch(kind, kernel)) for kind in kinds.values()]
        launches, total = map(sum, zip(*kernels.values(), strict=True))
        row(name, launches, waits, *(f"{time:,.0f}" for time in (*times, total - sum(times))))


def small(program: Program) -> None:
    header("grid", "µs")
    for shape in ((256, 256), (512, 256), (64, 64, 64)):
        row(shape_text(shape), program.step_time([*grid(shape, "single"), "fft.backend=fused"], 10_000))


def surroundings(program: Program) -> None:
    """Each starts from a pattern of drops, since the iterations of a solve depend on the contrast."""
    walls = ["grid.boundary=no-flux"]
    solid = ["fields.u.misfit=['0.01 * u', 0, 0]", "elasticity.c12=150", "elasticity.c44=100"]
    charged = ["fields.u.source=0.01 * lap(phi)"]
    disc = "grid.mask=1000^2 - (x - 1024)^2 - (y - 1024)^2"
    cases = {
        "Cahn-Hilliard alone": [],
        "between plain walls": walls,
        "a contact angle": [*walls, "fields.u.walls.y_low.angle=60"],
        "a flux on a wall": [*walls, "fields.u.walls.y_low.flux=0.001"],
        "values on two walls": [*walls, "fields.u.walls.y_low.value=1", "fields.u.walls.y_high.value=-1"],
        "in a mask": [disc],
        "a contact angle on a mask": [disc, "fields.u.walls.mask.angle=60"],
        "a solve, with one coefficient": [*charged, "fields.phi.solve=lap(phi) = mean(u) - u"],
        "a solve, with a contrast of 10": [*charged, "fields.phi.solve=div(10^(u / 2) * grad(phi)) = mean(u) - u"],
        "Stokes flow": ["flow.viscosity=10"],
        "Stokes flow, with a contrast of 100": ["flow.viscosity=100 * 10^u"],
        "Stokes flow between no-slip walls": [*walls, "flow.viscosity=10"],
        "Stokes flow in a mask": [disc, "flow.viscosity=10"],
        "Navier-Stokes flow": ["flow.viscosity=10", "flow.density=1"],
        "Navier-Stokes flow between no-slip walls": [*walls, "flow.viscosity=10", "flow.density=1"],
        "elasticity": [*solid, "elasticity.c11=250"],
        "elasticity, with a stiffness that varies by 20%": [*solid, "elasticity.c11=250 + 25 * u"],
    }
    start = [*grid((2048, 2048), "single"), "fields.u.initial=tanh(4 * sin(pi * x / 32) * sin(pi * y / 32) - 1)"]
    header("term", "µs")
    for name, settings in cases.items():
        row(
            name,
            program.step_time(
                [*start, "fft.backend=fused", *settings], 3 if "mask" in name else 10 if settings else 1000
            ),
        )
    header("fields", "µs", "µs a field", "MiB")
    for count in (16, 32, 64, 128):
        family = ["grid.size=[1024,1024]", f"fields.g.count={count}", "time.scheme=semi-implicit", "time.step=0.25"]
        result = program.bench([*family, "fft.backend=vkfft"], 50, "polycrystal")
        step = float(result["microseconds_per_step"])
        row(count, step, step / count, int(result["memory_bytes"]) >> 20)


def products(program: Program) -> None:
    for name in ("cg_rate", "sparse_rate"):
        print("\n" + program.output(name))


def main() -> None:
    parts = {
        part.__name__: part
        for part in (waiting, answers, models, profiles, small, surroundings, products, scale, drift, window)
    }
    program = Program(sys.argv[1], gpu=True)
    for name in sys.argv[2:] or parts:
        parts[name](program)


if __name__ == "__main__":
    main()
