"""Collects what a test says about itself through the `llm_e2e` client."""

from __future__ import annotations

from contextvars import ContextVar
from threading import Lock
from time import perf_counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

# Bounds on one attempt, which keep its report far below the longest line that the ledger reads.
_MOST_CHECKS = 1000
_MOST_ANSWER_CHARACTERS = 4 << 20

_lock = Lock()


class Notes:
    """What a test observed and which options it set, under the keys that the ledger reads."""

    def __init__(self) -> None:
        self.observed: dict[str, Any] = {}
        self.options: dict[str, Any] = {}
        self.flags: dict[str, bool] = {}
        self._answer_room = _MOST_ANSWER_CHARACTERS

    def add(self, fields: Mapping[str, Any]) -> None:
        """Take in any of wishes, whole_answers, can_overlap, checks, answers, tokens and requests."""
        # Released clients send a test's options under the key "wishes", so that spelling stays.
        self.options.update(fields.get("wishes", {}))
        self.flags.update({name: bool(fields[name]) for name in ("whole_answers", "can_overlap") if name in fields})
        for check in fields.get("checks", []):
            checks = self.observed.setdefault("checks", [])
            if len(checks) < _MOST_CHECKS:
                checks.append(check)
            elif not check["passed"]:
                checks[-1] = check
        for answer in fields.get("answers", []):
            answers = self.observed.setdefault("answers", [])
            if self._answer_room > 0 and answers[-1:] != [answer]:
                answers.append(answer if len(answer) <= self._answer_room else answer[: self._answer_room] + "…")
                self._answer_room -= len(answer) + 1
        for name in ("tokens", "requests"):
            for figure, value in fields.get(name, {}).items():
                figures = self.observed.setdefault(name, {})
                pair = (figures[figure], value) if figure in figures else (value,)
                combine = {"min_seconds": min, "max_seconds": max}.get(figure)
                figures[figure] = combine(pair) if combine else sum(pair)


class ParallelAttempt:
    """A context manager around one of several concurrent calls of a test. It notes an exception and re-raises it."""

    def __init__(self) -> None:
        self.notes = Notes()
        self.error: BaseException | None = None
        self.finished = False
        self.seconds = 0.0

    def __enter__(self) -> None:
        self._started = perf_counter()
        self._token = _current_parallel.set(self)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        _current_parallel.reset(self._token)
        self.error, self.finished, self.seconds = error, True, perf_counter() - self._started


class ExecutionNotes(Notes):
    """The notes of one execution, from set-up to teardown. Inside its `with` block, the client's notes go here."""

    def __init__(self, at_once: int) -> None:
        super().__init__()
        self.at_once = at_once
        self.parallel_attempts: list[ParallelAttempt] = []

    def __enter__(self) -> None:
        _running.append(self)

    def __exit__(self, *_: object) -> None:
        _running.pop()


# A global and not a context variable, because threads that the test starts must be able to add notes too.
_running: list[ExecutionNotes] = []
_current_parallel: ContextVar[ParallelAttempt | None] = ContextVar("llm_e2e_parallel_attempt", default=None)


def add(fields: Mapping[str, Any]) -> bool:
    """Add fields to the caller's parallel attempt, or else to the running execution. Return False if none runs."""
    for notes in _running[-1:]:
        parallel = _current_parallel.get()
        with _lock:
            (parallel.notes if parallel else notes).add(fields)
        return True
    return False


def parallel_attempts() -> Sequence[ParallelAttempt]:
    """Create the running execution's parallel attempts. Only the first call gets them."""
    for notes in _running[-1:]:
        if notes.at_once > 1 and not notes.parallel_attempts:
            notes.parallel_attempts = [ParallelAttempt() for _ in range(notes.at_once)]
            return notes.parallel_attempts
    return []
