"""Times typed models beside JAX and CuPy on an NVIDIA GPU, or beside SciPy on the CPU.

python3 tests/benchmarks/typed_peers.py build gpu|cpu
"""

import math
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from program import Program, header, microseconds_per_step, row, shape_text
from typed_models import MODELS, Arrays, Library, Model

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

# Takes that many steps and waits for the device. The result fetches the fields.
Stepper = Callable[[int], Callable[[], Arrays]]


def in_a_loop(library: Library, convert: Any, fetch: Any, wait: Any, model: Model, fields: Arrays) -> Stepper:
    step, state, tables = model.start(library, fields, convert)

    def advance(steps: int) -> Callable[[], Arrays]:
        nonlocal state
        for _ in range(steps):
            state = step(state, tables)
        wait()
        if state[0].real.dtype != fields[0].dtype:
            raise SystemExit(f"A step of {model.name} changes the precision.")
        return lambda: tuple(fetch(library.inverse(spectrum)) for spectrum in state)

    return advance


def with_scipy(workers: int, model: Model, fields: Arrays) -> Stepper:
    from scipy import fft

    library = Library(partial(fft.rfftn, workers=workers), partial(fft.irfftn, workers=workers))
    return in_a_loop(library, np.asarray, np.asarray, lambda: None, model, fields)


def with_cupy(model: Model, fields: Arrays) -> Stepper:
    import cupy

    library = Library(
        cupy.fft.rfftn, partial(cupy.fft.irfftn, norm="forward"), cupy.fuse(kernel_name="fused"), scales=False
    )
    return in_a_loop(library, cupy.asarray, cupy.asnumpy, cupy.cuda.Device().synchronize, model, fields)


def with_jax(model: Model, fields: Arrays) -> Stepper:
    import jax

    jax.config.update("jax_enable_x64", True)
    library = Library(jax.numpy.fft.rfftn, jax.numpy.fft.irfftn)
    step, state, tables = model.start(library, fields, jax.numpy.asarray)
    loop = jax.jit(lambda now, t, steps: jax.lax.fori_loop(0, steps, lambda _, u: step(u, t), now), static_argnums=2)

    def advance(steps: int) -> Callable[[], Arrays]:
        nonlocal state
        state = jax.block_until_ready(loop(state, tables, steps))
        return lambda: tuple(np.asarray(library.inverse(spectrum)) for spectrum in state)

    return advance


def stepped_by(peer: Callable[[Model, Arrays], Stepper], model: Model, fields: Arrays, steps: int) -> Arrays:
    return peer(model, fields)(steps)()


def main() -> None:
    on_gpu = sys.argv[2] == "gpu"
    program = Program(sys.argv[1], gpu=on_gpu)
    peers: dict[str, Callable[[Model, Arrays], Stepper]] = (
        {"JAX": with_jax, "CuPy": with_cupy}
        if on_gpu
        else {"SciPy, 1 worker": partial(with_scipy, 1), "SciPy, 2 workers": partial(with_scipy, 2)}
    )
    rate = 0.0
    if on_gpu:
        from gpu_peers import bytes_per_microsecond

        rate = bytes_per_microsecond()
    header("model", "grid", "differs by", *peers, "Spinodal", "lead", *(["floor"] if on_gpu else []))
    for model in MODELS:
        difference = max(model.check(program, name, partial(stepped_by, peer)) for name, peer in peers.items())
        shape = model.shape if on_gpu else tuple(n // 4 for n in model.shape)
        steps = 200 if on_gpu else 20
        fields = model.fields(program, shape, "single", [0])[0]
        times = [microseconds_per_step(peer(model, fields), steps) for peer in peers.values()]
        ours = program.step_time([*model.settings(shape, "single"), "fft.backend=fused"], 2 * steps, model.preset)
        moves = 4 * (len(shape) - 1) * model.pairs + 2 * len(fields)
        floor = [f"{moves * 4 * math.prod(shape) / rate:,.0f}"] if on_gpu else []
        shown = (f"{each:,.0f}" for each in (*times, ours))
        row(model.name, shape_text(shape), f"{difference:.0e}", *shown, f"{min(times) / ours:.1f}×", *floor)


if __name__ == "__main__":
    main()
