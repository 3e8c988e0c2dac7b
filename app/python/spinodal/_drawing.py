"""Pictures of a state. Matplotlib is slow to import, so this module waits until one is wanted."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ._state import Array, State


def literal(text: str) -> str:
    return text.replace("$", r"\$")


def label(name: str, state: State, kind: str) -> str:
    return literal(f"{name} ({state.units[kind]})" if kind in state.units else name)


def edges(places: Array) -> tuple[float, float]:
    half = (places[1] - places[0]) / 2 if len(places) > 1 else 0.5
    return float(places[0] - half), float(places[-1] + half)


def draw_field(state: State, name: str, axes: Axes | None, style: dict[str, Any]) -> Axes:
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.figure(layout="constrained").add_subplot()
    values, places = state.fields[name], state.coordinates
    title = f"t = {state.time:g} {state.units.get('time', '')}".strip()
    if values.ndim == 3:
        title += f", z = {places['z'][len(values) // 2]:g}"
        values = values[len(values) // 2]
    if values.ndim == 1:
        axes.plot(places["x"], values, **style)
        axes.set_ylabel(literal(name))
    else:
        colours = ListedColormap([f"#{colour & 0xFFFFFF:06x}" for colour in state._colours])
        rows = edges(places["y"])[:: 1 if style.get("origin") == "lower" else -1]
        usual: dict[str, Any] = {"cmap": colours, "origin": "upper", "extent": (*edges(places["x"]), *rows)}
        picture = axes.imshow(values, **(usual | style))
        axes.figure.colorbar(picture, ax=axes, label=literal(name))
        axes.set_ylabel(label("y", state, "length"))
    axes.set_xlabel(label("x", state, "length"))
    axes.set_title(literal(title))
    return axes


def portrait(state: State, history: Mapping[str, Array]) -> bytes:
    """A PNG of the field, beside the energy if the history has a curve of it."""
    has_curve = np.isfinite(history.get("free_energy", [])).sum() > 1
    panels = 2 if has_curve else 1
    figure = Figure(figsize=(4.8 * panels, 3.8), layout="constrained")
    state.plot(ax=figure.add_subplot(1, panels, 1))
    if has_curve:
        axes = figure.add_subplot(1, 2, 2)
        axes.plot(history["time"], history["free_energy"])
        axes.set_xlabel(label("time t", state, "time"))
        axes.set_ylabel(label("free energy F", state, "energy"))
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=100)
    return file.getvalue()
