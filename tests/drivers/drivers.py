"""Runs a short suite on other OpenCL implementations. Each case must give the right answer or a clear refusal.

python3 tests/drivers/drivers.py BUILD [DRIVER…]

`./dev drivers` puts the implementations into BUILD/drivers first.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

FIXTURES = Path(__file__).parents[1] / "fixtures/format-1/paths"
# Those without settings are held to the first release's files, and the others to the default device.
CASES = {
    "semi-implicit": [],
    "bdf3": [],
    "walls": [],
    "noise": [],
    "mask": [],
    "mobility-implicit": [],
    "logarithms": [],
    "fields": [],
    "1d": [],
    "3d": [],
    "semi-implicit, long rows": ["grid.size=[2048,16]", "grid.length=[2048,16]", "time.end=0.1"],
    "semi-implicit, VkFFT": ["grid.size=[1120,14]", "grid.length=[1120,14]", "time.end=0.1"],
}


def environments(build: Path) -> dict[str, dict[str, str]]:
    folder = build / "drivers"

    def alone(name: str, pattern: str, parent: Path = folder) -> dict[str, str]:
        """A private list of drivers, so that the machine's own stays as it is."""
        library = next((parent / name).glob(pattern), None)
        vendors = folder / "vendors" / name
        vendors.mkdir(parents=True, exist_ok=True)
        (vendors / "only.icd").write_text(f"{library}\n")
        return {"OCL_ICD_VENDORS": str(vendors)}

    small_gpu = {"LD_PRELOAD": str(build / "libmock_driver.so"), "MOCK_GPU": "1", "MOCK_KERNEL_GROUP": "128"}
    return {
        "intel": alone("intel", "lib/**/libintelocl.so") | {"LD_LIBRARY_PATH": str(folder / "intel/lib")},
        "pocl": alone("pocl", "lib/libpocl.so.2"),
        "rusticl": alone("mesa", "usr/lib/*/libRusticlOpenCL.so.1") | {"RUSTICL_ENABLE": "llvmpipe"},
        "oclgrind": alone("oclgrind", "liboclgrind-rt-icd.so", Path("/usr/lib"))
        | {
            "OCLGRIND_BUILD_OPTIONS": "-Drestrict=",
            "OCLGRIND_MAX_WGSIZE": "256",
            "OCLGRIND_LOCAL_MEM_SIZE": "32768",
        },
        "small-gpu": small_gpu | {"MOCK_NO_DOUBLE": "1"},
        "old-nvidia": small_gpu | {"MOCK_PLATFORM": "NVIDIA CUDA", "MOCK_REJECT": "asm"},
    }


def spinodal(build: Path, environment: dict[str, str], *arguments: str) -> subprocess.CompletedProcess[str]:
    untuned = os.environ | {"SPINODAL_TUNING_SECONDS": "0"} | environment
    command = [str(build / "spinodal"), *arguments]
    return subprocess.run(command, env=untuned, capture_output=True, text=True, timeout=900, check=False)


def run(build: Path, environment: dict[str, str], case: str, extra: list[str], out: Path) -> tuple[int, str]:
    scenario = FIXTURES / case.split(",")[0] / "scenario.toml"
    settings = [word for setting in CASES[case] + extra for word in ("--set", setting)]
    done = spinodal(build, environment, "run", str(scenario), "--out", str(out), "--overwrite", *settings)
    return done.returncode, done.stderr


def distance(found: Path, right: Path) -> float:
    """The largest difference in any field, and in the figures of the last row, relative where they are over 1."""
    rows = [np.genfromtxt(folder / "energy.csv", delimiter=",", names=True)[-1] for folder in (found, right)]
    figures = [name for name in rows[1].dtype.names if name.startswith(("free_", "mean_", "min_", "max_"))]
    gaps = [abs(rows[0][name] - rows[1][name]) / max(1, abs(rows[1][name])) for name in figures]
    for field in right.glob("*.npy"):
        a, b = (np.nan_to_num(np.load(folder / field.name), nan=1e3) for folder in (found, right))
        gaps.append(np.abs(a - b).max())
    return float(np.max(gaps))


def try_driver(build: Path, name: str, environment: dict[str, str], work: Path) -> bool:
    listed = spinodal(build, environment, "devices", "--json")
    if listed.returncode != 0:
        print(f"{name}: FAILED, {listed.stderr}")
        return False
    device = next(each for each in json.loads(listed.stdout) if each["default"])
    print(f"{name}: {device['name']}, {device['platform']}", flush=True)
    double = device["double_precision"]
    # Single precision cannot meet the fixtures' tolerances for solves.
    extra = [] if double else ["time.cg_tolerance=1e-6", "time.newton_tolerance="]
    passed = True
    for case, settings in CASES.items():
        right = work / case if settings else FIXTURES / case
        if not right.exists():
            run(build, {}, case, [], right)
        status, said = run(build, environment, case, extra, work / "found")
        refusal = [line for line in said.splitlines() if line.startswith("spinodal: ")]
        if status == 0:
            gap = distance(work / "found", right)
            good = gap < (2e-5 if not double else 1e-6 if case == "noise" else 1e-11) and "Invalid " not in said
            backend = json.loads((work / "found/summary.json").read_text())["backend"]
            verdict = f"{'right' if good else 'WRONG'} to {gap:.0e}, {backend}"
        else:
            # A run that starts and then blows up has computed something wrong.
            good = status in (1, 2) and bool(refusal) and "stopped" not in refusal[0]
            verdict = f"refused: {refusal[0]}" if good else f"FAILED with status {status}: {said}"
        print(f"  {case:26}{verdict}", flush=True)
        passed &= good
    return passed


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    known = environments(build)
    with tempfile.TemporaryDirectory() as work:
        passed = [try_driver(build, name, known[name], Path(work)) for name in sys.argv[2:] or known]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
