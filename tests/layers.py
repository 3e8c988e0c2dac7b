"""Checks that the sources named on the command line include only their own part and those below it."""

import re
import sys
from pathlib import Path

# From the top down, as in docs/architecture.md. A file belongs to the longest of these that its path starts with.
PARTS = """
    tests/ app/
    ui/ ui/dialogs/ ui/publish/ ui/plots/ ui/views/ ui/panels/
    ui/session. ui/watched_run. ui/file_dialogs. ui/widgets/ ui/sharing/
    engine/model/editing/ engine/device/workbench/ engine/run/study/ engine/io/results/
    engine/run/live/ engine/run/simulation/ engine/analysis/ engine/solver/stepping/ engine/run/starts/
    engine/solver/problem/ engine/device/multigrid/ engine/device/stencil/ engine/device/shapes/ engine/device/sparse/
    engine/compiler/codegen/ engine/device/fft/ engine/device/compute/
    engine/model/reading/ engine/compiler/schedule/ engine/model/equations/ engine/model/physics/
    engine/compiler/lowering/ engine/compiler/graph/ engine/model/scenario/
    engine/io/raster/ engine/io/hdf5/ engine/io/table/ engine/model/formula/
    engine/support/system/ engine/support/text/ engine/support/ kernels/ resources/
""".split()
MAY_USE_QT = ("tests/", "app/gui/", "ui/", "engine/io/raster/qt/")


def depth(path: str) -> int:
    if parts := [part for part in PARTS if path.startswith(part)]:
        return PARTS.index(max(parts, key=len))
    raise SystemExit(f"{path} is in no part. Give its folder a place in {__file__}.")


def faults(path: str) -> list[str]:
    text = Path(path).read_text(encoding="utf-8")
    upward = [name for name in re.findall(r'#include "(.*)"', text) if depth(name) < depth(path)]
    if not path.startswith(MAY_USE_QT) and re.search(r'#include (<Q|"ui/)', text):
        upward.append("Qt")
    return [f"{path} must not include {name}" for name in upward]


if __name__ == "__main__":
    sys.exit("\n".join(fault for path in sys.argv[1:] for fault in faults(path)) or None)
