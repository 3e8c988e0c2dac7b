"""Runs Spinodal for the benchmarks, and prints their tables."""

import csv
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

STEP = str(Path(__file__).with_name("step.toml"))
DT = 0.1
Shape = tuple[int, ...]


@dataclass
class Run:
    seconds: float  # Of the whole process.
    rows: dict[float, dict[str, str]]  # Those of energy.csv, by their time.
    fields: dict[str, list[Any]]  # The snapshots of each.
    summary: dict[str, Any]

    @property
    def snapshots(self) -> list[Any]:
        return next(iter(self.fields.values()))


class Program:
    def __init__(self, build: str, gpu: bool) -> None:
        self.build = Path(build)
        listed = json.loads(self.output("spinodal", "devices", "--json"))
        self.device = next(device for device in listed if (device["type"] == "GPU") == gpu)
        print(self.device["name"])

    def output(self, name: str, *arguments: str) -> str:
        return subprocess.run([self.build / name, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout

    def command(self, arguments: Sequence[str], settings: Sequence[str]) -> list[str]:
        options = [f"--device={self.device['number']}", *(f"--set={setting}" for setting in settings)]
        return [str(self.build / "spinodal"), *arguments, *options]

    def call(self, arguments: Sequence[str], settings: Sequence[str]) -> str:
        done = subprocess.run(self.command(arguments, settings), capture_output=True, text=True)
        if done.returncode != 0 or ("Note:" in done.stderr and arguments[0] != "analyze"):
            raise SystemExit(f"{' '.join(done.args)}\n{done.stderr}")
        return done.stdout

    def bench(self, settings: Sequence[str], steps: int, scenario: str = STEP) -> dict[str, Any]:
        return dict(json.loads(self.call(["bench", scenario, "--json", f"--steps={steps}"], settings)))

    def step_time(self, settings: Sequence[str], steps: int, scenario: str = STEP) -> float:
        return float(self.bench(settings, steps, scenario)["microseconds_per_step"])

    def run(self, scenario: str, settings: Sequence[str]) -> Run:
        with tempfile.TemporaryDirectory() as out:
            start = time.perf_counter()
            self.call(["run", scenario, "--out", out], settings)
            seconds = time.perf_counter() - start
            rows = csv.DictReader(Path(out, "energy.csv").read_text().splitlines())
            fields: dict[str, list[Any]] = {}
            for path in sorted(Path(out, "snapshots").glob("*.npy")):
                fields.setdefault(path.stem.rpartition("_")[0], []).append(np.load(path))
            summary = json.loads(Path(out, "summary.json").read_text())
            return Run(seconds, {float(row["time"]): row for row in rows}, fields, summary)

    def check_same_step(self, name: str, shape: Shape, advance: Callable[[Any, int], Any]) -> None:
        """`advance` takes a field and a number of steps, and must end where Spinodal does."""
        start, end = self.run(STEP, [*grid(shape, "double"), "time.end=20", "output.times=[0,20]"]).snapshots
        difference = np.abs(advance(start, round(20 / DT)) - end).max()
        if not difference < 1e-10:
            raise SystemExit(f"{name} takes another step: it differs by {difference:.1e}.")


@contextmanager
def empty_caches() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as empty:
        with patch.dict(os.environ, XDG_CACHE_HOME=empty, CUDA_CACHE_PATH=empty, POCL_CACHE_DIR=empty):
            yield


def waiting(program: Program) -> None:
    """Each is a whole process that takes a step or two, and finds what the earlier ones have cached."""
    cases = {
        "empty caches": [],
        "the same again": [],
        "a new formula": ["model.free_energy=c^4 / 4 - quench * c^2 / 2 + c^6 / 100"],
        "a new size": ["grid.size=[384,384]"],
        "walls switched on": ["grid.boundary=no-flux"],
    }
    header("run spinodal", "seconds")
    with empty_caches():
        for name, settings in cases.items():
            row(name, f"{program.run('spinodal', [*settings, 'time.end=1e-4']).seconds:.2f}")


def used_gpu_bytes() -> int:
    query = ["nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return int(subprocess.run(query, check=True, stdout=subprocess.PIPE).stdout) << 20


def grid(shape: Shape, precision: str) -> list[str]:
    return [f"grid.size={list(shape)}", f"fft.precision={precision}"]


def shape_text(shape: Shape) -> str:
    return f"{shape[0]}{'²³'[len(shape) - 2]}" if len(set(shape)) == 1 else " × ".join(map(str, shape))


def step_tables(xp: Any, field: Any) -> tuple[Any, Any, Any]:
    """The spectrum, and the step of step.toml as  û ← keep·û − gain·FFT(u³ − u).  `xp` is NumPy or CuPy."""
    waves = [xp.fft.fftfreq(n) for n in field.shape[:-1]] + [xp.fft.rfftfreq(field.shape[-1])]
    k2: Any = sum((2 * np.pi * k) ** 2 for k in xp.meshgrid(*waves, indexing="ij", sparse=True))
    keep = 1 / (1 + DT * k2**2)
    spectrum = xp.ascontiguousarray(xp.fft.rfftn(field), np.result_type(field.dtype, np.complex64))
    return spectrum, keep.astype(field.dtype), (DT * k2 * keep).astype(field.dtype)


def microseconds_per_step(advance: Callable[[int], object], steps: int) -> float:
    """The median of five warm batches."""
    advance(steps)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        advance(steps)
        times.append((time.perf_counter() - start) / steps * 1e6)
    return statistics.median(times)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))
