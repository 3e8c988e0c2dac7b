"""Many runs of one model."""

import itertools
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
import tomlkit
from numpy.typing import NDArray

from . import _engine, _scenario
from ._engine import BlowUp, InputError
from ._fork import claim_driver
from ._scenario import Settings, Source
from ._simulation import Simulation
from ._state import Array

if TYPE_CHECKING:
    import xarray


class _Member(Simulation):
    """One that shares its launches with the rest of its ensemble. A copy of it runs alone."""

    def __init__(self, company: _engine.SideBySide, scenario: Source, set: Settings, device: int | None) -> None:
        self._company = company
        super().__init__(scenario, set, device)
        del self._company

    def _start(self, scenario: _engine.Scenario) -> _engine.Run:
        return self._company.start(scenario)


class Ensemble(Sequence[Simulation]):
    """Runs that differ in parameters, seeds or starts. Each gives what it gives alone, and fails alone.

    >>> runs = Ensemble("spinodal", vary={"parameters.mean": [0, 0.4]}, seeds=3, set={"grid.size": [32, 32]})
    >>> runs.run(until=1).fields["c"].shape
    (6, 32, 32)

    Args:
        vary: The values of some keys, of which it takes every combination. Or a list with the settings of each run.
        seeds: How many runs each of those has, with seeds from `time.seed` on. Or the seeds themselves.

    The other arguments are those of a `Simulation`.

    Attributes:
        settings: What sets each run apart.
        errors: Why a run has blown up, by its number. Such a run stays on its last good state.
    """

    def __init__(
        self,
        scenario: Source = "spinodal",
        vary: Mapping[str, Iterable[Any]] | Iterable[Settings] | None = None,
        seeds: int | Iterable[int] = 1,
        set: Settings | None = None,
        device: int | None = None,
    ) -> None:
        claim_driver()
        if vary is None or isinstance(vary, Mapping):
            lists = dict(vary or {})
            vary = [dict(zip(lists, values, strict=True)) for values in itertools.product(*lists.values())]
        common = _scenario.read(scenario, set)
        seed = tomlkit.parse(common.text()).unwrap()["time"]["seed"]
        chosen = range(seed, seed + seeds) if isinstance(seeds, int) else list(seeds)
        self.settings = [{"time.seed": each, **point} for point in vary for each in chosen]
        if not self.settings:
            raise InputError("An ensemble needs at least one run.")
        self.errors: dict[int, BlowUp] = {}
        company = _engine.SideBySide.plan(common, len(self.settings), device)
        self._threads = company.threads
        with ThreadPoolExecutor(self._threads) as pool:
            all_settings = [{**(set or {}), **own} for own in self.settings]
            self._runs = list(pool.map(lambda own: _Member(company, scenario, own, device), all_settings))

    def run(self, until: float | str | None = None) -> "Ensemble":
        """Runs each as `Simulation.run` does, and returns the ensemble. Ctrl-C lets those under way finish."""
        is_stopped = threading.Event()

        def run_one(number: int) -> None:
            try:
                if not is_stopped.is_set() and number not in self.errors:
                    self._runs[number].run(until, progress=False)
            except BlowUp as error:
                self.errors[number] = error

        with ThreadPoolExecutor(self._threads) as pool:
            try:
                list(pool.map(run_one, range(len(self))))
            finally:
                is_stopped.set()
        return self

    @property
    def time(self) -> NDArray[np.float64]:
        """The time of each run."""
        return np.array([run.time for run in self._runs])

    @property
    def fields(self) -> dict[str, Array]:
        """The fields by name, each with the run as its first axis."""
        return {name: np.stack([run.fields[name] for run in self._runs]) for name in self._runs[0].fields}

    @property
    def history(self) -> dict[str, NDArray[np.float64]]:
        """The columns of `energy.csv`, each with the run as its first axis. A run with fewer rows ends in NaN."""
        tables = [run.history for run in self._runs]
        rows = max(len(table["time"]) for table in tables)
        return {
            name: np.stack([np.append(table[name], np.full(rows - len(table[name]), np.nan)) for table in tables])
            for name in tables[0]
        }

    def to_xarray(self) -> "xarray.Dataset":
        """The fields along the dimension "run", which has the numbers among the settings as its coordinates."""
        import xarray

        sets = [run.to_xarray() for run in self._runs]
        joined = xarray.concat(sets, "run", coords=["time"], compat="equals", combine_attrs="override")
        for key in self.settings[0]:
            values = [own.get(key) for own in self.settings]
            if all(np.isscalar(value) for value in values):
                joined.coords[key.removeprefix("parameters.").removeprefix("time.")] = ("run", values)
        return joined

    def __getitem__(self, number: Any) -> Any:
        return self._runs[number]

    def __iter__(self) -> Iterator[Simulation]:
        return iter(self._runs)

    def __len__(self) -> int:
        return len(self._runs)
