"""The report of running steps on standard error: live on a terminal, and as lines in a log."""

import sys
import threading
import time
from typing import TYPE_CHECKING, NamedTuple, Self

from flows.progress import ACTIVITIES, ON_END, Activity

if TYPE_CHECKING:
    from rich.live import Live

TICK_SECONDS = 1.0
#: In a log, the least and the most time between two lines of one step.
QUIET_SECONDS, LONGEST_SILENCE = 10.0, 120.0


class Line(NamedTuple):
    text: str
    age: float


class Heartbeat:
    """Watches this process's steps from a thread of its own."""

    def __init__(self) -> None:
        self._logged: dict[Activity, Line] = {}
        self._live: Live | None = None
        self._lock = threading.Lock()
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        ON_END.append(self._clear_if_idle)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._over.set()
        self._thread.join()
        ON_END.remove(self._clear_if_idle)
        self._clear_if_idle()

    def due(self, now: float) -> list[str]:
        """The lines for a log: one for each new phase, and others as a step's age doubles."""
        lines, logged = [], {}
        for activity in ACTIVITIES.copy():
            line = Line(str(activity), now - activity.started)
            last = self._logged.get(activity, Line("", 0))
            pause = min(last.age, LONGEST_SILENCE) if line.text == last.text else 0
            if line.age - last.age >= max(pause, QUIET_SECONDS):
                lines.append(f"{line.text} ({_clock(line.age)} so far)")
                last = line
            logged[activity] = last
        self._logged = logged
        return lines

    def _beat(self) -> None:
        on_terminal = sys.stderr.isatty()
        while not self._over.wait(TICK_SECONDS):
            try:
                if on_terminal:
                    self._draw(time.monotonic())
                elif lines := self.due(time.monotonic()):
                    print("".join(f"{line}\n" for line in lines), end="", file=sys.stderr)
            except OSError:  # nobody reads any more, which must not end the work
                return

    def _draw(self, now: float) -> None:
        if not ACTIVITIES:
            return
        from rich.console import Console  # slow to load, so it waits for a slow step
        from rich.live import Live

        with self._lock:
            lines = [f"{_clock(now - each.started):>7}  {each}" for each in ACTIVITIES.copy()]
            if lines and not self._live:
                console = Console(stderr=True, highlight=False, markup=False, emoji=False)
                self._live = Live(
                    console=console, auto_refresh=False, transient=True, redirect_stdout=False
                )
                self._live.start()
            if self._live:
                self._live.update("\n".join(lines), refresh=True)

    def _clear_if_idle(self) -> None:
        """Takes the display away at once, before the command prints its results."""
        with self._lock:
            if self._live and not ACTIVITIES:
                self._live.stop()
                self._live = None


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"
