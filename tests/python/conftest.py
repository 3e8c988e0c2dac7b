import subprocess
from pathlib import Path

import pytest

import spinodal

WELL = {
    "grid": {"size": [64, 32], "length": [64, 48], "origin": [10, -5]},
    "units": {"length": "nm", "time": "s"},
    "parameters": {"quench": {"value": 1, "min": 0, "max": 2}},
    "model": {"free_energy": "(c^2 - quench)^2 / 4"},
    "fields": {"c": {"kappa": 4, "initial": "0.1 * noise()"}},
}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def well():
    """Starts the double well, with overrides."""
    return lambda settings=None: spinodal.Simulation(WELL, set=settings)


@pytest.fixture
def command():
    """Runs the program that was built beside the module."""
    program = Path(spinodal._engine.__file__).parents[2] / "spinodal"

    def run(*arguments, status=0, **settings):
        overrides = [f"--set={key.replace('__', '.')}={value}" for key, value in settings.items()]
        done = subprocess.run([program, *arguments, *overrides], capture_output=True, text=True, timeout=200)
        assert done.returncode == status, done.stderr
        return done

    return run
