"""Passes the program's sources through the compilers of other systems, as far as their front ends.

    portable.py BUILD [WORD...]

MinGW-w64 stands for Windows, and Clang with libc++ for macOS. Nothing is linked, and the libraries' headers are those
of this system. With words, it takes only the compilers and sources whose names hold them all.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
TARGETS = ("spinodal_engine", "spinodal_with_qt", "spinodal_ui", "spinodal_commands", "spinodal")
PREPROCESS = ["--preprocessor-arg=-E", "--preprocessor-arg=-xc"]
CHECK = ["-fsyntax-only", "-Werror"]


def units(build: Path) -> list[list[str]]:
    """The flags of each translation unit, and last its source."""
    found = []
    for unit in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(unit["command"])
        is_ours = any(f"/{target}.dir/" in words[words.index("-o") + 1] for target in TARGETS)
        if is_ours and "_autogen/" not in unit["file"] and "/qrc_" not in unit["file"]:
            found.append([*words[1 : words.index("-o")], unit["file"]])
    return found


def library_headers(build: Path) -> list[str]:
    """Flags that find this system's headers, but for those of the C library and the kernel."""
    of_system = subprocess.check_output(["dpkg", "-L", "libc6-dev", "linux-libc-dev"], text=True).split()
    flags = []
    for parent in [Path("/usr/include"), *Path("/usr/include").glob("*-linux-gnu")]:
        folder = build / "portable" / parent.name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for entry in parent.iterdir():
            if str(entry) not in of_system:
                (folder / entry.name).symlink_to(entry)
        (folder / "features.h").touch()  # HDF5's headers for Linux ask for it.
        flags += ["-idirafter", str(folder)]
    return flags


def for_windows(build: Path) -> list[list[str]]:
    compiler = ["x86_64-w64-mingw32-g++-posix", "-DNOMINMAX", "-DWIN32_LEAN_AND_MEAN", *CHECK, *library_headers(build)]
    commands = []
    for *flags, source in units(build):
        flags = [flag.replace("SPINODAL_EGL=true", "SPINODAL_EGL=false") for flag in flags if flag != "-fPIC"]
        flags.append("-std=gnu++20")
        if "_system_posix_" in source:
            commands += [
                [*compiler, *flags, str(own)] for own in (SOURCE / "engine/support/system/windows").glob("*.cpp")
            ]
        elif "/egl/" not in source:
            commands.append([*compiler, *flags, source])
    manifest = SOURCE / "resources/install/spinodal.rc"
    return [
        *commands,
        ["x86_64-w64-mingw32-windres", f"--preprocessor={compiler[0]}", *PREPROCESS, "-o", os.devnull, str(manifest)],
    ]


def for_macos(build: Path) -> list[list[str]]:
    compiler = ["clang++-19", "-stdlib=libc++", "-fexperimental-library", "-Wno-unknown-warning-option", *CHECK]
    return [[*compiler, *unit] for unit in units(build)]


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(f"{command[0]} {command[-1]}\n{done.stderr}", file=sys.stderr, flush=True)
    return done.returncode == 0


def main(build: Path, words: list[str]) -> bool:
    commands = [
        command
        for command in for_windows(build) + for_macos(build)
        if all(word in command[0] + command[-1] for word in words)
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(passes, commands))
    print(f"{passed} of {len(commands)} translation units compile")
    return 0 < passed == len(commands)


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]), sys.argv[2:]) else 1)
