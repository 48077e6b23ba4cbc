"""The channel to the pytest plugin that `llm-e2e run` injects. Without the plugin, it does nothing."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal

ATTEMPT_LIMIT = 20

_MODULE = "llm_e2e_pytest"


def note(**fields: object) -> bool:
    """Add to the record of the running attempt, and say whether the plugin is keeping one."""
    plugin = sys.modules.get(_MODULE)
    return bool(plugin and plugin.note(fields))


def lanes() -> Sequence[AbstractContextManager[None]]:
    """Return a context for each call of the test that the plugin wants at once. Use it only after `note`."""
    granted: Sequence[AbstractContextManager[None]] = sys.modules[_MODULE].lanes()
    return granted


def attempt_wishes(count: object, name: str) -> dict[str, object]:
    """Turn the argument called name into what the plugin is told."""
    if count == "adaptive":
        return {"adaptive": True}
    if type(count) is not int or not 1 <= count <= ATTEMPT_LIMIT:
        raise ValueError(f'{name} is {count!r}; use a whole number from 1 to {ATTEMPT_LIMIT}, or "adaptive"')
    return {"attempts": count}


def attempts(count: int | Literal["adaptive"]) -> None:
    """Set the running test's attempts under `llm-e2e run`. Call it first; 1 opts the test out."""
    note(wishes=attempt_wishes(count, "count"))


def tokens(*, input: int = 0, output: int = 0) -> None:  # noqa: A002 - the report's own words
    """Add to what the model read and wrote in the running attempt."""
    for name, count in (("input", input), ("output", output)):
        if not isinstance(count, int) or isinstance(count, bool) or count < 0:
            raise ValueError(f"{name} is {count!r}; use a whole number of tokens")
    note(tokens={"input": input, "output": output})
