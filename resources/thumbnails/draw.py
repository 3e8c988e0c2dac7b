"""Runs each preset for a while, and saves its picture for the gallery.

python3 resources/thumbnails/draw.py build/spinodal [PRESET…]
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageOps

HERE = Path(__file__).parent
SIDE = 240
# Where t = 300 would show little.
TIMES = {
    "active-droplets": 1500,
    "allen-cahn": 40,
    "block-copolymer-3d": 1000,
    "battery": 30,
    "church-1": 20,
    "church-2": 0.01,
    "church-4": 0.1,
    "condensate": 300,
    "cooling": 1500,
    "dendrite": 450,
    "dendrite-3d": 100,
    "double-layer": 1,
    "drop-in-pore": 5000,
    "droplets": 2000,
    "droplets-3d": 500,
    "elastic": 2000,
    "flooded-rock": 1500,
    "flory-huggins-ternary": 3000,
    "fractional": 0.1,
    "fracture": 60,
    "grain-growth": 100,
    "grain-growth-3d": 10,
    "gray-scott": 5000,
    "karma-alloy": 1000,
    "kim-kim-suzuki": 100,
    "kuramoto-sivashinsky": 100,
    "lifepo4": 4000,
    "pfhub-1d": 60,
    "pfhub-2a": 100,
    "pfhub-2b": 100,
    "pfhub-2c": 100,
    "pfhub-4a": 3000,
    "pfhub-4c": 1000,
    "pfhub-4e": 1000,
    "pfhub-4g": 300,
    "pfhub-5a": 0,
    "pfhub-5b": 0,
    "pfhub-6b": 20,
    "pfhub-7": 4,
    "pfhub-8a": 200,
    "pfhub-8b": 40,
    "polycrystal": 30,
    "rafting": 600,
    "rayleigh-taylor": 450,
    "read-shockley": 15,
    "rising-bubble": 2,
    "sessile-drop": 50000,
    "shrinking-circle": 50,
    "spinodal": 100,
    "spinodal-3d": 500,
    "surface-directed": 60,
    "ternary": 1500,
    "thermal-nucleation": 1500,
    "thread": 400,
}


# Where the preset's own box would be mostly empty.
SETTINGS = {"pfhub-3": ["grid.size=[160,160]", "grid.length=[128,128]"]} | {
    f"pfhub-4{kind}": ["grid.size=[100,100]", "grid.length=[80,80]", "grid.origin=[-40,-40]"] for kind in "aceg"
}


def draw(program: str, name: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        settings = [f"--set={each}" for each in (f"time.end={TIMES.get(name, 300)}", *SETTINGS.get(name, []))]
        subprocess.run([program, "run", name, *settings, "--out", out], check=True, stderr=subprocess.DEVNULL)
        bare = ["--bare", "--no-scale-bar", f"--width={2 * SIDE}"]
        subprocess.run([program, "export", out, *bare, "--out", f"{out}/figure.png"], check=True)
        picture = Image.open(f"{out}/figure.png").convert("RGBA")
    if name.endswith(("-3d", "-1d")) and name != "spinodal-1d":
        picture = picture.crop(ImageOps.invert(picture.convert("RGB")).getbbox())
    picture = ImageOps.pad(picture, (SIDE, SIDE), Image.Resampling.LANCZOS)
    picture.quantize(128).save(HERE / f"{name}.png", optimize=True)


def main() -> None:
    names = sys.argv[2:] or [path.stem for path in (HERE.parent / "presets").glob("*.toml")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda name: draw(sys.argv[1], name), names))


if __name__ == "__main__":
    main()
