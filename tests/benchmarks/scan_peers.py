"""Times conduction and flow through rocks as whole commands. On the CPU, SciPy's CG solves the conduction too.

python3 tests/benchmarks/scan_peers.py build gpu|cpu
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from program import Program, header, row, shape_text
from scipy import ndimage, sparse
from scipy.sparse.linalg import cg

# The shape, the width of the smoothing in cells, and the porosity.
ROCKS = {
    "cpu": [((128, 128, 128), 2.5, 0.4), ((90, 100, 150), 1.5, 0.25)],
    "gpu": [((256, 256, 256), 2.5, 0.4), ((200, 240, 300), 1.5, 0.25)],
}


def rock(shape: tuple[int, ...], width: float, porosity: float) -> Any:
    noise = ndimage.gaussian_filter(np.random.default_rng(1).standard_normal(shape, np.float32), width, mode="wrap")
    return noise > np.quantile(noise, 1 - porosity)


def conductivity(pores: Any) -> float:
    """Seven-point finite volumes between electrodes on the ends of x, with Jacobi's scaling."""
    count, length = int(pores.sum()), pores.shape[2]
    numbers = np.full(pores.shape, -1)
    numbers[pores] = np.arange(count)
    pairs = []
    for axis in range(3):
        along = np.moveaxis(numbers, axis, 0)
        joined = (along[:-1] >= 0) & (along[1:] >= 0)
        pairs.append((along[:-1][joined], along[1:][joined]))
    lower, upper = map(np.concatenate, zip(*pairs, strict=True))
    links = sparse.csr_array((np.ones(len(lower)), (lower, upper)), (count, count))
    links = links + links.T
    x = np.nonzero(pores)[2]
    diagonal = links.sum(1) + 2 * (x == 0) + 2 * (x == length - 1)
    matrix = (sparse.diags_array(diagonal) - links).tocsr()
    scaling = sparse.diags_array(1 / np.maximum(diagonal, 1))
    potential, _ = cg(matrix, 2.0 * (x == 0), 1 - (x + 0.5) / length, rtol=1e-6, M=scaling)
    return float(2 * potential[x == length - 1].sum() * length**2 / pores.size)


def analyzed(program: Program, file: Path, *options: str) -> tuple[dict[str, float], str]:
    """The second of two commands, which finds its kernels in the cache."""
    for _ in range(2):
        start = time.perf_counter()
        found = program.output(
            "spinodal", "analyze", str(file), "--label=1", "--json", f"--device={program.device['number']}", *options
        )
    return json.loads(found), f"{time.perf_counter() - start:.2f}"


def main() -> None:
    program = Program(sys.argv[1], gpu=sys.argv[2] == "gpu")
    header("rock", "porosity", "analyze alone", "--tortuosity", "--permeability", "SciPy's CG", "its answer differs by")
    for shape, width, porosity in ROCKS[sys.argv[2]]:
        pores = rock(shape, width, porosity)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "rock.npy")
            np.save(file, pores.astype(np.uint8))
            timed = [analyzed(program, file, *options) for options in ([], ["--tortuosity"], ["--permeability"])]
        peer = ["", ""]
        if sys.argv[2] == "cpu":
            start = time.perf_counter()
            ratio = conductivity(pores) / timed[1][0]["relative_conductivity"]
            peer = [f"{time.perf_counter() - start:.2f}", f"{abs(ratio - 1):.0e}"]
        row(shape_text(shape[::-1]), f"{porosity}", *(seconds for _, seconds in timed), *peer)


if __name__ == "__main__":
    main()
