"""Reads the conditions under which other retry plugins' markers would have rerun a test."""

from __future__ import annotations

import inspect
import os
import platform
import re
import sys
from collections.abc import Iterator
from typing import Any

import pytest

from .retry_plugins import as_list, flaky_setting, marker_options


def rules_out(item: pytest.Item, error: BaseException) -> bool:
    """Report whether the test's marker forbids a rerun after this error. One that cannot be evaluated does."""
    options = marker_options(item)
    # The first name of each pair is pytest-rerunfailures', and the second pytest-retry's.
    only = as_list(options.get("only_rerun") or options.get("only_on"))
    excepted = as_list(options.get("rerun_except") or options.get("exclude"))
    rerun_filter: Any = flaky_setting(item, "rerun_filter")
    plugin = getattr(sys.modules.get("flaky.flaky_pytest_plugin"), "PLUGIN", None)
    try:
        errors = list(_with_causes(error))
        return (
            (bool(only) and not any(_matches(rule, type(each), each) for rule in only for each in errors))
            or any(_matches(rule, kind, each) for rule in excepted for each in errors for kind in _kinds(each))
            or not _holds(options.get("condition", True), item, error)
            or bool(
                rerun_filter and not rerun_filter((type(error), error, error.__traceback__), item.name, item, plugin)
            )
        )
    except Exception:
        return True


def _with_causes(error: BaseException) -> Iterator[BaseException]:
    pending, seen = [error], set()
    while pending:
        each = pending.pop()
        if isinstance(each, BaseException) and id(each) not in seen:
            seen.add(id(each))
            yield each
            pending += [each.__cause__, *getattr(each, "exceptions", ())]  # type: ignore[list-item]


def _kinds(error: BaseException) -> list[type]:
    """Whoever excepts AssertionError means every failed assertion, so subclasses and pytest.fail count as one."""
    is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception))
    return [type(error), AssertionError] if is_assertion else [type(error)]


def _matches(rule: Any, kind: type, error: BaseException) -> bool:
    return issubclass(kind, rule) if isinstance(rule, type) else bool(re.search(rule, f"{kind.__name__}: {error}"))


def _holds(condition: object, item: pytest.Item, error: BaseException) -> bool:
    """Evaluate a condition as pytest-rerunfailures does: it is a value, a function or the text of an expression."""
    if isinstance(condition, str):
        names = {"os": os, "sys": sys, "platform": platform, "config": item.config}
        names.update(getattr(getattr(item, "obj", None), "__globals__", {}))
        return bool(eval(condition, {**names, "error": error}))
    if callable(condition):
        return bool(condition(error) if inspect.signature(condition).parameters else condition())
    return bool(condition)
