"""Installs the packages of an environment file into a folder, with no need for conda itself.

conda_environment.py FILE FOLDER
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler
import yaml


async def main(file: Path, folder: Path) -> None:
    wanted = yaml.safe_load(file.read_text())
    records = await rattler.solve(
        wanted["channels"], wanted["dependencies"], virtual_packages=rattler.VirtualPackage.detect()
    )
    # The script of ocl-icd-system links to the system's OpenCL drivers.
    await rattler.install(records, folder, execute_link_scripts=True, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(main(*map(Path, sys.argv[1:])))
    os._exit(0)  # Rattler's threads can crash an interpreter that shuts down in order.
