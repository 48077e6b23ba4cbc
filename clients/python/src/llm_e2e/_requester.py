"""Sends a request again when the reply is empty."""

from __future__ import annotations

import logging
import os
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter

from ._errors import EmptyReplyError
from ._plugin import note

_CALLS_VARIABLE = "LLM_RETRY_ATTEMPTS"
_DEFAULT_CALLS = 3
_RECENT_REQUESTS = 100

_log = logging.getLogger("llm_e2e")


@dataclass(frozen=True)
class RequestStats:
    """The figures of a `Requester`. Times cover whole requests, retries included."""

    successful: int = 0
    """Calls that gave a reply."""
    failed: int = 0
    """Calls that gave a blank reply or raised."""
    success_rate: float = 0.0
    recent: int = 0
    """How many of the latest requests, at most 100, the times cover."""
    mean_seconds: float = 0.0
    min_seconds: float = 0.0
    max_seconds: float = 0.0


class _Request:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.calls = 0
        self.reply = ""

    def needs_call(self) -> bool:
        if self.reply:
            return False
        if self.calls == self.limit:
            calls = "1 call" if self.limit == 1 else f"{self.limit} calls"
            raise EmptyReplyError(f"no response after {calls}: the model's reply was empty", "server")
        self.calls += 1
        if self.calls > 1:
            _log.warning("the reply was empty; sending the request again, call %d of %d", self.calls, self.limit)
        return True

    def take(self, reply: object) -> None:
        if not isinstance(reply, (str, type(None))):
            raise TypeError(f"the call returned a {type(reply).__name__}; return the reply's text, or None")
        if reply and reply.strip():
            self.reply = reply


class Requester:
    """Repeats a call whose reply is None or blank, and for no other reason. Threads may share one."""

    def __init__(self, max_calls: int | None = None) -> None:
        """Allow max_calls for each request, the first included; by default LLM_RETRY_ATTEMPTS, or 3."""
        if max_calls is not None and (type(max_calls) is not int or max_calls < 1):
            raise ValueError(f"max_calls is {max_calls!r}; use a whole number from 1")
        self._max_calls = max_calls
        self._lock = threading.Lock()
        self._successful = self._failed = 0
        self._recent: deque[float] = deque(maxlen=_RECENT_REQUESTS)

    def do(self, call: Callable[[], str | None]) -> str:
        """Return the first reply that is not blank, or raise `EmptyReplyError`. Errors pass straight through."""
        with self._request() as request:
            while request.needs_call():
                request.take(call())
        return request.reply

    async def do_async(self, call: Callable[[], Awaitable[str | None]]) -> str:
        """Like `do`, for a call that is awaited."""
        with self._request() as request:
            while request.needs_call():
                request.take(await call())
        return request.reply

    def stats(self) -> RequestStats:
        """Return the figures of the requests that have ended."""
        with self._lock:
            good, bad, times = self._successful, self._failed, list(self._recent)
        if not times:
            return RequestStats()
        return RequestStats(good, bad, good / (good + bad), len(times), sum(times) / len(times), min(times), max(times))

    def _limit(self) -> int:
        if self._max_calls:
            return self._max_calls
        value = os.environ.get(_CALLS_VARIABLE, "").strip() or str(_DEFAULT_CALLS)
        if not value.isdecimal() or int(value) < 1:
            raise ValueError(f"{_CALLS_VARIABLE} is {value!r}; use a whole number from 1")
        return int(value)

    @contextmanager
    def _request(self) -> Iterator[_Request]:
        request, started = _Request(self._limit()), perf_counter()
        try:
            yield request
        finally:
            seconds, successful = perf_counter() - started, 1 if request.reply else 0
            failed = request.calls - successful
            with self._lock:
                self._successful += successful
                self._failed += failed
                self._recent.append(seconds)
            times = dict.fromkeys(("seconds", "min_seconds", "max_seconds"), seconds)
            note(requests={"successful": successful, "failed": failed, "timed": 1, **times})
