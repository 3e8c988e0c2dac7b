"""The time and the memory of distributed steps, with all ranks on one device.

python3 tests/benchmarks/ranks_report.py build gpu|cpu
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from program import DT, STEP, Program, Shape, grid, header, row, shape_text, used_gpu_bytes

# It wraps each rank, and prints the most memory that the rank had on the host, in KiB.
PEAK = "import os, sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss)"


def launcher(ranks: int) -> list[str]:
    return ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]


def stage_milliseconds(program: Program, shape: Shape, ranks: int) -> float:
    """From two runs with the same rows, of which the second has more stages in each step."""
    summaries = []
    for step in 0.1, 0.1, 100:
        settings = ["grid.derivatives=2", "time.scheme=chebyshev", f"time.step={step}", f"time.end={3 * step}"]
        with tempfile.TemporaryDirectory() as out:
            command = program.command(
                ["run", STEP, "--out", out], [*grid(shape, "single"), *settings, "fields.u.initial=1 + 0.05 * noise()"]
            )
            command = [*launcher(ranks), *command, "--distributed"] if ranks > 0 else command
            subprocess.run(command, check=True, capture_output=True)
            summaries.append(json.loads(Path(out, "summary.json").read_text()))
    seconds, stages = (float(summaries[2][key] - summaries[1][key]) for key in ("stepping_seconds", "evaluations"))
    return 1e3 * seconds / stages


def main() -> None:
    os.environ.update(OMPI_MCA_btl="self,vader", OMPI_MCA_oob_tcp_if_include="lo", HWLOC_COMPONENTS="-opencl")
    is_gpu = sys.argv[2] == "gpu"
    program = Program(sys.argv[1], gpu=is_gpu)
    shape, steps = ((512, 512, 512), 20) if is_gpu else ((256, 256, 256), 5)
    settings = [*grid(shape, "single"), f"time.end={steps * DT}"]
    header("ranks", f"ms for a stage on stencils at {shape_text(shape)}")
    for ranks in 0, 2:
        row(ranks or "none", f"{stage_milliseconds(program, shape, ranks):.2f}")
    print(f"\nA step at {shape_text(shape)} in single precision, with its row of the table")
    header("ranks", "pairs", "ms", "in kernels", "in copies", "in MPI", "MiB on the host, each", "MiB on the GPU, each")
    for ranks in (0, 1, 2, 4, 8) if is_gpu else (0, 1, 2, 4):
        idle = used_gpu_bytes() if is_gpu else 0
        with tempfile.TemporaryDirectory() as out, ThreadPoolExecutor() as pool:
            command = [sys.executable, "-c", PEAK, *program.command(["run", STEP, "--out", out], settings)]
            if ranks > 0:
                command = [*launcher(ranks), *command, "--distributed"]
            # The first run compiles, which takes memory too.
            subprocess.run([*command, f"--set=time.end={DT}"], check=True, capture_output=True)
            done = pool.submit(subprocess.run, [*command, "--overwrite"], check=True, capture_output=True, text=True)
            on_device = 0
            while wait([done], 0.1).not_done:
                on_device = max(on_device, used_gpu_bytes() - idle if is_gpu else 0)
            summary = json.loads(Path(out, "summary.json").read_text())
        times = [
            1e3 * summary.get(f"{part}_seconds", math.nan) / steps for part in ("stepping", "kernel", "copy", "mpi")
        ]
        on_host = max(map(int, done.result().stdout.split())) >> 10
        row(ranks or "none", summary["transforms"] / 2 / steps, *times, on_host, (on_device >> 20) // max(ranks, 1))


if __name__ == "__main__":
    main()
