"""Times whole runs beside finite differences by hand: in CUDA on an NVIDIA GPU, or in C with OpenMP on the CPU.

python3 tests/benchmarks/stencil_peers.py build gpu|cpu
"""

import ctypes
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from program import Program, header, row
from stencil_models import DENDRITE, POLYCRYSTAL, POROUS, SURFACE_DIFFUSION, LocalModel

# The seconds of stepping, and the last fields.
Result = tuple[float, Any]

WRAP = "#define WRAP(i) ((i) < 0 ? (WALLS ? -1 - (i) : (i) + N) : (i) >= N ? (WALLS ? 2 * N - 1 - (i) : (i) - N) : (i))"

# One stage of  next = now + a (now − older) + b f(now) + c first,  on tiles. `next` starts as `older`.
CUDA = r"""
#define MAX max
#define EACH(halo) for (int k = threadIdx.x; k < (32 + 2 * (halo)) * (ROWS + 2 * (halo)); k += 256)
#define CELL(halo) const int i = k % (32 + 2 * (halo)) - (halo), j = k / (32 + 2 * (halo)) - (halo);
#define FAR(dx, dy) (WRAP(y0 + j + (dy)) * N + WRAP(x0 + i + (dx)))
#define U(f, dx, dy) (MIDDLES && (f) == 0 ? near[j + 2 * R + (dy)][i + 2 * R + (dx)] : now[(f) * N * N + FAR(dx, dy)])
#define IN(dx, dy) is_in[j + 2 * R + (dy)][i + 2 * R + (dx)]
#define M(n, dx, dy) middle[n][j + R + (dy)][i + R + (dx)]
extern "C" __global__ void __launch_bounds__(256) stage(
    const T* __restrict__ now, T* next, T* first, const char* __restrict__ mask, T a, T b, T c, int opens
) {
    __shared__ T near[ROWS + 4 * R][32 + 4 * R], middle[MIDDLES + !MIDDLES][ROWS + 2 * R][32 + 2 * R];
    __shared__ char is_in[ROWS + 4 * R][32 + 4 * R];
    const int x0 = 32 * blockIdx.x, y0 = ROWS * blockIdx.y;
#if MIDDLES
    _Pragma("unroll") EACH(2 * R) {
        CELL(2 * R)
        near[j + 2 * R][i + 2 * R] = now[FAR(0, 0)];
        if (MASKED) IN(0, 0) = mask[FAR(0, 0)];
    }
    __syncthreads();
    EACH(R) {
        CELL(R)
        T m[MIDDLES];
        @middle
        for (int n = 0; n < MIDDLES; ++n) M(n, 0, 0) = m[n];
    }
    __syncthreads();
#endif
    EACH(0) {
        CELL(0)
        if (x0 + i >= N || y0 + j >= N) continue;
        T r[FIELDS];
        { @rates }
        for (int f = 0; f < FIELDS; ++f) {
            const int at = (f * N + y0 + j) * N + x0 + i;
            const T own = U(f, 0, 0);
            if (opens == 2) first[at] = r[f];
            next[at] = own + b * r[f] + (opens ? 0 : a * (own - next[at]) + c * first[at]);
        }
    }
}"""

# Euler's steps on arrays with a border. A thread takes strips of rows, whose middle level stays in its cache.
C = r"""
#pragma GCC optimize("fast-math")
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define WIDE (N + 4 * R)
#define AT(f, x, y) (((f) * WIDE + (y) + 2 * R) * WIDE + (x) + 2 * R)
#define U(f, dx, dy) now[AT(f, i + (dx), j + (dy))]
#define IN(dx, dy) mask[AT(0, i + (dx), j + (dy))]
#define M(n, dx, dy) middle[n][j - top + R + (dy)][i + R + (dx)]
static void strip(const T* restrict now, T* restrict next, const T* restrict mask, T dt, int top) {
    T middle[MIDDLES][32 + 2 * R][N + 2 * R];
    const int end = top + 32 < N ? top + 32 : N;
    for (int j = top - R; j < end + R; ++j) {
        _Pragma("GCC ivdep") for (int i = -R; i < N + R; ++i) {
            T m[MIDDLES];
            @middle
            for (int n = 0; n < MIDDLES; ++n) M(n, 0, 0) = m[n];
        }
    }
    for (int j = top; j < end; ++j) {
        _Pragma("GCC ivdep") for (int i = 0; i < N; ++i) {
            T r[FIELDS];
            @rates
            for (int f = 0; f < FIELDS; ++f) next[AT(f, i, j)] = U(f, 0, 0) + dt * r[f];
        }
        for (int f = 0; f < FIELDS; ++f) {
            for (int k = 1; k <= 2 * R; ++k) {
                next[AT(f, -k, j)] = next[AT(f, WRAP(-k), j)];
                next[AT(f, N - 1 + k, j)] = next[AT(f, WRAP(N - 1 + k), j)];
            }
            for (int k = 0; k < 4 * R; ++k) {
                const int image = k < 2 * R ? -1 - k : N + k - 2 * R;
                if (WRAP(image) == j)
                    __builtin_memcpy(next + AT(f, -2 * R, image), next + AT(f, -2 * R, j), WIDE * sizeof(T));
            }
        }
    }
}
void run(T* even, T* odd, const T* mask, double dt, int steps) {
    _Pragma("omp parallel") {
        const unsigned modes = __builtin_ia32_stmxcsr();
        __builtin_ia32_ldmxcsr(modes | 0x8040);  // No denormal numbers.
        for (int step = 0; step < steps; ++step) {
            _Pragma("omp for") for (int top = 0; top < N; top += 32)
                strip(step % 2 ? odd : even, step % 2 ? even : odd, mask, dt, top);
        }
        __builtin_ia32_ldmxcsr(modes);
    }
}"""


def source_of(template: str, model: LocalModel, start: Any, **more: int) -> str:
    sizes = {"N": start.shape[1], "FIELDS": len(start), "R": model.reach, "MIDDLES": model.middles, **more}
    sizes |= {"WALLS": int(model.has_walls), "MASKED": int(np.isnan(start).any())}
    lines = [f"typedef {'float' if start.dtype == np.float32 else 'double'} T;", WRAP]
    lines += [f"#define {name} {value}" for name, value in sizes.items()]
    return "\n".join(lines) + template.replace("@middle", model.middle).replace("@rates", model.rates)


def euler_steps(model: LocalModel, end: float) -> int:
    return 2 * math.ceil(end * model.radius / 1.9 / 2)


def in_c(model: LocalModel, start: Any, end: float) -> Result:
    border = 2 * model.reach
    padded = np.pad(start, [(0, 0), (border, border), (border, border)], "symmetric" if model.has_walls else "wrap")
    arrays = [np.nan_to_num(padded), np.zeros_like(padded), np.isfinite(padded[0]).astype(start.dtype)]
    with tempfile.NamedTemporaryFile(suffix=".so") as library:
        command = ["gcc", "-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", "-xc", "-"]
        subprocess.run([*command, "-o", library.name], input=source_of(C, model, start), text=True, check=True)
        run = ctypes.CDLL(library.name).run
    steps = euler_steps(model, end)
    began = time.perf_counter()
    run(*(ctypes.c_void_p(array.ctypes.data) for array in arrays), ctypes.c_double(end / steps), steps)
    return time.perf_counter() - began, arrays[0][:, border:-border, border:-border]


def chebyshev_stages(product: float) -> list[tuple[float, float, float]]:
    """The a, b and c of each stage, for a step of 1 and that spectral radius."""
    count = int(math.sqrt(1 + 1.54 * product)) + 1
    w0 = 1 + 2 / 13 / count**2
    last = np.polynomial.Chebyshev.basis(count)
    w1 = last.deriv()(w0) / last.deriv(2)(w0)
    share = last(w0) / (w1 * last.deriv()(w0))
    t = np.cosh(np.arange(count + 1) * np.arccosh(w0))
    gains = {j: 2 * w1 * t[j - 1] / t[j] for j in range(2, count + 1)}
    return [(0, share * w1 / w0, 0), *((t[j - 2] / t[j], gain, (share - 1) * gain) for j, gain in gains.items())]


def in_cuda(model: LocalModel, start: Any, end: float, is_euler: bool) -> Result:
    import cupy

    n, real = start.shape[1], start.dtype.type
    rows = 8 if n < 512 or model.middles == 0 else 16 if model.reach > 1 else 32
    kernel = cupy.RawKernel(source_of(CUDA, model, start, ROWS=rows), "stage")
    kernel.compile()
    now, mask = cupy.asarray(np.nan_to_num(start)), cupy.asarray(np.isfinite(start[0]))
    other, first = cupy.empty_like(now), cupy.empty_like(now)
    cupy.cuda.Device().synchronize()
    seconds = reached = 0.0
    with cupy.cuda.Stream(non_blocking=True) as stream:
        for until, longest in [(end, 1.9 / model.radius)] if is_euler else model.legs:
            stages = [(0.0, 1.0, 0.0)] if is_euler else chebyshev_stages(longest * model.radius)
            # A graph has an even number of stages, so it ends in the array that it began with.
            in_graph = 2 * math.ceil(50 / len(stages))
            replays = math.ceil((until - reached) / longest / in_graph)
            dt = (until - reached) / replays / in_graph
            stream.begin_capture()
            for _ in range(in_graph):
                for j, (a, b, c) in enumerate(stages):
                    weights = real(a), real(b * dt), real(c * dt), np.int32(1 if is_euler else 2 * (j == 0))
                    kernel((-(-n // 32), -(-n // rows)), (256,), (now, other, first, mask, *weights))
                    now, other = other, now
            graph = stream.end_capture()
            began = time.perf_counter()
            for _ in range(replays):
                graph.launch(stream)
            stream.synchronize()
            seconds, reached = seconds + time.perf_counter() - began, until
    return seconds, now.get()


def compare(program: Program, model: LocalModel, n: int, end: float, peers: list[Callable[..., Result]]) -> None:
    """Each peer has its seconds, and how far its figure is from Spinodal's. All begin with Spinodal's start."""
    settings = [f"grid.size=[{n},{n}]", f"grid.length={[n * (0.8 if model is DENDRITE else 1)] * 2}", f"time.end={end}"]
    fields = program.run(model.preset, [*settings, f"output.times=[0,{end}]"]).fields
    # A dendrite's phi comes before its U.
    start, last = np.array([fields[name] for name in sorted(fields, key=str.lower)]).swapaxes(0, 1)
    summary = program.run(model.preset, settings).summary
    cells = []
    for peer in peers:
        seconds, found = peer(model, np.ascontiguousarray(start), end)
        figure = model.figure(np.where(np.isnan(start), np.nan, found))
        cells.append(f"{seconds:.3g} ({figure / model.figure(last) - 1:+.1%})")
    floor = f"{4 * start.nbytes * summary['evaluations'] / 3e12:.2g}"
    ours = f"{summary['evaluations']:,}", f"{summary['stepping_seconds']:.3g}"
    row(f"`{model.preset}`", f"{n}²", f"{end:g}", *cells, *ours, *([floor] if len(peers) > 1 else []))


def main() -> None:
    is_gpu = sys.argv[2] == "gpu"
    program = Program(sys.argv[1], gpu=is_gpu)
    if not is_gpu:
        header("preset", "grid", "to", "Euler in C", "evaluations", "Spinodal")
        for model, n, end in (POROUS, 512, 1000), (POROUS, 1000, 300), (DENDRITE, 400, 100):
            compare(program, model, n, end, [in_c])
        return
    header("preset", "grid", "to", "Euler", "Chebyshev", "evaluations", "Spinodal", "floor")
    peers: list[Callable[..., Result]] = [partial(in_cuda, is_euler=each) for each in (True, False)]
    for model, n in (
        (DENDRITE, 1200),
        (POROUS, 128),
        (POROUS, 2048),
        (POROUS, 3000),
        (SURFACE_DIFFUSION, 1024),
        (POLYCRYSTAL, 1024),
    ):
        compare(program, model, n, model.legs[-1][0], peers)


if __name__ == "__main__":
    main()
