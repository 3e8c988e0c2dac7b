"""The bar of a long run."""

import time
from typing import Any


class ProgressBar:
    """It appears once a run has taken a second, so that short ones print nothing and import nothing."""

    def __init__(self, wanted: bool) -> None:
        self._due = time.monotonic() + 1 if wanted else float("inf")
        self._bar: Any = None

    def show(self, share: float, now: float) -> None:
        if self._bar is None and share < 1 and time.monotonic() >= self._due:
            from tqdm import tqdm

            self._bar = tqdm(total=1, initial=share, bar_format="{l_bar}{bar}| {elapsed}, about {remaining} left")
        if self._bar is not None:
            self._bar.set_description_str(f"t = {now:.6g}", refresh=False)
            self._bar.update(share - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
