"""The decorator that retries one test."""

from __future__ import annotations

import asyncio
import functools
import inspect
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, cast

from . import _plugin
from ._checks import printing_answers

Test = TypeVar("Test", bound=Callable[..., Any])

_DEFAULT_ATTEMPTS = 3


def retry_on_llm_variability(
    max_attempts: int | Literal["adaptive"] = _DEFAULT_ATTEMPTS,
    strategy: Literal["sequential", "parallel"] = "sequential",
    log_responses: bool = False,
) -> Callable[[Test], Test]:
    """Let a test, sync or async, pass on any of max_attempts attempts. Only an AssertionError is retried.

    Under `llm-e2e run` the decorator tells the run what the test asks for, and the run retries it.
    Elsewhere it calls the test again itself, on the same fixtures.

    Args:
        max_attempts: Attempts in all. "adaptive" takes the number from the run's history, or else is 3.
        strategy: With "parallel", the attempts left after a failure run at once, on one set of
            fixtures. A system error in any of them fails the test.
        log_responses: Record the full text of every answer given to `require` or `prefer`. Outside
            `llm-e2e run`, print it.
    """
    if callable(max_attempts):
        raise TypeError("call the decorator: @retry_on_llm_variability()")
    options = _plugin.attempt_options(max_attempts, "max_attempts")
    if strategy not in ("sequential", "parallel"):
        raise ValueError(f'strategy is {strategy!r}; use "sequential" or "parallel"')
    limit = max_attempts if isinstance(max_attempts, int) else _DEFAULT_ATTEMPTS
    settings = _Settings(options, limit, strategy == "parallel", log_responses)

    def decorate(test: Test) -> Test:
        if inspect.isclass(test) or inspect.isgeneratorfunction(test) or inspect.isasyncgenfunction(test):
            raise TypeError(f"retry_on_llm_variability goes on a test function or method, which {test!r} is not")
        wrap = _wrap_async if inspect.iscoroutinefunction(test) else _wrap
        return cast("Test", functools.wraps(test)(wrap(test, settings)))

    return decorate


@dataclass(frozen=True)
class _Settings:
    options: dict[str, object]
    limit: int
    parallel: bool
    log_responses: bool


class _Attempts:
    """The attempts of one call of a decorated test."""

    def __init__(self, settings: _Settings, *, can_overlap: bool) -> None:
        self._settings = settings
        self._overlap = settings.parallel and can_overlap
        self._has_plugin = _plugin.note(
            wishes={**settings.options, "parallel": settings.parallel},
            whole_answers=settings.log_responses,
            can_overlap=self._overlap,
        )
        self._started = 0
        self._returned: dict[int, object] = {}
        self._raised: dict[int, BaseException] = {}

    def rounds(self) -> Iterator[dict[int, AbstractContextManager[None]]]:
        """Yield the attempts to run together, by number, until no more are needed."""
        if self._has_plugin:
            yield self._start(_plugin.parallel_attempts() or [nullcontext()])
            return
        limit = self._settings.limit
        while self._started < limit and not self._returned and not self._system_error():
            numbers = self._start([nullcontext()] * (limit - self._started if self._started and self._overlap else 1))
            yield numbers
            for number in numbers:
                error = self._raised.get(number)
                if isinstance(error, AssertionError):
                    reason = str(error).partition("\n")[0]
                    print(f"\nllm_e2e: attempt {number} of {limit} failed: {reason}")
        if self._raised and not self._system_error():
            print(f"llm_e2e: attempt {min(self._returned)} passed" if self._returned else "llm_e2e: no attempt passed")

    def _start(self, contexts: Sequence[AbstractContextManager[None]]) -> dict[int, AbstractContextManager[None]]:
        numbered = dict(enumerate(contexts, self._started + 1))
        self._started += len(contexts)
        return numbered

    @contextmanager
    def running(self, number: int) -> Iterator[Callable[[object], None]]:
        """Surround one attempt, and keep what it raises. Pass what it returns to the function yielded."""
        __tracebackhide__ = True
        token = printing_answers.set(self._settings.log_responses)
        try:
            yield functools.partial(self._returned.__setitem__, number)
        except BaseException as error:
            self._raised[number] = error
        finally:
            printing_answers.reset(token)

    def _system_error(self) -> BaseException | None:
        errors = [error for _, error in sorted(self._raised.items()) if not isinstance(error, AssertionError)]
        return next((error for error in errors if not _is_skip(error)), errors[0] if errors else None)

    def result(self) -> object:
        """Return what the test returned, or raise what explains its failure."""
        __tracebackhide__ = True
        error = self._system_error()
        failures = [each for _, each in sorted(self._raised.items()) if isinstance(each, AssertionError)]
        # Only a pass clears a failure: a skip on the retry does not.
        if error is not None and not (_is_skip(error) and (failures or self._returned)):
            raise error
        if self._returned:
            return self._returned[min(self._returned)]
        raise failures[-1]


def _is_skip(error: BaseException) -> bool:
    return any(cls.__name__ in ("Skipped", "XFailed", "SkipTest") for cls in type(error).__mro__)


def _wrap(test: Callable[..., object], settings: _Settings) -> Callable[..., object]:
    def wrapper(*args: object, **kwargs: object) -> object:
        __tracebackhide__ = True
        attempts = _Attempts(settings, can_overlap=True)

        def attempt(number: int, context: AbstractContextManager[None]) -> None:
            __tracebackhide__ = True
            with attempts.running(number) as keep, context:
                keep(test(*args, **kwargs))

        for together in attempts.rounds():
            if len(together) == 1:
                attempt(*next(iter(together.items())))
                continue
            # Daemons, so that a timeout or Ctrl-C need not wait for them.
            threads = [
                threading.Thread(target=copy_context().run, args=(attempt, *each), daemon=True)
                for each in together.items()
            ]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        return attempts.result()

    return wrapper


def _wrap_async(test: Callable[..., Awaitable[object]], settings: _Settings) -> Callable[..., object]:
    async def wrapper(*args: object, **kwargs: object) -> object:
        __tracebackhide__ = True
        attempts = _Attempts(settings, can_overlap=_on_asyncio())

        async def attempt(number: int, context: AbstractContextManager[None]) -> None:
            __tracebackhide__ = True
            with attempts.running(number) as keep, context:
                keep(await test(*args, **kwargs))

        for together in attempts.rounds():
            calls = [attempt(*each) for each in together.items()]
            await (calls[0] if len(calls) == 1 else asyncio.gather(*calls))
        return attempts.result()

    return wrapper


def _on_asyncio() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
