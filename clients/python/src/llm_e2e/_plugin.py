"""The channel to the pytest plugin that `llm-e2e run` injects. Without the plugin, it does nothing.

The client and the plugin are released separately, and any two versions must work together. So the plugin's
module name, its functions `note` and `lanes`, and the keys of a note keep their spelling. The key for a
test's options is `wishes`.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal

ATTEMPT_LIMIT = 20

_MODULE = "llm_e2e_pytest"


def note(**fields: object) -> bool:
    """Add fields to the notes of the running attempt. Return False if there is no plugin, or no running test."""
    plugin = sys.modules.get(_MODULE)
    return bool(plugin and plugin.note(fields))


def parallel_attempts() -> Sequence[AbstractContextManager[None]]:
    """Return a context manager for each parallel attempt to run, if any. Call it only if `note` returned True."""
    contexts: Sequence[AbstractContextManager[None]] = sys.modules[_MODULE].lanes()
    return contexts


def attempt_options(count: object, name: str) -> dict[str, object]:
    """Turn a number of attempts into the test's options. Name is the argument that an error message blames."""
    if count == "adaptive":
        return {"adaptive": True}
    if type(count) is not int or not 1 <= count <= ATTEMPT_LIMIT:
        raise ValueError(f'{name} is {count!r}; use a whole number from 1 to {ATTEMPT_LIMIT}, or "adaptive"')
    return {"attempts": count}


def attempts(count: int | Literal["adaptive"]) -> None:
    """Set the running test's attempts under `llm-e2e run`. Call it first; 1 opts the test out."""
    note(wishes=attempt_options(count, "count"))


def tokens(*, input: int = 0, output: int = 0) -> None:  # noqa: A002 - the reports use these names
    """Add to what the model read and wrote in the running attempt."""
    for name, count in (("input", input), ("output", output)):
        if not isinstance(count, int) or isinstance(count, bool) or count < 0:
            raise ValueError(f"{name} is {count!r}; use a whole number of tokens")
    note(tokens={"input": input, "output": output})
