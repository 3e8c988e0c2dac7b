"""Times ensembles on an NVIDIA GPU: whole sweeps, and fixed steps beside the same ensemble under JAX's vmap.

python3 tests/benchmarks/ensemble_peers.py build
"""

import os
import sys
import tempfile
import time

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import jax
import numpy as np
from program import DT, STEP, Program, grid, header, microseconds_per_step, row, step_tables


def sweep_seconds(program: Program, scenario: str, seeds: int, settings: list[str]) -> float:
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        program.call(["sweep", scenario, f"--seeds={seeds}", f"--out={out}"], settings)
        return time.perf_counter() - start


def with_jax(members: int, side: int) -> float:
    fields = np.random.default_rng(0).uniform(-0.05, 0.05, (members, side, side)).astype(np.float32)
    keep, gain = (jax.numpy.asarray(table) for table in step_tables(np, fields[0])[1:])

    def loop(start: jax.Array, steps: int) -> jax.Array:
        def step(_: int, now: jax.Array) -> jax.Array:
            u = jax.numpy.fft.irfft2(now)
            return keep * now - gain * jax.numpy.fft.rfft2(u * u * u - u)

        return jax.lax.fori_loop(0, steps, step, start)

    compiled = jax.jit(jax.vmap(loop, (0, None)), static_argnums=1)
    state = jax.numpy.fft.rfft2(fields)
    return microseconds_per_step(lambda steps: compiled(state, steps).block_until_ready(), 1000)


def with_spinodal(program: Program, members: int, side: int) -> float:
    """From two whole sweeps, the second of which takes twice the steps. Their rows count."""
    steps = 20_000
    settings = grid((side, side), "single")
    _, once, twice = (
        sweep_seconds(program, STEP, members, [*settings, f"time.end={count * DT}"]) for count in (1, steps, 2 * steps)
    )
    return (twice - once) / steps * 1e6


def main() -> None:
    program = Program(sys.argv[1], gpu=True)
    small = ["grid.size=[128,128]", "grid.length=[128,128]"]
    sweep_seconds(program, "spinodal", 8, [*small, "time.end=0.01"])
    header("seeds of `spinodal` at 128² to t = 1000", "seconds")
    for seeds in 64, 1024:
        row(seeds, f"{sweep_seconds(program, 'spinodal', seeds, [*small, 'time.end=1000']):.2f}")
    header("members", "grid", "µs a step under JAX", "Spinodal")
    for members, side in (64, 128), (128, 128), (32, 320):
        row(members, f"{side}²", with_jax(members, side), with_spinodal(program, members, side))


if __name__ == "__main__":
    main()
