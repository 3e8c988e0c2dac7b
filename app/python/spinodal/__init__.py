"""Phase-field simulations on any GPU, or on the CPU.

>>> import spinodal
>>> sim = spinodal.Simulation("pfhub-1a", set={"grid.size": [128, 128]})
>>> sim.run(until=100).fields["c"].shape
(128, 128)
"""

import atexit

try:
    from . import _engine
except ImportError as error:
    if "libOpenCL" not in str(error):
        raise
    raise ImportError(
        "Spinodal needs OpenCL, which is not installed. Install a driver: pocl-opencl-icd runs on any CPU "
        "(sudo apt install pocl-opencl-icd); for a GPU, nvidia-opencl-icd, intel-opencl-icd, or ROCm for AMD."
    ) from error

from . import _fork
from ._analysis import analyze
from ._calphad import from_calphad
from ._engine import BlowUp, InputError
from ._ensemble import Ensemble
from ._simulation import Simulation, SimulationWarning, load
from ._state import State
from ._study import fit, verify

__all__ = [
    "BlowUp",
    "Ensemble",
    "InputError",
    "Simulation",
    "SimulationWarning",
    "State",
    "analyze",
    "devices",
    "fit",
    "from_calphad",
    "load",
    "presets",
    "verify",
]
__version__ = _engine.version


@atexit.register
def _await_builds() -> None:
    if not _fork.is_forked():
        _engine.await_builds()


def presets() -> list[str]:
    """The names of the built-in scenarios."""
    return _engine.presets()


def devices() -> list[str]:
    """The names of the OpenCL devices. The place of one in this list is its `device` number."""
    _fork.claim_driver()
    return _engine.devices()
