"""How far a run can be trusted, and which parameters match data."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _engine, _scenario
from ._fork import claim_driver
from ._scenario import Settings, Source, real_array

Data = str | os.PathLike[str] | Mapping[str, ArrayLike] | Mapping[float, ArrayLike]


def verify(scenario: Source, set: Settings | None = None, device: int | None = None) -> dict[str, Any]:
    """Repeats a run with shorter steps and on a finer grid. Returns the JSON of `spinodal verify` as a dict.

    Under "columns", each column of the history has its last "value", its "time_error" and its "grid_error".
    "advice" lists what to change. The arguments are those of a `Simulation`.
    """
    claim_driver()
    return dict(json.loads(_engine.verify(_scenario.read(scenario, set), device)))


def fit(
    scenario: Source,
    data: Data,
    vary: str | Sequence[str],
    set: Settings | None = None,
    columns: Sequence[str] = (),
    device: int | None = None,
) -> dict[str, Any]:
    """Finds the values of some keys with which a model matches data. Returns the JSON of `spinodal fit` as a dict.

    Under "parameters", each key has its "value" and its "error", which is None where the data cannot fix it.

    Args:
        data: A path as for `spinodal fit`, a dict of columns with one named "time", or a dict of pictures by their
            times.
        vary: The parameters, tables or coefficients to find.
        columns: Those of a table to match. By default they are the energy and the measures.
    """
    claim_driver()
    keys = [vary] if isinstance(vary, str) else list(vary)
    with tempfile.TemporaryDirectory() as folder:
        path = _written(data, Path(folder)) if isinstance(data, Mapping) else data
        return dict(json.loads(_engine.fit(_scenario.read(scenario, set), path, keys, list(columns), device)))


def _written(data: Mapping[Any, ArrayLike], folder: Path) -> Path:
    arrays = {name: real_array(values, f"data[{name!r}]") for name, values in data.items()}
    if all(isinstance(name, str) for name in arrays):
        if len({values.shape for values in arrays.values()}) != 1:
            raise _engine.InputError("data needs columns of one length.")
        rows = np.column_stack(list(arrays.values()))
        np.savetxt(folder / "data.csv", rows, delimiter=",", header=",".join(arrays), comments="", encoding="utf-8")
        return folder / "data.csv"
    for number, picture in enumerate(arrays.values()):
        np.save(folder / f"{number}.npy", picture)
    lines = [f"{float(time)!r},{number}.npy\n" for number, time in enumerate(arrays)]
    (folder / "index.csv").write_text("time,file\n" + "".join(lines))
    return folder
