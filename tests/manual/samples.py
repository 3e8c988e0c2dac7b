"""Synthetic stand-ins for the files that the manual asks its reader to bring."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import tifffile


def micrograph(path: Path) -> None:
    """Light particles on a noisy ground, above a data bar. A pixel is 0.5 µm."""
    random = np.random.default_rng(1)
    y, x = np.mgrid[:560, :768]
    grey = np.full(x.shape, 70.0)
    for row in range(40, 512, 86):
        for column in range(42, 768, 86):
            across, down = random.uniform(-14, 14, 2)
            grey[np.hypot(x - column - across, y - row - down) < random.uniform(12, 28)] = 180
    grey += random.normal(0, 20, grey.shape)
    grey[512:] = 0
    pixels = grey.clip(0, 255).astype(np.uint8)
    tifffile.imwrite(path, pixels, imagej=True, resolution=(2, 2), metadata={"unit": "um"})


def rock(path: Path) -> None:
    np.random.default_rng(1).integers(1, 4, (16, 20, 24), np.uint8).tofile(path)


def channels(path: Path) -> None:
    pixels = np.random.default_rng(1).integers(0, 255, (2, 64, 64), np.uint8)
    tifffile.imwrite(path, pixels, imagej=True, metadata={"axes": "CYX"})


def scattering(path: Path) -> None:
    """Furukawa's scaling function."""
    q = np.linspace(0.05, 1, 40)
    intensity = 900 * (q / 0.4) ** 2 / (2 + (q / 0.4) ** 6)
    np.savetxt(path, np.column_stack([q, intensity, 0.05 * intensity]), header="q I sigma")


def energies(path: Path) -> None:
    time = np.geomspace(20, 200, 10)
    np.savetxt(path, np.column_stack([time, 2e5 * time**-0.33]), delimiter=",", header="time,F", comments="")


SAMPLES: dict[str, Callable[[Path], None]] = {
    "micrograph.tif": micrograph,
    "rock.raw": rock,
    "cells.tif": channels,
    "saxs.dat": scattering,
    "theirs.csv": energies,
}
