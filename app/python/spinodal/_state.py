"""The fields at one time, on the host."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import tomlkit
from numpy.typing import NDArray

from ._engine import InputError, Scenario, grain_table

if TYPE_CHECKING:
    import xarray
    from matplotlib.axes import Axes

Array = NDArray[np.floating[Any]]


class UnknownName(InputError, KeyError):
    """A mapping's users expect the one, and ours the other."""

    def __init__(self, kind: str, name: object, known: list[str]) -> None:
        super().__init__(f"There is no {kind} {name!r}. Choose from: {', '.join(known) or 'none'}")

    def __str__(self) -> str:
        return str(self.args[0])

    def __reduce__(self) -> tuple[type[InputError], tuple[str]]:
        return InputError, (str(self),)


def coordinates_of(scenario: Scenario) -> dict[str, NDArray[np.float64]]:
    return {"xyz"[axis]: scenario.coordinates(axis) for axis in range(len(scenario.size))}


@dataclass(frozen=True, eq=False, repr=False)
class State:
    """A copy of a simulation's fields at one time. Later steps leave it as it is, and it can be pickled."""

    time: float
    """The simulated time."""
    step: int
    """The number of steps that led here."""
    fields: dict[str, Array]
    """Each field, and then each of `output.fields`, indexed [z][y][x]. NaN lies outside a mask."""
    coordinates: dict[str, NDArray[np.float64]]
    """The places of the points along "x", and along "y" and "z" where the grid has them."""
    units: dict[str, str]
    """The scenario's labels for "length", "time" and "energy", as far as it has any."""
    _scenario: str = field(default="")
    _shown: str = field(default="")
    _colours: list[int] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<spinodal.State of {', '.join(self.fields)} at t = {self.time:g}>"

    def grains(self, labels: str) -> dict[int, tuple[int, set[int]]]:
        """The count of cells and the neighbours of each grain, by its number in an array such as "g.label".

        Grains are neighbours where two of their cells share a face.
        """
        boundary = tomlkit.parse(self._scenario).unwrap()["grid"]["boundary"]
        choices = [boundary] * len(self.coordinates) if isinstance(boundary, str) else boundary
        values = np.ascontiguousarray(self.fields[labels], np.float64)
        return grain_table(values, [choice != "periodic" for choice in choices])

    def to_xarray(self) -> "xarray.Dataset":
        """The fields with their coordinates, time and units, and the scenario as the attribute "scenario".

        `xarray.concat(datasets, "time")` joins those of several states.
        """
        import xarray

        def units(kind: str) -> dict[str, str]:
            return {"units": self.units[kind]} if kind in self.units else {}

        axes = list(reversed(self.coordinates))
        places: dict[str, Any] = {axis: (axis, values, units("length")) for axis, values in self.coordinates.items()}
        return xarray.Dataset(
            {name: (axes, values) for name, values in self.fields.items()},
            {**places, "time": ((), self.time, units("time"))},
            {"scenario": self._scenario},
        )

    def plot(self, field: str | None = None, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draws a field with Matplotlib: a curve in 1D, a picture in 2D, and the middle plane in 3D.

        The default is the field of `view.field`, on new axes. `style` goes to Matplotlib's `plot` or `imshow`.
        """
        from ._drawing import draw_field

        name = self._shown if field is None else field
        if name not in self.fields:
            raise UnknownName("field", name, list(self.fields))
        return draw_field(self, name, ax, style)

    def _repr_png_(self) -> bytes:
        from ._drawing import portrait

        return portrait(self, {})
