"""Watches the memory of a window that runs at full speed for two minutes. It needs a display.

python3 tests/benchmarks/window_memory.py build gpu|cpu [KEY=VALUE…]
"""

import re
import subprocess
import sys
import time
from pathlib import Path

from program import Program, header, row, used_gpu_bytes

SECONDS = [10, 30, 60, 90, 120]


def resident_bytes(process: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) << 10


def main() -> None:
    gpu = sys.argv[2] == "gpu"
    program = Program(sys.argv[1], gpu)
    settings = ["view.speed=", "time.end=", *sys.argv[3:]]
    # So that the compiler stays out of the figures. The window's search for faster kernels starts after a minute.
    program.call(["spinodal", "--measure=75"], settings)
    idle = used_gpu_bytes() if gpu else 0
    command = program.command(["spinodal", f"--measure={SECONDS[-1] + 2}"], settings)
    header("seconds", "host, MiB", "GPU, MiB")
    with subprocess.Popen(command) as window:
        start = time.monotonic()
        for seconds in SECONDS:
            time.sleep(start + seconds - time.monotonic())
            row(seconds, resident_bytes(window.pid) >> 20, (used_gpu_bytes() - idle) >> 20 if gpu else "")
    sys.exit(window.returncode)


if __name__ == "__main__":
    main()
