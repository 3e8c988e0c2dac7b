"""Times whole commands, from the start of the process to its end, with their kernels in the cache.

python3 tests/benchmarks/whole_commands.py BUILD gpu|cpu [WORD...]

With words, it does only the rows whose names hold one of them.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from program import STEP, Program, Shape, grid, header, row, shape_text

MOVIE = """
[tables]
a = [-0.5, 0.05, 0.25]
m = [1.0, 0.2, -0.4]
[model]
free_energy = "sum(n, a[n] * c^(n + 1))"
[fields.c]
mobility = "sum(n, m[n] * c^(n - 1))"
kappa = 2
initial = "0.3 * noise()"
"""


class Timer:
    def __init__(self, program: Program, folder: Path, words: list[str]) -> None:
        self.program = program
        self.folder = folder
        self.words = words

    def wants(self, name: str) -> bool:
        return not self.words or any(word in name for word in self.words)

    def time(self, name: str, arguments: list[str], settings: list[str], warm_up: list[str] | None = None) -> None:
        """`warm_up` are the further settings of a shorter job that fills the cache first."""
        if not self.wants(name):
            return
        if warm_up is not None:
            self.program.call(arguments, [*settings, *warm_up])
        start = time.perf_counter()
        self.program.call(arguments, settings)
        seconds = time.perf_counter() - start
        summary = json.loads((self.folder / "summary.json").read_text()) if arguments[0] == "run" else {}
        row(
            name,
            f"{seconds:.2f}",
            f"{summary['stepping_seconds']:.2f}" if summary else "",
            summary.get("evaluations", ""),
        )

    def run(self, name: str, scenario: str, settings: list[str]) -> None:
        self.time(name, ["run", scenario, f"--out={self.folder}", "--overwrite"], settings, ["time.end=0.2"])


def plain_runs(timer: Timer, flat: Shape, solid: Shape) -> None:
    folder = str(timer.folder)
    for shape, steps in ((flat, 10_000), (solid, 500)):
        size = shape_text(shape)
        timer.run(f"`run` at {size}, {steps:,} steps", STEP, [*grid(shape, "single"), f"time.end={steps / 10}"])
        timer.time(f"`analyze` at {size}", ["analyze", folder], [], [])
    timer.time(f"`export` at {size} as STL", ["export", folder, f"--out={folder}.stl"], [])
    timer.time(f"`resume` at {size} for a step", ["resume", folder], ["time.end=50.1"])
    shapes = ["time.end=50", "output.morphology=['droplets','interface_area']"]
    timer.run(f"`run` at {size} with droplets and area", STEP, [*grid(solid, "single"), *shapes])


def grains(timer: Timer, side: int) -> None:
    def box(points: int) -> list[str]:
        return [f"grid.size=[{points},{points}]", f"grid.length=[{points},{points}]"]

    timer.run(f"`run polycrystal` at {side}², 80 steps", "polycrystal", [*box(side), "time.step=0.25", "time.end=20"])
    timer.run(f"`run polycrystal` at {side}², sparse", "polycrystal", [*box(side), "fields.g.count=200"])
    many = [*box(4 * side), "fields.g.count=10000", "parameters.grains=10000", "time.end=100"]
    timer.run(f"`run` of 10,000 grains at {4 * side}², to t = 100", "polycrystal", many)


def studies(timer: Timer) -> None:
    out = [f"--out={timer.folder}-study", "--overwrite"]
    small = ["grid.size=[128,128]", "grid.length=[128,128]"]
    timer.time(
        "`sweep` of `spinodal` at 128² to t = 1000, 64 seeds",
        ["sweep", "spinodal", "--seeds=64", *out],
        [*small, "time.end=1000"],
        ["time.end=0.1"],
    )
    timer.time("`verify` of that", ["verify", "spinodal", *out], small, ["time.end=0.1"])
    name = "`fit` of six coefficients to ten frames of 128²"
    if not timer.wants(name):
        return
    movie = timer.folder.with_name("movie.toml")
    movie.write_text(MOVIE)
    times = ["time.end=110", "output.from=20", "output.every=10"]
    timer.program.call(
        ["run", str(movie), f"--out={timer.folder}", "--overwrite"], ["grid.size=[256,256]", small[1], *times]
    )
    random = np.random.default_rng(1)
    for frame in sorted((timer.folder / "snapshots").glob("*.npy")):
        np.save(frame, np.load(frame)[::2, ::2] + random.normal(0, 0.04, (128, 128)))
    fit = ["fit", str(movie), f"--data={timer.folder}", "--vary", "a", "m", *out]
    timer.time(name, fit, [*small, "tables.a=[-0.4,0,0.2]", "tables.m=[0.7,0,0]"])
    print(json.loads(Path(f"{timer.folder}-study", "fit.json").read_text())["parameters"], file=sys.stderr)


def main() -> None:
    gpu = sys.argv[2] == "gpu"
    with tempfile.TemporaryDirectory() as folder:
        timer = Timer(Program(sys.argv[1], gpu), Path(folder, "run"), sys.argv[3:])
        header("command", "seconds", "of which stepping", "evaluations")
        plain_runs(timer, *(((4096, 4096), (512, 512, 512)) if gpu else ((512, 512), (128, 128, 128))))
        grains(timer, 1024 if gpu else 256)
        studies(timer)


if __name__ == "__main__":
    main()
