"""Checks that two folders hold the same files, whose numbers differ by round-off only, and prints by how much.

python3 alike.py SERIAL OTHER [TOLERANCE]
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

UNCOMPARED = ("newton_iterations", "cg_iterations")


def files_in(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def arrays_of(path: Path) -> dict[str, Any]:
    if path.suffix == ".npy":
        return {"": np.load(path)}
    if path.suffix != ".csv":
        return {}
    table = np.genfromtxt(path, delimiter=",", names=True)
    return {name: table[name] for name in table.dtype.names or () if not name.startswith(UNCOMPARED)}


def main(serial: Path, other: Path, tolerance: float) -> None:
    assert files_in(serial) == files_in(other), set(files_in(serial)) ^ set(files_in(other))
    worst = 0.0
    for file in files_in(serial):
        theirs = arrays_of(other / file)
        for name, right in arrays_of(serial / file).items():
            assert right.shape == theirs[name].shape, f"{file} {name}: {right.shape} and {theirs[name].shape}"
            assert np.array_equal(np.isnan(right), np.isnan(theirs[name])), f"{file} {name}: other gaps"
            scale = np.nanmax(np.abs(right), initial=1)
            difference = np.nanmax(np.abs(right - theirs[name]), initial=0) / scale
            assert difference <= tolerance, f"{file} {name} differs by {difference:.1e}"
            worst = max(worst, difference)
    print(f"{worst:.0e}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]) if len(sys.argv) > 3 else 1e-9)
