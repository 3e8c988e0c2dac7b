"""Times Spinodal's semi-implicit step beside CuPy, PyTorch and JAX, on one NVIDIA GPU.

    python3 tests/benchmarks/peers.py build/spinodal

The step is that of step.toml:  û ← keep·û − gain·FFT(u³ − u),  keep = 1/(1 + Δt k⁴),  gain = Δt k² keep.
Each peer gets those two tables ready made. Before any timing, each must reproduce Spinodal's field.
A time is the median of five warm batches. On small grids the host's speed sets the time, and that varies from
one process to the next, so Spinodal's own figure is the median of five processes, given with their range.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import cupy
import jax
import numpy as np
import torch

SCENARIO = Path(__file__).with_name("step.toml")
DT = 0.1
CASES = [(256, "single"), (256, "double"), (1024, "single"), (2048, "single"), (4096, "single"), (4096, "double")]

Array = Any
Download = Callable[[], Array]
# Takes that many steps and waits for the device. The result fetches the spectrum when called.
Stepper = Callable[[int], Download]


def with_cupy(spectrum: Array, keep: Array, gain: Array) -> Stepper:
    state, keep, gain = (cupy.asarray(table) for table in (spectrum, keep, gain / len(gain) ** 2))
    state /= len(gain) ** 2  # With the scale in the tables, neither transform needs a pass for it.
    slope = cupy.ElementwiseKernel("", "T u", "u = u * u * u - u", "slope")
    update = cupy.ElementwiseKernel("C df, T keep, T gain", "C u", "u = keep * u - gain * df", "update")

    def advance(steps: int) -> Download:
        for _ in range(steps):
            update(cupy.fft.rfft2(slope(cupy.fft.irfft2(state, norm="forward"))), keep, gain, state)
        cupy.cuda.Device().synchronize()
        return lambda: state.get() * len(gain) ** 2

    return advance


def with_torch(spectrum: Array, keep: Array, gain: Array) -> Stepper:
    state, keep, gain = (torch.tensor(table, device="cuda") for table in (spectrum, keep, gain / len(gain) ** 2))
    state /= len(gain) ** 2

    def advance(steps: int) -> Download:
        for _ in range(steps):
            u = torch.fft.irfft2(state, norm="forward")
            state.mul_(keep).addcmul_(gain, torch.fft.rfft2(torch.addcmul(u, u * u, u, value=-1)))
        torch.cuda.synchronize()
        return lambda: state.cpu().numpy() * len(gain) ** 2

    return advance


def with_jax(spectrum: Array, keep: Array, gain: Array) -> Stepper:
    state, keep, gain = (jax.numpy.asarray(table) for table in (spectrum, keep, gain))

    def loop(start: Array, keep: Array, gain: Array, steps: int) -> Array:
        def step(_: int, now: Array) -> Array:
            u = jax.numpy.fft.irfft2(now)
            return keep * now - gain * jax.numpy.fft.rfft2(u * u * u - u)

        return jax.lax.fori_loop(0, steps, step, start)

    compiled = jax.jit(loop, static_argnums=3)

    def advance(steps: int) -> Download:
        nonlocal state
        state = compiled(state, keep, gain, steps).block_until_ready()
        return lambda: np.asarray(state)

    return advance


PEERS = {"PyTorch": with_torch, "JAX": with_jax, "CuPy": with_cupy}


def tables(field: Array) -> tuple[Array, Array, Array]:
    n = len(field)
    k2 = (2 * np.pi) ** 2 * (np.fft.fftfreq(n)[:, None] ** 2 + np.fft.rfftfreq(n) ** 2)
    keep = 1 / (1 + DT * k2**2)
    spectrum = np.fft.rfft2(field).astype(np.result_type(field, np.complex64))
    return spectrum, keep.astype(field.dtype), (DT * k2 * keep).astype(field.dtype)


def check_same_step(program: str) -> None:
    steps = 200
    with tempfile.TemporaryDirectory() as out:
        settings = ["--set", f"time.end={steps * DT}", "--set", "output.times=[0]"]
        subprocess.run([program, "run", SCENARIO, "--out", out, *settings], check=True, capture_output=True)
        start, end = np.load(f"{out}/snapshots/u_0000.npy"), np.load(f"{out}/u.npy")
    for name, peer in PEERS.items():
        difference = np.abs(np.fft.irfft2(peer(*tables(start))(steps)()) - end).max()
        print(f"{name} differs from Spinodal by {difference:.1e} after {steps} steps")
        if not difference < 1e-10:
            raise SystemExit("These are not the same step.")


def time_peer(advance: Stepper, steps: int) -> float:
    advance(steps)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        advance(steps)
        times.append((time.perf_counter() - start) / steps * 1e6)
    return statistics.median(times)


def time_spinodal(program: str, size: int, precision: str, backend: str, steps: int) -> float:
    settings = [f"grid.size=[{size},{size}]", f"fft.precision={precision}", f"fft.backend={backend}"]
    command = [program, "bench", str(SCENARIO), "--json", f"--steps={steps}", *(f"--set={s}" for s in settings)]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    if result["device"] != torch.cuda.get_device_name():
        raise SystemExit(f"Spinodal ran on {result['device']}, and the peers on {torch.cuda.get_device_name()}.")
    return float(result["microseconds_per_step"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the spinodal executable")
    program = parser.parse_args().program
    jax.config.update("jax_enable_x64", True)
    print(torch.cuda.get_device_name())
    print(f"PyTorch {torch.__version__}, JAX {jax.__version__}, CuPy {cupy.__version__}")
    check_same_step(program)

    print(f"\n| grid | precision | {' | '.join(PEERS)} | Spinodal, VkFFT | Spinodal | lead |")
    print("| --- " * (len(PEERS) + 5) + "|")
    for size, precision in CASES:
        steps = 1000 if size <= 1024 else 200
        field = np.random.default_rng(1).uniform(-0.05, 0.05, (size, size)).astype(precision)
        ready = tables(field)
        peers = [time_peer(peer(*ready), steps) for peer in PEERS.values()]
        launches = sorted(time_spinodal(program, size, precision, "auto", steps) for _ in range(5))
        ours = [time_spinodal(program, size, precision, "vkfft", steps), launches[2]]
        cells = " | ".join(f"{microseconds:.1f}" for microseconds in peers + ours)
        cells += f" ({launches[0]:.1f} to {launches[-1]:.1f})"
        print(f"| {size}² | {precision} | {cells} | {min(peers) / ours[-1]:.2f}× |", flush=True)


if __name__ == "__main__":
    main()
