"""A progress bar, shown only on a terminal and only after `_DELAY_SECONDS`."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

_DELAY_SECONDS = 0.7
"""A shorter run does not import tqdm."""


class ProgressBar:
    def __init__(self, file_count: int) -> None:
        self._total = file_count
        self._finished_count = 0
        self._show_at = time.monotonic() + _DELAY_SECONDS if sys.stderr.isatty() else None
        self._bar: tqdm[NoReturn] | None = None

    def update_progress(self, partial_count: float) -> None:
        """`partial_count` is the work done on unfinished files, as a fractional number of files."""
        if self._show_at and time.monotonic() > self._show_at:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # The monitor thread would make forking workers unsafe.
            bar_format = "Checking {percentage:3.0f}% |{bar}| {elapsed}"
            self._bar = tqdm(
                total=self._total, bar_format=bar_format, leave=False, dynamic_ncols=True, miniters=0
            )
            self._show_at = None
        if self._bar is not None:
            self._bar.update(min(self._finished_count + partial_count, self._total) - self._bar.n)

    def advance(self) -> None:
        self._finished_count += 1
        self.update_progress(0)

    @contextmanager
    def suspend_display(self) -> Iterator[None]:
        """Hide the bar while other output is printed."""
        if self._bar is None:
            yield
        else:
            with self._bar.external_write_mode(sys.stderr):
                yield

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
