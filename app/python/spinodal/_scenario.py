"""Turns Python's values into the TOML that the engine reads."""

import io
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import tomlkit
from numpy.typing import ArrayLike, NDArray

from ._engine import InputError, Scenario

Settings = Mapping[str, Any]
Source = str | os.PathLike[str] | Settings


def real_array(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """The masked entries of a masked array become NaN."""
    try:
        array: Any = np.ma.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} needs an array of real numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} needs an array of real numbers, not of {array.dtype.name}.")
    return np.asarray(array.astype(np.float64, copy=False).filled(np.nan), np.float64, order="C")


class Encoder:
    """An array that stands for a field, a mask or a map becomes a file that the scenario carries with it."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def plain(self, value: Any, key: str) -> Any:
        if isinstance(value, Mapping):
            prefix = key + "." if key else ""
            return {str(name): self.plain(item, f"{prefix}{name}") for name, item in value.items() if item is not None}
        if np.ndim(value if hasattr(value, "shape") else 0) > 0 and re.fullmatch(
            r"fields\..+\.initial|grid\.mask|maps\..+", key
        ):
            file = io.BytesIO()
            np.save(file, real_array(value, key))
            self.files[key + ".npy"] = file.getvalue()
            return {"file": key + ".npy"}
        if hasattr(value, "shape"):
            return np.asarray(value).tolist()
        if isinstance(value, list | tuple | range):
            return [self.plain(item, key) for item in value]
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, str | int | float):
            return value
        raise InputError(f"{key}: expected a number, text, a list or a dict, but found {value!r}")

    def overrides(self, settings: Settings | None) -> list[str]:
        """As --set takes them. None unsets a key."""

        def text(value: Any, key: str) -> str:
            holder = tomlkit.array()  # Within one, a table is written on one line.
            holder.append(self.plain(value, key))
            return holder.as_string()[1:-1]

        return [f"{key}={'' if value is None else text(value, key)}" for key, value in (settings or {}).items()]


def read(source: Source, settings: Settings | None) -> Scenario:
    encoder = Encoder()
    overrides = encoder.overrides(settings)
    if not isinstance(source, Mapping):
        return Scenario.load(source, overrides, encoder.files)
    text = tomlkit.dumps(encoder.plain(source, ""))
    try:
        return Scenario.read(text, "the scenario", overrides, encoder.files)
    except InputError as error:  # Nobody has seen those lines.
        raise InputError(re.sub(r"^the scenario, line \d+", "the scenario", str(error))) from None


def overridden(scenario: Scenario, settings: Settings) -> Scenario:
    encoder = Encoder()
    return scenario.overridden(encoder.overrides(settings), encoder.files)
