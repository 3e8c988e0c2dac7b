"""Runs each fuzz target from a few sound inputs. What they learn, and any input that fails, stays in BUILD/corpus.

python3 tests/fuzz/fuzz.py BUILD SECONDS [TARGET…]
"""

import gzip
import io
import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import nibabel
import numpy as np
import PIL.Image
import scipy.io
import tifffile

ROOT = Path(__file__).parents[2]


def rasters() -> Iterator[bytes]:
    ramp = np.arange(24).reshape(2, 3, 4)
    for array in (ramp / 2, ramp.astype(">f4").T, ramp[0] > 5, ramp[0, 0].astype("f2"), ramp.astype("i2")):
        np.save(file := io.BytesIO(), array)
        yield file.getvalue()
    for kind in ("u1", "u2", "i4", "f4"):
        first, second = (PIL.Image.fromarray(page) for page in ramp.astype(kind))
        for compression in ("raw", "tiff_lzw", "packbits"):
            first.save(file := io.BytesIO(), "tiff", compression=compression, save_all=True, append_images=[second])
            yield file.getvalue()
    stack = np.stack([ramp, ramp]).astype("u2")
    for options in (
        {"imagej": True, "truncate": True, "resolution": (4, 4), "metadata": {"axes": "ZCYX", "unit": "um"}},
        {"ome": True, "photometric": "minisblack", "metadata": {"axes": "TCYX"}},
        {"photometric": "minisblack", "tile": (16, 16)},
    ):
        tifffile.imwrite(file := io.BytesIO(), stack, **options)
        yield file.getvalue()
    tifffile.imwrite(file := io.BytesIO(), ramp.astype("u2"), photometric="rgb", planarconfig="contig")
    yield file.getvalue()
    np.savez_compressed(file := io.BytesIO(), a=ramp, b=ramp[0])
    yield file.getvalue()
    with zipfile.ZipFile(file := io.BytesIO(), "w") as slices:
        for number in range(3):
            slices.writestr(f"{number}.pgm", "P2 2 1 9 3 4 ")
    yield file.getvalue()
    for nifti in (nibabel.Nifti1Image, nibabel.Nifti2Image):
        yield nifti(stack, np.eye(4)).to_bytes()  # type: ignore[no-untyped-call]
    head = b"NRRD0004\ntype: uint16\nendian: big\ndimension: 4\nsizes: 4 3 2 2\nkinds: space space space list\n"
    yield head + b"encoding: raw\n\n" + stack.tobytes()
    yield head + b"encoding: gzip\n\n" + gzip.compress(stack.tobytes())
    yield (np.array([4, 3, 4, 6], "<i4").tobytes().ljust(208, b"\0") + b"MAP ").ljust(1024, b"\0") + stack.tobytes()
    scipy.io.savemat(file := io.BytesIO(), {"a": ramp / 2})
    yield file.getvalue()
    with h5py.File(file := io.BytesIO(), "w") as hdf5:
        hdf5["group/a"] = ramp
    yield file.getvalue()
    yield from texts(
        "P2 2 2 1000\n1 2\n3 4\n",
        "P6\n1 1\n255\nabc",
        "# MaterialName Ni\n# Phase 1\n# Symmetry 43\n0 1 2 0 0 9 0.5 0\n0 1 2 1 0 9 -1 0\n1 1 2 0.5 1 9 0.5 1\n",
        "Channel Text File\n3;3;3\t90;90;90\tNi\t11\nPhase\tX\tY\tEuler1\tEuler2\tEuler3\n1\t0\t0\t1\t2\t3\n",
        ",0,1\n0,0.5,1\n1,2,nan\n",
        "% x y c\n0 0 1\n1 0 2\n0 2 3\n1 2 4\n",
        "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\nSPACING 1 1 1\n"
        "POINT_DATA 2\nSCALARS a float\nLOOKUP_TABLE default\n1 2\nFIELD f 1\nb 1 2 int\n3 4\n",
        '<VTKFile type="ImageData"><ImageData Spacing="1 1 1"><Piece Extent="0 1 0 0 0 0"><PointData>'
        '<DataArray type="UInt8" Name="a" format="binary">AgAAAAEC</DataArray>'
        "</PointData></Piece></ImageData></VTKFile>",
    )


def texts(*lines: str) -> list[bytes]:
    return [line.encode() for line in lines]


SEEDS = {
    "formula": texts(
        "lap(κ * (c^2 - 1)**2 / 4 + a) + rate(d)\nc * ln(c) + b\nmin(x, 1e-3, t)\ndot(grad(c), grad(d))\n1 - d^2",
        "div(c * curl(mu(d))) + filter(c, 1 / k) - mean(a) + white() * b\nif(c < d, dx(c), vector(1, y).y)",
        "-tanh(sqrt(abs(c)))^-x² + pi",
        "diff(c^3 * d, c) + maximum(a) / integral(b)\nsum(j, k, c[j] * a[k])\nminimum(c) + c.label",
    ),
    "scenario": [path.read_bytes() for path in (ROOT / "resources/presets").glob("*.toml")],
    "options": texts(
        "sparameters.a.max=8",
        "sparameters.a={ value = 't', help = 'é' }",
        "sdefinitions.b=",
        "stitle=a 'b'",
        "soutput.probes=[[1, 2]]",
        "vgrid.size=[4,4],[8,2]",
        "vtitle='a, b',é",
        "vtime.seed=1,2",
        "k1/4",
        "tradix=8 rows=2",
    ),
    "checkpoint": [(ROOT / "tests/fixtures/format-1/paths/semi-implicit/checkpoint.h5").read_bytes()],
    "raster": list(rasters()),
    "table": texts(
        "time,free_energy,step\n0.5,1319.25,1\n2000,-7,2\n",
        "\ufeffRun 3;;\r\nZeit;Energie (J)\r\ns;J\r\n0,5;1.319,25\r\n2e3;−7\r\nSumme;1;2\r\n",
        '# t F\n 0.5 1.3D+03\n"2 000" nan\n1 2\n',
    ),
}


def run(build: Path, seconds: str, name: str) -> bool:
    corpus = build / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[name]):
        (corpus / f"seed-{number}").write_bytes(seed)
    # A raster may reserve the 16 GiB that its header claims, but not touch them.
    limits = [f"-max_total_time={seconds}", "-timeout=20", "-rss_limit_mb=6000", "-malloc_limit_mb=17000"]
    command = [str(build / f"fuzz_{name}"), str(corpus), f"-artifact_prefix={corpus}-", *limits]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    print(f"{name}:", *done.stderr.splitlines()[-40 if done.returncode else -1 :], sep="\n", flush=True)
    return done.returncode == 0


def main() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda name: run(Path(sys.argv[1]), sys.argv[2], name), sys.argv[3:] or SEEDS))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
