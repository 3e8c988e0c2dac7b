"""Checks that the sources named on the command line include only their own part and those below it."""

import re
import sys
from pathlib import Path

# From the top down, as in docs/architecture.md. A file belongs to the longest of these that its path starts with.
PARTS = """
    tests/ app/
    ui/ ui/dialogs/ ui/publish/ ui/plots/ ui/views/ ui/panels/ ui/session. ui/file_dialogs. ui/widgets/ ui/sharing/
    engine/editing/ engine/workbench/ engine/study/ engine/io/ engine/runtime/ engine/analysis/
    engine/solver/ engine/sparse/ engine/codegen/
    engine/fft/ engine/compute/ engine/scenario/reader. engine/scenario/completion. engine/equations/ engine/scenario/
    engine/raster/ engine/hdf5/ engine/table/ engine/formula/
    engine/system/ engine/text/ engine/error. kernels/ resources/
""".split()
MAY_USE_QT = ("tests/", "app/gui/", "ui/", "engine/raster/qt/")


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
