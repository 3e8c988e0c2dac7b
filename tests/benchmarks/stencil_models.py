"""Local models as a user would write them by hand, in the part of C that CUDA shares.

Each has two levels. `middle` sets the values m[k] from the fields U(f, dx, dy), and `rates` sets r[f] from those and
from M(k, dx, dy). Neither reads further than `reach` cells. IN(dx, dy) is 1 inside a mask.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class LocalModel:
    preset: str
    reach: int
    middles: int
    middle: str
    rates: str
    radius: float  # The spectral radius of its Jacobian.
    figure: Callable[[Any], float]  # Of the last fields, to compare the answers.
    legs: list[tuple[float, float]]  # For Chebyshev's steps: up to what time, and how long they are.
    has_walls: bool = False


def bulk_energy(fields: Any) -> float:
    return float(np.nanmean((fields[0].astype(float) ** 2 - 1) ** 2 / 4))


def around(term: str) -> str:
    return " + ".join(term.replace("#", side) for side in ("1, 0", "-1, 0", "0, 1", "0, -1"))


POROUS = LocalModel(
    "porous",
    reach=1,
    middles=1,
    middle=f"T c = U(0, 0, 0); m[0] = c * (c * c - 1) - ({around('IN(#) * (U(0, #) - c)')});",
    rates=f"r[0] = IN(0, 0) * ({around('IN(#) * (M(0, #) - M(0, 0, 0))')});",
    radius=82,
    figure=bulk_energy,
    legs=[(100, 0.25), (1000, 2)],
)

SURFACE_DIFFUSION = LocalModel(
    "surface-diffusion",
    reach=1,
    middles=1,
    middle=f"T c = U(0, 0, 0); m[0] = c * (c * c + 3) - ({around('U(0, #)')});",
    rates="T c = U(0, 0, 0); r[0] = "
    + around("MAX((T)0, 1 - (c + U(0, #)) * (c + U(0, #)) / 4) * (M(0, #) - M(0, 0, 0))")
    + ";",
    radius=70,
    figure=bulk_energy,
    legs=[(100, 0.25), (1000, 2)],
)


def slope(array: str, x: int, y: int) -> str:
    """Of sixth order, at a spacing of 0.8."""
    weights = {1: 3 / 4, 2: -3 / 20, 3: 1 / 60}
    return " + ".join(
        f"(T){w / 0.8} * ({array}, {j * x}, {j * y}) - {array}, {-j * x}, {-j * y}))" for j, w in weights.items()
    )


def laplacian(field: int) -> str:
    weights = {1: 3 / 2, 2: -3 / 20, 3: 1 / 90}
    rings = (
        f"(T){w / 0.64} * (U({field}, {j}, 0) + U({field}, -{j}, 0) + U({field}, 0, {j}) + U({field}, 0, -{j}))"
        for j, w in weights.items()
    )
    return f"{' + '.join(rings)} - (T){49 / 9 / 0.64} * U({field}, 0, 0)"


# The middle level has the flux less that of a plain Laplacian, and the mobility.
DENDRITE = LocalModel(
    "pfhub-3",
    reach=3,
    middles=3,
    middle=f"""T gx = {slope("U(0", 1, 0)}, gy = {slope("U(0", 0, 1)}, square = gx * gx + gy * gy;
        T scale = 1 / (square + (T)1e-8), sine = gx * gy * scale, width = (T)1.05 - (T)0.4 * sine * sine;
        T torque = (T)-0.8 * width * square * scale * sine;
        m[2] = width * width;
        m[0] = (m[2] - 1) * gx + torque * (gy - 2 * sine * gx);
        m[1] = (m[2] - 1) * gy + torque * (gx - 2 * sine * gy);""",
    rates=f"""T phi = U(0, 0, 0), liquid = 1 - phi * phi;
        r[0] = ({laplacian(0)} + {slope("M(0", 1, 0)} + {slope("M(1", 0, 1)}
                + liquid * (phi - (T){10 / 0.6267} * U(1, 0, 0) * liquid)) / M(2, 0, 0);
        r[1] = 10 * ({laplacian(1)}) + r[0] / 2;""",
    radius=200,
    figure=lambda fields: float(np.mean(1 + fields[0]) / 2),
    legs=[(1500, 0.25)],
    has_walls=True,
)

POLYCRYSTAL = LocalModel(
    "polycrystal",
    reach=1,
    middles=0,
    middle="",
    rates=f"""T all = 0;
        for (int f = 0; f < FIELDS; ++f) all += U(f, 0, 0) * U(f, 0, 0);
        for (int f = 0; f < FIELDS; ++f)
            r[f] = U(f, 0, 0) * (2 * U(f, 0, 0) * U(f, 0, 0) - 3 * all - 7) + 2 * ({around("U(f, #)")});""",
    radius=19,
    figure=lambda fields: float(1 - np.mean(np.sum(fields.astype(float) ** 2, axis=0))),
    legs=[(1000, 1)],
)
