"""Times Spinodal's semi-implicit step beside PyTorch, JAX, CuPy and a bare cuFFT loop, on one NVIDIA GPU.

    python3 tests/benchmarks/gpu_peers.py build

Each peer gets the step's two tables ready made, and must first reproduce Spinodal's field.
"""

import ctypes
import math
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

# JAX must leave memory to the others. Its "platform" allocator would too, but makes its steps up to 4 times as slow.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import cupy
import jax
import numpy as np
import torch
from program import Program, Shape, grid, header, microseconds_per_step, row, shape_text, step_tables

CASES: list[tuple[Shape, str]] = [((n, n), "single") for n in (256, 1024, 4096, 8192)]
CASES += [((4096, 4096), "double")] + [((n, n, n), kind) for kind in ("single", "double") for n in (256, 512)]

Array = Any
# Takes that many steps and waits for the device. The result fetches the spectrum, over the number of cells.
Stepper = Callable[[int], Callable[[], Array]]

slope = cupy.ElementwiseKernel("", "T u", "u = u * u * u - u", "slope")


def with_cupy(field: Array) -> Stepper:
    state, keep, gain = step_tables(cupy, field)
    state /= field.size  # With the scale in the tables, neither transform needs a pass for it.
    gain /= field.size
    update = cupy.ElementwiseKernel("C df, T keep, T gain", "C u", "u = keep * u - gain * df", "update")

    def advance(steps: int) -> Callable[[], Array]:
        for _ in range(steps):
            update(cupy.fft.rfftn(slope(cupy.fft.irfftn(state, norm="forward"))), keep, gain, state)
        cupy.cuda.Device().synchronize()
        return lambda: state.get()

    return advance


def with_torch(field: Array) -> Stepper:
    state, keep, gain = (torch.from_dlpack(table) for table in step_tables(cupy, field))
    state /= field.size
    gain /= field.size

    def advance(steps: int) -> Callable[[], Array]:
        for _ in range(steps):
            u = torch.fft.irfftn(state, norm="forward")
            state.mul_(keep).addcmul_(gain, torch.fft.rfftn(torch.addcmul(u, u * u, u, value=-1)))
        torch.cuda.synchronize()
        return lambda: state.cpu().numpy()

    return advance


def with_jax(field: Array) -> Stepper:
    state, keep, gain = (jax.numpy.asarray(table.get()) for table in step_tables(cupy, field))

    def loop(start: Array, keep: Array, gain: Array, steps: int) -> Array:
        def step(_: int, now: Array) -> Array:
            u = jax.numpy.fft.irfftn(now)
            return keep * now - gain * jax.numpy.fft.rfftn(u * u * u - u)

        return jax.lax.fori_loop(0, steps, step, start)

    compiled = jax.jit(loop, static_argnums=3)

    def advance(steps: int) -> Callable[[], Array]:
        nonlocal state
        state = compiled(state, keep, gain, steps).block_until_ready()
        return lambda: np.asarray(state) / field.size

    return advance


class CufftGraph:
    """Two transforms and two pointwise kernels to a step, with no allocation, and a whole batch in one CUDA graph."""

    def __init__(self, field: Array) -> None:
        self.state, self.keep, self.gain = step_tables(cupy, field)
        self.state /= field.size
        self.gain /= field.size
        self.u = cupy.empty_like(field)
        self.work = self.state.copy()  # The inverse destroys its input.
        self.update = cupy.ElementwiseKernel("T keep, T gain", "C u, C df", "df = u = keep * u - gain * df", "both")
        self.stream = cupy.cuda.Stream(non_blocking=True)
        self.graphs: dict[int, Any] = {}
        self.cufft = ctypes.CDLL(f"libcufft.so.{cupy.cuda.cufft.getVersion() // 1000}")
        self.kinds = ("C2R", "R2C") if field.dtype == np.float32 else ("Z2D", "D2Z")
        self.plans = {kind: ctypes.c_int() for kind in self.kinds}
        sizes = (ctypes.c_int * field.ndim)(*field.shape)
        for kind, plan in self.plans.items():
            code = getattr(cupy.cuda.cufft, f"CUFFT_{kind}")
            self.call("PlanMany", ctypes.byref(plan), field.ndim, sizes, None, 1, 0, None, 1, 0, code, 1)
            self.call("SetStream", plan, ctypes.c_void_p(self.stream.ptr))
        cupy.cuda.Device().synchronize()

    def __del__(self) -> None:
        for plan in self.plans.values():
            self.call("Destroy", plan)

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.cufft, f"cufft{name}")(*arguments):
            raise RuntimeError(f"cufft{name} failed with {status}")

    def transform(self, kind: str, source: Array, target: Array) -> None:
        self.call(f"Exec{kind}", self.plans[kind], ctypes.c_void_p(source.data.ptr), ctypes.c_void_p(target.data.ptr))

    def __call__(self, steps: int) -> Callable[[], Array]:
        with self.stream:
            if steps not in self.graphs:
                self.stream.begin_capture()
                for _ in range(steps):
                    self.transform(self.kinds[0], self.work, self.u)
                    self.transform(self.kinds[1], slope(self.u), self.work)
                    self.update(self.keep, self.gain, self.state, self.work)
                self.graphs[steps] = self.stream.end_capture()
            self.graphs[steps].launch()
        self.stream.synchronize()
        return lambda: self.state.get()


PEERS: dict[str, Callable[[Array], Stepper]] = {
    "PyTorch": with_torch,
    "JAX": with_jax,
    "CuPy": with_cupy,
    "cuFFT graph": CufftGraph,
}


def stepped_by(peer: Callable[[Array], Stepper], field: Array, steps: int) -> Array:
    return np.fft.irfftn(peer(cupy.asarray(field))(steps)(), norm="forward")


def bytes_per_microsecond() -> float:
    source, target = cupy.ones(1 << 27), cupy.empty(1 << 27)

    def copy(times: int) -> None:
        for _ in range(times):
            target.data.copy_from_device_async(source.data, source.nbytes)
        cupy.cuda.Device().synchronize()

    return 2 * float(source.nbytes) / microseconds_per_step(copy, 20)


def main() -> None:
    program = Program(sys.argv[1], gpu=True)
    if program.device["name"] != torch.cuda.get_device_name():
        raise SystemExit(f"The peers would run on {torch.cuda.get_device_name()}.")
    jax.config.update("jax_enable_x64", True)
    for name, peer in PEERS.items():
        for small in ((256, 256), (32, 32, 32)):
            program.check_same_step(name, small, partial(stepped_by, peer))
    rate = bytes_per_microsecond()
    print(f"PyTorch {torch.__version__}, JAX {jax.__version__}, CuPy {cupy.__version__}; copy {rate / 1e6:.2f} TB/s")

    header("grid", "precision", *PEERS, "our VkFFT", "Spinodal", "over the arrays", "over cuFFT", "of the floor")
    for shape, precision in CASES:
        steps = min(1000, max(10, (1 << 31) // math.prod(shape)))
        field = cupy.random.uniform(-0.05, 0.05, shape).astype(precision)
        peers = [microseconds_per_step(peer(field), steps) for peer in PEERS.values()]
        vkfft = program.step_time([*grid(shape, precision), "fft.backend=vkfft"], steps)
        ours = program.step_time([*grid(shape, precision), "fft.backend=fused"], 4 * steps)
        floor = (4 * len(shape) - 2) * field.nbytes / rate
        leads = (f"{peer / ours:.2f}×" for peer in (min(peers[:3]), peers[3]))
        row(shape_text(shape), precision, *peers, vkfft, ours, *leads, f"{floor / ours:.0%}")
        torch.cuda.empty_cache()
        cupy.fft.config.get_plan_cache().clear()
        cupy.get_default_memory_pool().free_all_blocks()


if __name__ == "__main__":
    main()
