"""Collects what a test says about itself through the `llm_e2e` client."""

from __future__ import annotations

from contextvars import ContextVar
from threading import Lock
from time import perf_counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

# Bounds on one attempt, which keep its filing far below the longest line that the ledger reads.
_MOST_CHECKS = 1000
_MOST_ANSWER_CHARACTERS = 4 << 20

_lock = Lock()


class Notes:
    """What a test observed and asked for, in the ledger's own terms."""

    def __init__(self) -> None:
        self.observed: dict[str, Any] = {}
        self.wishes: dict[str, Any] = {}
        self.options: dict[str, bool] = {}
        self._answer_room = _MOST_ANSWER_CHARACTERS

    def add(self, fields: Mapping[str, Any]) -> None:
        """Take in any of wishes, whole_answers, can_overlap, checks, answers, tokens and requests."""
        self.wishes.update(fields.get("wishes", {}))
        self.options.update({name: bool(fields[name]) for name in ("whole_answers", "can_overlap") if name in fields})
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


class Lane:
    """The context of one of several calls of a test that run at once. It lets exceptions through."""

    def __init__(self) -> None:
        self.notes = Notes()
        self.error: BaseException | None = None
        self.finished = False
        self.seconds = 0.0

    def __enter__(self) -> None:
        self._started = perf_counter()
        self._token = _lane.set(self)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        _lane.reset(self._token)
        self.error, self.finished, self.seconds = error, True, perf_counter() - self._started


class Sheet(Notes):
    """The notes of one execution, from set-up to teardown. It is the open one while it is entered."""

    def __init__(self, at_once: int) -> None:
        super().__init__()
        self.at_once = at_once
        self.lanes: list[Lane] = []

    def __enter__(self) -> None:
        _sheets.append(self)

    def __exit__(self, *_: object) -> None:
        _sheets.pop()


# Not a context variable: threads that the test starts must reach the sheet too.
_sheets: list[Sheet] = []
_lane: ContextVar[Lane | None] = ContextVar("llm_e2e_lane", default=None)


def add(fields: Mapping[str, Any]) -> bool:
    """Add fields to the caller's lane or else to the open sheet, and say whether one is open."""
    for sheet in _sheets[-1:]:
        lane = _lane.get()
        with _lock:
            (lane.notes if lane else sheet).add(fields)
        return True
    return False


def lanes() -> Sequence[Lane]:
    """Hand out the open sheet's lanes, once."""
    for sheet in _sheets[-1:]:
        if sheet.at_once > 1 and not sheet.lanes:
            sheet.lanes = [Lane() for _ in range(sheet.at_once)]
            return sheet.lanes
    return []
