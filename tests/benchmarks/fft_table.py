"""Prints the workbench's table for one NVIDIA GPU, with cuFFT beside it.

    python3 tests/benchmarks/fft_table.py build/spinodal

cuFFT runs through CuPy's plan, out of place on buffers that exist already, so that nothing but the transform is timed.
"""

import argparse
import json
import statistics
import subprocess
import time
from typing import Any

import cupy
import numpy as np

CASES = [(1 << bits, precision) for precision in ("single", "double") for bits in (3, 10, 12, 24)]
Entry = dict[str, Any]


def time_cufft(size: int, batch: int, precision: str) -> Entry:
    single = precision == "single"
    noise = np.random.default_rng(1).uniform(-1, 1, (batch, 2 * size)).astype(precision)
    values = noise.view(np.complex64 if single else np.complex128)
    source = cupy.asarray(values)
    target = cupy.empty_like(source)
    cufft = cupy.cuda.cufft
    plan = cufft.Plan1d(size, cufft.CUFFT_C2C if single else cufft.CUFFT_Z2Z, batch)

    def seconds(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            plan.fft(source, target, cufft.CUFFT_FORWARD)
        cupy.cuda.Device().synchronize()
        return (time.perf_counter() - start) / calls

    seconds(10)
    median = statistics.median(seconds(50) for _ in range(5))
    expected = np.fft.fft(values.astype(np.complex128))
    error = np.linalg.norm(target.get() - expected) / np.linalg.norm(expected)
    return {"name": "cuFFT", "microseconds": median * 1e6, "error": float(error), "precision": precision}


def time_all(program: str, size: int, precision: str) -> list[Entry]:
    command = [program, "fft-bench", f"--size={size}", f"--precision={precision}", "--json"]
    entries: list[Entry] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    if entries[0]["device"] != device:
        raise SystemExit(f"Spinodal ran on {entries[0]['device']}, and cuFFT on {device}.")
    return [*entries[:-1], time_cufft(size, entries[0]["batch"], precision), entries[-1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the spinodal executable")
    program = parser.parse_args().program
    columns = [time_all(program, size, precision) for size, precision in CASES]
    print(f"{columns[0][0]['device']}, CuPy {cupy.__version__}, cuFFT {cupy.cuda.cufft.getVersion()}")
    for precision in ("single", "double"):
        own = [column for column in columns if column[0]["precision"] == precision]
        print(f"\n| {precision} | {' | '.join(str(column[0]['size']) for column in own)} | largest error |")
        print("| --- " * (len(own) + 2) + "|")
        for row in zip(*own, strict=True):
            times = " | ".join(f"{entry['microseconds']:,.0f}" if entry["microseconds"] else "–" for entry in row)
            error = max(entry["error"] or 0 for entry in row)
            print(f"| {row[0]['name']} | {times} | {error:.0e} |")


if __name__ == "__main__":
    main()
