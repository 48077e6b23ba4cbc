"""Describes exceptions for internal/classify, which decides what kind of failure they are."""

from __future__ import annotations

import errno
import linecache
import sys
from collections.abc import Iterator, Mapping, Sequence
from traceback import walk_tb

import pytest

from . import statement
from .connection import Message, head_and_tail

_MESSAGE_LIMIT = 16 << 10
_MOST_CAUSES = 16

# Exceptions that passed through one of these functions did not come from the test's own checks.
_ORIGINS = {
    ("pytest_timeout", "timeout_sigalrm"): ("timeout", "pytest_timeout"),
    ("_pytest.fixtures", "getfixturevalue"): ("setup", "fixture"),
    ("_pytest.python", "async_fail"): ("setup", "async_without_plugin"),
    ("_pytest.unittest", "addUnexpectedSuccess"): ("unknown", "strict_xpass"),
    **{
        (module, function): ("setup", rule)
        for module in ("unittest.case", "unittest.async_case")
        for function, rule in (("_callSetUp", "setup"), ("_callTearDown", "teardown"), ("_callCleanup", "teardown"))
    },
}


def describe(error: BaseException, phase: str, path: str = "", inputs: Sequence[object] = ()) -> list[Message]:
    """Describe an exception from the given phase of a test. A group gives one entry for each of its members.

    Path is the test's file, and inputs are its parameters.
    """
    outer = _origin(error) or (None if phase == "call" else ("setup", phase))
    described = []
    for leaf in _leaves(error):
        fields = _fields(leaf)
        causes = _causes([leaf] if leaf is error else [leaf, error])
        fields["causes"] = [_fields(cause) for cause in causes]
        if outer and fields.get("kind", "assertion") == "assertion":
            fields.update(kind=outer[0], rule=outer[1], assertion=False)
        if fields["assertion"]:
            fields.update(statement.describe(leaf, path, inputs))
        described.append(fields)
    return described


def describe_report(report: pytest.TestReport) -> list[Message]:
    """Describe a failure that came with no exception, and so is not known to be an assertion."""
    text = report.longreprtext
    if text.startswith("[XPASS(strict)]"):
        kind, rule = "unknown", "strict_xpass"
    elif report.when in ("setup", "teardown"):
        kind, rule = "setup", report.when
    else:
        kind, rule = "unknown" if report.when == "call" else "crash", "no_exception"
    return [{"message": head_and_tail(text, _MESSAGE_LIMIT), "kind": kind, "rule": rule}]


def locate(error: BaseException, path: str) -> int | None:
    """Return the line of the file at path that was running last when error was raised."""
    lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
    return lines[-1] if lines else None


def _origin(error: BaseException) -> tuple[str, str] | None:
    frames = [(frame.f_globals.get("__name__", ""), frame.f_code.co_name) for frame, _ in walk_tb(error.__traceback__)]
    return next((_ORIGINS[frame] for frame in reversed(frames) if frame in _ORIGINS), None)


def _members(error: BaseException) -> list[BaseException]:
    # Matched by name: before Python 3.11 groups come from a backport, and doctest may not be loaded.
    for cls in type(error).__mro__:
        if cls.__name__ == "BaseExceptionGroup":
            return list(error.exceptions)  # type: ignore[attr-defined]
        if (cls.__module__, cls.__name__) == ("_pytest.doctest", "MultipleDoctestFailures"):
            return list(error.failures)  # type: ignore[attr-defined]
        if (cls.__module__, cls.__name__) == ("doctest", "UnexpectedException"):
            return [error.exc_info[1]]  # type: ignore[attr-defined]
    return []


def _leaves(error: BaseException) -> Iterator[BaseException]:
    members = _members(error)
    if not members:
        yield error
    for member in members:
        yield from _leaves(member)


def _causes(errors: list[BaseException]) -> list[BaseException]:
    """List what led to errors, nearest first. That includes a cause hidden by `raise ... from None`."""
    found = list(errors)
    for error in found:
        for cause in (error.__cause__, error.__context__):
            for leaf in _leaves(cause) if cause is not None else ():
                if all(leaf is not known for known in found) and len(found) < _MOST_CAUSES:
                    found.append(leaf)
    return found[len(errors) :]


def _fields(error: BaseException) -> Message:
    fields: Message = {
        "classes": [_qualified(cls) for cls in type(error).__mro__[:-1]],
        "message": head_and_tail(_message(error), _MESSAGE_LIMIT),
        "assertion": _is_assertion(error),
        "status": _status(error),
        "code": _code(error),
    }
    # Released clients set these two attributes on their exceptions, so the names stay.
    origin, declared = _origin(error), _lookup(error, "llm_e2e_kind")
    if isinstance(declared, str) and not (origin and declared == "assertion"):
        fields.update(kind=declared, rule=str(_lookup(error, "llm_e2e_rule") or ""))
    elif origin:
        fields.update(kind=origin[0], rule=origin[1], assertion=False)
    return fields


def _qualified(cls: type) -> str:
    return cls.__name__ if cls.__module__ == "builtins" else f"{cls.__module__}.{cls.__name__}"


def _is_doctest_failure(error: BaseException) -> bool:
    return "doctest" in sys.modules and isinstance(error, sys.modules["doctest"].DocTestFailure)


def _is_assertion(error: BaseException) -> bool:
    return isinstance(error, (AssertionError, pytest.fail.Exception)) or _is_doctest_failure(error)


def _message(error: BaseException) -> str:
    if _is_doctest_failure(error):
        return f"expected {_lookup(error, 'example', 'want')!r}, got {_lookup(error, 'got')!r}"
    try:
        message = str(error)
    except Exception:
        return "(the exception cannot be printed)"
    if not message and isinstance(error, AssertionError) and error.__traceback__:
        # pytest explains only the asserts of test files, conftest files and plugins.
        frame, line = list(walk_tb(error.__traceback__))[-1]
        return linecache.getline(frame.f_code.co_filename, line).strip()
    return message


def _lookup(value: object, *path: str) -> object:
    """Follow attributes or keys, or return None. Another library's property may raise anything."""
    try:
        for step in path:
            value = value.get(step) if isinstance(value, Mapping) else getattr(value, step, None)
    except Exception:
        return None
    return value


def _status(error: BaseException) -> int:
    for path in ("status_code", "status", "response.status_code", "response.ResponseMetadata.HTTPStatusCode", "code"):
        status = _lookup(error, *path.split("."))
        if isinstance(status, int) and 100 <= status < 600 and not isinstance(error, SystemExit):
            return int(status)
    return 0


def _code(error: BaseException) -> str:
    # Only the plain classes hold a real errno: ssl and getaddrinfo number their errors themselves.
    if isinstance(error, OSError) and type(error).__module__ == "builtins" and isinstance(error.errno, int):
        return errno.errorcode.get(error.errno, "")
    for path in ("code", "body.error.code", "body.error.type", "response.Error.Code"):
        code = _lookup(error, *path.split("."))
        if isinstance(code, str) and code:
            return code[:200]
    return ""
