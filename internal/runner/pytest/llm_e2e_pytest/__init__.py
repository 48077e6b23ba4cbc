"""The pytest plugin that `llm-e2e run` injects: it records every attempt, and retries tests.

The plugin decides nothing. It sends each attempt to the ledger in `llm-e2e run`, which answers
whether the test is to run again.

The user's command may run pytest on any version of Python. This module, `plugin`, and those that they
import at the top must therefore load on old versions. The rest is imported only after a version check.

The `llm_e2e` client finds this module by name in `sys.modules`, and calls `note` and `lanes`. A
released client must work under a later binary, so those three names and their meanings never change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import notes

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from contextlib import AbstractContextManager


def note(fields: Mapping[str, Any]) -> bool:
    """Add fields to the notes of the running attempt. Return False if no test is running.

    The fields are those of `notes.Notes.add`; unknown ones are ignored.
    """
    return notes.add(fields)


def lanes() -> Sequence[AbstractContextManager[None]]:
    """Return a context manager for each parallel attempt that the client is to run, or none for a single attempt."""
    return notes.parallel_attempts()
