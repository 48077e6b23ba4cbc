"""Waits for an execution, of any type, to reach a phase."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection
from enum import Enum
from time import monotonic, sleep
from typing import TypeVar

from ._errors import CheckFailed, SystemFailure

Execution = TypeVar("Execution")

_RULE = "wait"
# A phase's name is split into words, and the first row that has one of them gives its state, as in llmtest.
_STATES = (
    ("pending", "not non no never un retrying"),
    ("failed", "failed failure fail error errors errored cancelled canceled aborted terminated killed crashed"),
    ("failed", "expired timeout timedout timed rejected incomplete unsuccessful"),
    ("pending", "partial partially pending waiting awaiting running"),
    ("completed", "completed complete succeeded success successful done finished"),
)


def _state(name: str) -> str:
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return next((state for state, signs in _STATES if words.intersection(signs.split())), "pending")


def _name(phase: object) -> str:
    if isinstance(phase, Enum):
        return phase.value if isinstance(phase.value, str) else phase.name
    return str(phase)


class _Wait:
    def __init__(self, want: object, failed: Collection[object], interval: float, timeout: float) -> None:
        if not (interval > 0 and timeout > 0):
            raise ValueError(f"the interval is {interval!r} and the timeout {timeout!r}; both must be above zero")
        self._want, self._interval, self._timeout = want, interval, timeout
        self._failed = set(map(_name, [failed] if isinstance(failed, str) else failed))
        self._goal = f"waiting for phase {_name(want)!r}"
        self._since = monotonic()
        self._deadline = self._since + timeout
        self._last: str | None = None

    def reached(self, phase: object) -> bool:
        name = _name(phase)
        if phase == self._want or name == _name(self._want):
            return True
        if name != self._last:
            self._last, self._since = name, monotonic()
        ending = f"{self._goal}: the execution ended in phase {name!r}"
        if name in self._failed or _state(name) == "failed":
            raise SystemFailure(ending, "server", _RULE)
        if _state(name) == "completed":
            missed = CheckFailed(ending)
            missed.llm_e2e_rule = _RULE
            raise missed
        return False

    def left(self) -> float:
        return self._deadline - monotonic()

    def pause(self) -> float:
        if self.left() <= 0:
            raise self.timed_out()
        return max(0, min(self._interval, self.left()))

    def timed_out(self) -> SystemFailure:
        where = "no poll was answered"
        if self._last is not None:
            where = f"stuck in phase {self._last!r} for {monotonic() - self._since:.1f} s"
        return SystemFailure(f"{self._goal}: gave up after {self._timeout:g} s, {where}", "timeout", _RULE)


def _itself(execution: object) -> object:
    return execution


def wait_for_phase(
    poll: Callable[[], Execution],
    want: object,
    *,
    phase: Callable[[Execution], object] = _itself,
    failed: Collection[object] = (),
    interval: float = 0.5,
    timeout: float = 60,
) -> Execution:
    """Call poll every interval seconds until the phase of what it returns is want, and return that.

    Raises `SystemFailure` after timeout seconds, or as soon as the phase says that the execution
    failed or was cancelled; failed adds phases of that sort. An execution that completes without
    having been seen in want raises `CheckFailed`. A poll is never interrupted.
    """
    __tracebackhide__ = True
    wait = _Wait(want, failed, interval, timeout)
    while not wait.reached(phase(execution := poll())):
        sleep(wait.pause())
    return execution


async def wait_for_phase_async(
    poll: Callable[[], Awaitable[Execution]],
    want: object,
    *,
    phase: Callable[[Execution], object] = _itself,
    failed: Collection[object] = (),
    interval: float = 0.5,
    timeout: float = 60,
) -> Execution:
    """Like `wait_for_phase`, on asyncio. A poll that outlasts the timeout is cancelled."""
    __tracebackhide__ = True
    wait = _Wait(want, failed, interval, timeout)
    while True:
        try:
            execution = await asyncio.wait_for(poll(), max(wait.left(), interval))
        except asyncio.TimeoutError:
            if wait.left() > 0:
                raise
            raise wait.timed_out() from None
        if wait.reached(phase(execution)):
            return execution
        await asyncio.sleep(wait.pause())
