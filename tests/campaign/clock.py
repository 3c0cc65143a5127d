"""The campaign's time, shared by all its processes. It runs fast, so that waits between attempts pass quickly."""

import multiprocessing
import time
from datetime import UTC, datetime, timedelta

START = datetime(2027, 1, 12, 10, 0, tzinfo=UTC)


class Clocks:
    """The platforms keep the true time. The clock of Troth's machines may be wrong."""

    def __init__(self, speed):
        self.speed = speed
        self._began = time.monotonic()
        self._leap, self._error = multiprocessing.RawValue("d"), multiprocessing.RawValue("d")

    def now(self):
        return START + timedelta(seconds=(time.monotonic() - self._began) * self.speed + self._leap.value)

    def machine(self):
        return self.now() + timedelta(seconds=self._error.value)

    def leap(self, delta):
        """Time passes at a stroke, as it does for a machine that sleeps."""
        self._leap.value += delta.total_seconds()

    def set_error(self, delta):
        self._error.value = delta.total_seconds()
