"""Runs the benchmarks of docs/validation.md, prints their tables and draws their plots.

    ./dev validate [BENCHMARK...]

Each run has a folder under --out, and one that has finished is not repeated.
"""

import argparse
import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

Array = Any


@dataclass
class Run:
    rows: Array
    summary: dict[str, Any]
    folder: Path

    def array(self, name: str) -> Array:
        return np.load(self.folder / f"{name}.npy")

    def energy(self, time: float) -> float:
        return float(np.interp(time, self.rows["time"], self.rows["free_energy"]))

    def crossing(self, probe: str) -> float:
        values, times = self.rows[probe], self.rows["time"]
        i = np.flatnonzero(values[1:] * values[:-1] <= 0)[0]
        return float(times[i] + (times[i + 1] - times[i]) * values[i] / (values[i] - values[i + 1]))

    def cost(self) -> str:
        steps, pairs = self.summary["steps"], self.summary["transforms"] // 2
        return f"{steps:,} steps, {pairs:,} pairs, {self.summary['stepping_seconds']:.2f} s"

    def draw(self, axes: Any, label: str | None = None, column: str = "free_energy") -> Any:
        return axes.plot(self.rows["time"][1:], self.rows[column][1:], label=label, linewidth=1.3)[0]


@dataclass
class Bench:
    program: Path
    out: Path
    church_4_curve: Path | None

    def run(self, preset: str, *settings: str) -> Run:
        folder = self.out / "_".join([preset, *settings])
        summary = folder / "summary.json"
        if not summary.exists() or "error" in json.loads(summary.read_text()):
            command = [str(self.program), "run", preset, "--out", str(folder), "--overwrite"]
            subprocess.run(command + [f"--set={setting}" for setting in settings], check=True)
        rows = np.genfromtxt(folder / "energy.csv", delimiter=",", names=True)
        return Run(rows, json.loads(summary.read_text()), folder)


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(what: str, ours: float, reference: float) -> None:
    row(what, f"{ours:.7g}", f"{reference:.7g}", f"{100 * (ours / reference - 1):+.4f}%")


def mark(axes: Any, points: dict[float, float], colour: str = "black") -> None:
    axes.plot(list(points), list(points.values()), "o", fillstyle="none", color=colour)


def pfhub_1a(bench: Bench, axes: Any) -> None:
    converged = {20.0: 213.3209, 100.0: 137.8227, 1000.0: 84.4786}
    default = bench.run("pfhub-1a", "time.end=1e5")
    for time, energy in converged.items():
        compare(f"F({time:g}), defaults", default.energy(time), energy)
    fixed = bench.run("pfhub-1a", "time.step=0.1")
    for time, energy in {100: 136.522, 200: 118.154, 500: 98.614, 1000: 85.306}.items():
        compare(f"F({time}), Δt = 0.1", fixed.energy(time), energy)
    finer = {size: bench.run("pfhub-1a", "time.end=1e6", f"grid.size=[{size},{size}]") for size in (200, 256)}
    compare("F(100), 200²", finer[200].energy(100), 136.460)
    row("128² to 10⁵", default.cost())
    default.draw(axes, "128²")
    for size, run in finer.items():
        row(f"{size}² to 10⁶", run.cost(), run.summary["device"])
        run.draw(axes, f"{size}²")
    mark(axes, converged)
    axes.set(xscale="log", yscale="log", xlim=(1, 1e6), ylabel="F")


def among_uploads(axes: Any, runs: dict[str, Run], uploads: dict[float, tuple[float, float]]) -> None:
    """Each run's energies, beside the lowest and highest of other people's."""
    row("run", *(f"F({time:g})" for time in uploads), "cost")
    row("uploads", *(f"{low:g} to {high:g}" for low, high in uploads.values()), "")
    for label, run in runs.items():
        row(label, *(f"{run.energy(time):.6g}" for time in uploads), run.cost())
        run.draw(axes, label)
    for end in (0, 1):
        mark(axes, {time: ends[end] for time, ends in uploads.items() if time > 0})
    axes.set(xscale="log", xlim=(0.3, 1200), ylabel="F")


def pfhub_1b(bench: Bench, axes: Any) -> None:
    runs = {f"{n}²": bench.run("pfhub-1b", f"grid.size=[{n},{n}]") for n in (128, 256, 512)}
    among_uploads(axes, runs, {0: (319.043, 319.043), 100: (128, 131), 200: (109, 112)})


def pfhub_1c(bench: Bench, axes: Any) -> None:
    runs = {
        f"dx = {1 / n:g}": bench.run("pfhub-1c", f"grid.size=[{100 * n},{120 * n}]", "grid.length=[100,120]")
        for n in (1, 2, 4)
    }
    among_uploads(axes, runs, {0: (31.884, 31.884), 100: (13.9, 14.5)})


def pfhub_2(bench: Bench, axes: Any) -> None:
    runs = {
        f"2{kind}, {n}²": bench.run(f"pfhub-2{kind}", f"grid.size=[{n},{n}]", "grid.length=[200,200]")
        for kind, n in (("a", 200), ("a", 400), ("a", 800), ("b", 200), ("b", 400))
    }
    among_uploads(axes, runs, {1: (3479, 3486), 10: (2068, 2069), 100: (916, 991)})
    axes.set(ylim=(0, 4000))


def half_width(values: Array, spacing: float) -> float:
    """Half of the distance between the two places where the values cross ½."""
    i = np.flatnonzero(np.diff(values > 0.5))
    low, high = i + (0.5 - values[i]) / (values[i + 1] - values[i])
    return float(spacing * (high - low) / 2)


def pfhub_4(bench: Bench, axes: Any) -> None:
    for kind, upload in (("a", "13.013"), ("c", "none"), ("e", "12.989"), ("g", "13.098")):
        run = bench.run(f"pfhub-4{kind}")
        eta = run.array("eta")
        along = [half_width(line, 0.8) for line in (eta[250], eta[:, 250])]
        diagonal = half_width(np.diagonal(eta), 0.8 * np.sqrt(2))
        energy, elastic = run.rows["free_energy"][-1], 400**2 * run.rows["elastic_energy"][-1]
        widths = ", ".join(f"{width:.2f}" for width in (*along, diagonal))
        row(f"4{kind}", f"F = {energy:.3f}", f"upload {upload}", f"elastic {elastic:.3f}", widths, run.cost())
        run.draw(axes, f"4{kind}")
    row("4a, computed", "F = 12.964", "", "elastic 4.391", "23.65, 23.65, 24.37", "")
    mark(axes, {3e5: 12.964})
    axes.set(xscale="log", ylabel="F")


def pfhub_5a(bench: Bench, axes: Any) -> None:
    for points in (8, 32, 128):
        speed = bench.run("pfhub-5a", f"grid.size=[160,{points}]").array("vx")[:, 0]
        y = (np.arange(points) + 0.5) * 6 / points
        error = np.abs(speed - 0.001 * y * (6 - y)).max()
        row(f"{points} points across", f"largest error {error / 0.009:.2e} of the top speed")
        axes.plot(y, speed, label=f"{points} points")
    mark(axes, {y: 0.001 * y * (6 - y) for y in range(7)})
    axes.set(xlabel="y", ylabel="vx")


def pfhub_6a(bench: Bench, axes: Any) -> None:
    reference: dict[float, float] = {0: 183.066, 10: 154.980, 100: 130.410, 400: 103.823}
    run = bench.run("pfhub-6a")
    for time, energy in reference.items():
        compare(f"F({time})", run.energy(time), energy)
    row(run.cost())
    run.draw(axes, "160²")
    mark(axes, reference)
    axes.set(ylabel="F")


def pfhub_8a(bench: Bench, axes: Any) -> None:
    for radius in (4.95, 5.05):
        run = bench.run("pfhub-8a", f"parameters.radius={radius}")
        times, radii = run.rows["time"], np.sqrt(np.maximum(run.rows["mean_phi"], 0) * 1e4 / np.pi)
        figures = (f"t = {t}: F = {run.energy(t):.5g}, R = {np.interp(t, times, radii):.3f}" for t in (0, 100, 200))
        row(f"r₀ = {radius}", *figures)
        axes.plot(times, radii, label=f"r₀ = {radius}")
    axes.set(ylabel="R, from the mean of φ")


def church_2(bench: Bench, axes: Any) -> None:
    run = bench.run("church-2")
    for probe, place, time in (("probe1_u", "π/2", 6.346), ("probe2_u", "3π/2", 26.009)):
        compare(f"u < 0 at x = y = {place}", run.crossing(probe), time)
        run.draw(axes, f"x = y = {place}", probe)
        mark(axes, {time: 0})
    axes.set(ylabel="u")


def church_3(bench: Bench, axes: Any) -> None:
    cases = [("bdf3", 1e-6, 8318.63), ("bdf3", 2e-5, 8318.63)]
    cases += [("backward-euler", 10.0 ** (-4 - i), time) for i, time in enumerate((8179.8, 8273.3, 8304.1, 8314.0))]
    for scheme, tolerance, time in cases:
        run = bench.run("church-3", f"time.scheme={scheme}", f"time.tolerance={tolerance:g}")
        compare(f"{scheme}, {tolerance:g}", run.crossing("probe1_u"), time)
        if tolerance != 2e-5:
            mark(axes, {time: 0}, run.draw(axes, f"{scheme}, {tolerance:g}", "probe1_u").get_color())
    axes.set(xlim=(8100, 8400), ylabel="u(π)")


def distance_d1(rows: Array, other: Array) -> float:
    """∫ |ln F − ln F′| d(ln t) over [−5, 7]."""
    places = np.linspace(-5, 7, 2401)
    a, b = (
        np.interp(places, np.log(r["time"][r["time"] > 0]), np.log(r["free_energy"][r["time"] > 0]))
        for r in (rows, other)
    )
    return float(12 * np.abs(a - b).mean())


def church_4(bench: Bench, axes: Any) -> None:
    published = {0.0: 9.838426007210, 0.05: 5.878, 1.0: 1.99255, 10.0: 0.86661, 100.0: 0.46391, 1000.0: 0.2354038}
    cases = [(512, 2e-5), (512, 1e-6), (512, 1e-7), (512, 1e-8), (1024, 1e-7), (1024, 1e-8)]
    runs = [bench.run("church-4", f"grid.size=[{n},{n}]", f"time.tolerance={tolerance:g}") for n, tolerance in cases]
    curve = bench.church_4_curve and np.genfromtxt(bench.church_4_curve, delimiter=",", names=True)
    row("grid, tolerance", *(f"F({time:g})" for time in published), "D1 to the last", "D1 to theirs", "cost")

    def report(label: str, run: Run) -> None:
        theirs = "" if curve is None else f"{distance_d1(run.rows, curve):.2g}"
        energies = (f"{run.energy(time):.5f}" for time in published)
        row(label, *energies, f"{distance_d1(run.rows, runs[-1].rows):.2g}", theirs, run.cost())
        run.draw(axes, label)

    for (size, tolerance), run in zip(cases, runs, strict=True):
        report(f"{size}², {tolerance:g}", run)
    euler = bench.run("church-4", "time.scheme=backward-euler", "time.tolerance=1e-6")
    report("512², backward Euler, 1e-06", euler)
    mark(axes, published)
    axes.set(xscale="log", yscale="log", xlim=(5e-3, 1.2e3), ylabel="F")


def fractional(bench: Bench, axes: Any) -> None:
    for order, early, late in ((1, 3.55591, 3.55381), (0.5, 3.56164, 3.55498), (0, 2.88743, 2.39038)):
        run = bench.run("fractional", f"parameters.s={order}", "time.end=2")
        compare(f"F(0.5), s = {order}", run.energy(0.5), early)
        compare(f"F(2), s = {order}", run.energy(2), late)
        mark(axes, {0.5: early, 2: late}, run.draw(axes, f"s = {order}").get_color())
    axes.set(xscale="log", xlim=(1e-3, 2.5), ylabel="F")


def shrinking_circle(bench: Bench, axes: Any) -> None:
    rows = bench.run("shrinking-circle").rows
    times, squares = rows["time"], 2 * np.pi * (rows["mean_u"] + 1)
    compare("−dR²/dt from t = 20 to 120", -np.diff(np.interp([20, 120], times, squares))[0] / 100, 0.02)
    axes.plot(times, squares, label="from the mean of u")
    mark(axes, {time: 4 - 0.02 * time for time in range(0, 201, 25)})
    axes.set(ylabel="R²")


BENCHMARKS: dict[str, Callable[[Bench, Any], None]] = {
    check.__name__.replace("_", "-"): check
    for check in (pfhub_1a, pfhub_1b, pfhub_1c, pfhub_2, pfhub_4, pfhub_5a, pfhub_6a, pfhub_8a)
    + (church_2, church_3, fractional, shrinking_circle, church_4)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=f"of {', '.join(BENCHMARKS)}; default all")
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--church-4-curve", type=Path, help="the authors' time,free_energy table, for D1")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}; choose from {', '.join(BENCHMARKS)}")
    bench = Bench(options.program, options.out, options.church_4_curve)
    for name in options.names or BENCHMARKS:
        print(f"\n## {name}\n")
        figure = Figure(figsize=(7.4, 3.4), layout="constrained")
        axes = figure.subplots()
        BENCHMARKS[name](bench, axes)
        if any(line.get_marker() == "o" for line in axes.lines):
            axes.plot([], [], "o", fillstyle="none", color="black", label="reference")
        axes.set(xlabel=axes.get_xlabel() or "t")
        axes.legend(frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
        figure.savefig(options.out / f"{name}.png", dpi=110)


if __name__ == "__main__":
    main()
