"""A run that Python steers."""

import math
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import tomlkit
from numpy.typing import ArrayLike, NDArray

from . import _engine, _scenario
from ._engine import InputError, never_free
from ._fork import claim_driver, is_forked
from ._progress import ProgressBar
from ._scenario import Settings, Source
from ._state import Array, State, UnknownName, coordinates_of

if TYPE_CHECKING:
    import xarray
    from matplotlib.axes import Axes


class SimulationWarning(UserWarning):
    """A sign of trouble that does not stop a run, such as a grid that is too coarse for its interfaces."""


class Simulation:
    """One run, on the best GPU or else the CPU. It can be pickled or copied, with its history.

    >>> sim = Simulation("pfhub-1a", set={"grid.size": [128, 128]})
    >>> sim.parameters["kappa"] = 3
    >>> sim.run(until=100).time
    100.0

    Args:
        scenario: The name of a preset, the path of a scenario or a checkpoint, or a dict shaped like the TOML.
        set: Keys to override, by their dotted names. None unsets one. Here and in a dict, a field's `initial`,
            `grid.mask` and a map may be arrays.
        device: A place in `spinodal.devices()`.

    Raises:
        InputError: The scenario is at fault.
        RuntimeError: There is no OpenCL device.
    """

    def __init__(self, scenario: Source = "spinodal", set: Settings | None = None, device: int | None = None) -> None:
        claim_driver()
        self._mutex = threading.RLock()  # The engine works without the GIL.
        self._is_running = False
        self._device = device
        self._inputs: list[Path] = []  # The files that it has read, which save() and export() spare.
        if not isinstance(scenario, Mapping) and _engine.is_checkpoint(scenario):
            self._held: _engine.Run | bytes = _engine.Run.load(scenario, device)
            self.set(set or {})
        else:
            self._held = self._start(_scenario.read(scenario, set))
            self._inputs += self._present().files()
            if not isinstance(scenario, Mapping) and not _engine.is_preset(scenario):
                self._inputs.append(Path(scenario).resolve())
        self._warn()

    def _start(self, scenario: _engine.Scenario) -> _engine.Run:
        return _engine.Run.start(scenario, self._device)

    @property
    def time(self) -> float:
        """The simulated time."""
        with self._lock:
            return self._run.time()

    @property
    def step(self) -> int:
        """The number of steps so far."""
        with self._lock:
            return self._run.step()

    @property
    def device(self) -> str:
        """The name of the device."""
        with self._lock:
            return self._run.device()

    @property
    def fields(self) -> "Fields":
        """The fields by name. Reading one gives a copy, indexed [z][y][x], and assigning an array sets it."""
        return Fields(self)

    @property
    def parameters(self) -> "Parameters":
        """The parameters by name. A new value, or a formula of `t`, holds from the next step."""
        return Parameters(self)

    @property
    def coordinates(self) -> dict[str, NDArray[np.float64]]:
        """The places of the points along "x", and along "y" and "z" where the grid has them."""
        return coordinates_of(self._present())

    @property
    def history(self) -> dict[str, NDArray[np.float64]]:
        """The columns of `energy.csv` so far, such as "time" and "free_energy". A missing value is NaN."""
        with self._lock:
            return self._run.history()

    @property
    def scenario(self) -> dict[str, Any]:
        """A copy of the present scenario, shaped like the TOML."""
        return tomlkit.parse(self._present().text()).unwrap()

    def run(self, until: float | str | None = None, progress: bool = True) -> "Simulation":
        """Steps on, and lands exactly on that time: by default `time.end`. Returns the simulation.

        A formula such as "maximum(c) - 0.9" stands for the time when it rises above 0. `time.stop` ends any run.

        Other threads go on meanwhile, and may read the fields. Ctrl-C leaves the simulation on a good state, from which
        it can run on. After a second, a bar shows the progress unless that is False.

        Raises:
            BlowUp: A step blew up. The simulation is on its last good state.
        """
        stop = self._present().stop or None
        if isinstance(until, str):
            self.set({"time.stop": until})
            try:
                return self._run_showing(math.inf, progress)
            finally:
                self.set({"time.stop": stop})
        end = self._present().end if until is None else float(until)
        if end is None and stop is None:
            raise InputError("time.end is missing. Give it in [time], or call run(until=100).")
        return self._run_showing(math.inf if end is None else end, progress)

    def _run_showing(self, end: float, progress: bool) -> "Simulation":
        with closing(ProgressBar(progress)) as bar:
            self._run_to(end, lambda share: bar.show(share, self.time))
        return self

    def states(self, times: Iterable[float], progress: bool = True) -> Iterator[State]:
        """Runs to each of those times in turn, and yields the state there. The loop may change the simulation.

        >>> [state.time for state in Simulation("spinodal").states([1, 10])]
        [1.0, 10.0]
        """
        count = len(times) if isinstance(times, Sized) else 0
        with closing(ProgressBar(progress and count > 0)) as bar:

            def show(done: int, share: float) -> None:
                bar.show((done + share) / max(count, 1), self.time)

            for done, end in enumerate(times):
                self._run_to(float(end), partial(show, done))
                yield self.state()

    def state(self) -> State:
        """A copy of the present fields, and of `output.fields`."""
        with self._lock:
            scenario = self._present()
            arrays = dict(self.fields)
            outputs = self._run.outputs().reshape(-1, *reversed(scenario.size))
            arrays.update(zip(scenario.array_names()[len(arrays) :], outputs, strict=True))
            shown = scenario.field_names()[scenario.shown_index()]
            units = dict(scenario.units())
            return State(
                self.time, self.step, arrays, self.coordinates, units, scenario.text(), shown, scenario.colours()
            )

    def structure_factor(self, field: str | None = None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The wavenumbers k of the shells, and the mean S(k) in each. The default is the field of `view.field`."""
        with self._lock:
            return self._run.structure(self._present().shown_index() if field is None else self._place_of(field))

    def set(self, settings: Settings) -> None:
        """Changes keys of the scenario, as in `set({"model.free_energy": "c^4 - c^2"})`, and carries the fields on.

        A new formula builds kernels, and a new grid resamples the fields. A new `initial` or seed waits for `reset()`.
        """
        with self._changing():
            self._run.change(_scenario.overridden(self._present(), settings))
            self._inputs += [file for file in self._present().files() if file not in self._inputs]
        self._warn()

    def reset(self) -> None:
        """Goes back to t = 0, with the present scenario and an empty history."""
        with self._changing():
            self._run.reset()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a checkpoint, which `spinodal.load`, the commands and the window all open.

        It may renew the checkpoint that the simulation was loaded from, but no other input and no file of a run.
        """
        with self._lock:
            _engine.require_writable(path, self._inputs)
            self._run.save(path)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Writes the present fields as the name's ending says: .vti, .tif, .stl or .npy. It spares what `save` does."""
        with self._lock:
            _engine.require_writable(path, self._inputs)
            self._run.export(path)

    def to_xarray(self) -> "xarray.Dataset":
        """The present fields with their coordinates, time and units. See `State.to_xarray`."""
        return self.state().to_xarray()

    def plot(self, field: str | None = None, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draws a field with Matplotlib. See `State.plot`."""
        return self.state().plot(field, ax, **style)

    def __repr__(self) -> str:
        scenario = self._present()
        size = " × ".join(map(str, scenario.size))
        return f"<spinodal.Simulation of {', '.join(scenario.field_names())} on {size} at t = {self.time:g}>"

    def _repr_png_(self) -> bytes:
        from ._drawing import portrait

        return portrait(self.state(), self.history)

    def __getstate__(self) -> dict[str, Any]:
        """The run goes into a pickle as its checkpoint."""
        with self._lock, TemporaryDirectory() as folder:
            held = self._held
            if isinstance(held, _engine.Run):
                held.save(file := Path(folder, "run.h5"))
                held = file.read_bytes()
            return vars(self) | {"_held": held, "_mutex": None, "_is_running": False, "_inputs": [*self._inputs]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The device is left alone until the first use, since a pool loses a task that fails to unpickle, and hangs."""
        vars(self).update(state, _mutex=threading.RLock())

    def __del__(self, is_forked: Callable[[], bool] = is_forked, keep: Callable[[object], None] = never_free) -> None:
        """Freeing the device's memory calls the driver too. The defaults outlast the module's names at exit."""
        if is_forked():
            keep(vars(self).get("_held", self.__class__))

    @property
    def _lock(self) -> AbstractContextManager[bool]:
        claim_driver()
        return self._mutex

    @property
    def _run(self) -> _engine.Run:
        """The caller holds the lock."""
        if isinstance(self._held, bytes):
            with TemporaryDirectory() as folder:
                (file := Path(folder, "run.h5")).write_bytes(self._held)
                self._held = _engine.Run.load(file, self._device)
        return self._held

    def _present(self) -> _engine.Scenario:
        with self._lock:
            return self._run.scenario()

    def _place_of(self, field: str) -> int:
        names = self._present().field_names()
        if field not in names:
            raise UnknownName("field", field, names)
        return names.index(field)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            if self._is_running:
                raise RuntimeError("Another thread is running this simulation, so it can only be read.")
            yield

    def _run_to(self, end: float, show: Callable[[float], None]) -> None:
        """Shows the share that is done several times a second. Python sees Ctrl-C in between."""
        with self._changing():
            self._run.aim(end)
            self._is_running = True
        try:
            share = 0.0
            while share < 1:
                with self._lock:
                    share = self._run.advance()
                self._warn()
                show(share)
        finally:
            with self._lock:
                self._is_running = False
                self._run.record()

    def _warn(self) -> None:
        with self._lock:
            messages = self._run.take_messages()
        for message in messages:
            warnings.warn(message, SimulationWarning, stacklevel=3)


class Fields(Mapping[str, Array]):
    """The fields of a simulation. See `Simulation.fields`."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def __getitem__(self, name: str) -> Array:
        simulation = self._simulation
        with simulation._lock:
            return simulation._run.field(simulation._place_of(name)).reshape(simulation._present().size[::-1])

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        simulation = self._simulation
        with simulation._changing():
            place, shape = simulation._place_of(name), tuple(simulation._present().size[::-1])
            array = _scenario.real_array(values, name)
            if array.shape not in (shape, ()):
                raise InputError(f"{name} has the shape {shape}, not {array.shape}. An array is indexed [z][y][x].")
            simulation._run.set_field(place, np.ascontiguousarray(np.broadcast_to(array, shape)))

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self._simulation._present().field_names())

    def __len__(self) -> int:
        return len(self._simulation._present().field_names())

    def __repr__(self) -> str:
        return f"<fields {', '.join(self)}>"


class Parameters(Mapping[str, float | str]):
    """The parameters of a simulation. See `Simulation.parameters`."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def __getitem__(self, name: str) -> Any:
        values = self._simulation._present().parameters()
        if name not in values:
            raise UnknownName("parameter", name, list(values))
        return values[name]

    def __setitem__(self, name: str, value: float | str) -> None:
        self.update({name: value})

    def update(self, values: Mapping[str, float | str] | None = None, **more: float | str) -> None:
        """Changes several at once."""
        self._simulation.set({f"parameters.{name}": value for name, value in {**(values or {}), **more}.items()})

    def __iter__(self) -> Iterator[str]:
        return iter(self._simulation._present().parameters())

    def __len__(self) -> int:
        return len(self._simulation._present().parameters())

    def __repr__(self) -> str:
        return repr(dict(self))


def load(path: str | os.PathLike[str], set: Settings | None = None, device: int | None = None) -> Simulation:
    """Carries on from a checkpoint or the folder of a run, with its history. The rest is as for `Simulation`."""
    if not _engine.is_checkpoint(os.path.abspath(path)):
        raise InputError(f"{path} is neither a checkpoint nor the folder of a run.")
    return Simulation(os.path.abspath(path), set, device)
