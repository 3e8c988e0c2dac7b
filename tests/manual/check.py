"""Runs the commands and scenarios of the manual, and checks its generated tables and its links.

    check.py BUILD [--update] [PAGE...]

Each page runs from top to bottom in a folder of its own, under BUILD/manual. A `toml` block starts with the name of
its file, as a comment, and some command of the page must run it. An `sh` block must succeed. A `shell` block installs
something or needs other hardware, and docs/architecture.md says what runs those. With --update, the tables are
written, and the figures that the commands have drawn replace those of the same name in docs/images.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from samples import SAMPLES

DOCS = Path(__file__).resolve().parents[2] / "docs"
GENERATED = ("scenarios", "formulas", "presets")
WITH_SHELL = ("install", "cluster", "architecture", "performance", "validation", "fft", "comparing")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def stale_tables(build: Path, update: bool) -> list[str]:
    """A table's first heading marks where it starts, and it runs to the end of its page."""
    faults = []
    for name in GENERATED:
        page = DOCS / f"{name}.md"
        table = subprocess.check_output([build / "manual_tables", name], encoding="utf-8")
        fresh = page.read_text().partition(table.partition("\n")[0] + "\n")[0] + table
        if update:
            page.write_text(fresh)
        elif page.read_text() != fresh:
            faults.append(f"{page.name} is out of date. Run ./dev manual --update {name}")
    return faults


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def broken_links() -> list[str]:
    contents = (DOCS / "README.md").read_text()
    faults = [
        f"The contents lack {page.name}"
        for page in DOCS.glob("*.md")
        if page.name != "README.md" and f"({page.name})" not in contents
    ]
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                faults.append(f"{page.name} has a link to {name}#{anchor}, which does not exist")
    return faults


def run_page(page: Path, build: Path, update: bool) -> list[str]:
    text = page.read_text()
    blocks = BLOCK.findall(text)
    commands = "".join(block for language, block in blocks if language == "sh")
    folder = build / "manual" / page.stem
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, make in SAMPLES.items():
        if name in text:
            make(folder / name)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(build), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_oob_tcp_if_include": "lo",
    }
    start = time.monotonic()
    for language, block in blocks:
        if language == "toml":
            name = block.partition("\n")[0].removeprefix("# ")
            if not re.search(rf"spinodal (run|sweep) {re.escape(name)}", commands):
                return [f"{page.name}: no command runs the scenario that starts with {name}"]
            (folder / name).write_text(block)
        elif language == "sh":
            done = subprocess.run(["bash", "-euc", block], cwd=folder, env=environment, capture_output=True, text=True)
            with (folder / "log").open("a") as log:
                log.write(block + done.stdout + done.stderr)
            if done.returncode != 0:
                return [f"{page.name}: this failed:\n{block}{done.stderr}"]
        elif language == "shell" and page.stem not in WITH_SHELL:
            return [f"{page.name} has a block that nothing runs"]
    for figure in re.findall(r"\]\(images/(.*?)\)", text):
        if update and (folder / figure).exists():
            shutil.copy(folder / figure, DOCS / "images")
    print(f"{page.name}: {time.monotonic() - start:.0f} s", flush=True)
    return []


def main(build: Path, words: list[str]) -> list[str]:
    update = "--update" in words
    pages = [DOCS / f"{name}.md" for name in words if name != "--update"] or sorted(DOCS.glob("*.md"))
    faults = stale_tables(build, update)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for found in pool.map(lambda page: run_page(page, build, update), pages):
            faults += found
    return faults + broken_links()


if __name__ == "__main__":
    sys.exit("\n".join(main(Path(sys.argv[1]).resolve(), sys.argv[2:])) or None)
