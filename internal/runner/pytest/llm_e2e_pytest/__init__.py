"""The pytest plugin that `llm-e2e run` injects: it files every attempt, and repeats a test when told.

Any Python that the command starts pytest on imports this module, so it and `environment` stay
importable on old versions, and the rest is loaded only where it is supported.

`note` and `lanes` are the channel from the `llm_e2e` client, which finds this module in
`sys.modules`. The two are pinned apart, so neither function may change its meaning.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import pytest

from . import environment, notes

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from contextlib import AbstractContextManager


def note(fields: Mapping[str, Any]) -> bool:
    """Add to the record of the running attempt, and say whether there is one.

    The fields are those of `notes.Notes.add`; unknown ones are ignored.
    """
    return notes.add(fields)


def lanes() -> Sequence[AbstractContextManager[None]]:
    """Return a context for each call of the test that is to run at once, or none for one call."""
    return notes.lanes()


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    """Start as early as pytest allows: before other plugins and conftest files are imported."""
    config = pluginmanager.get_plugin("pytestconfig")
    if config is None:
        return
    environment.restore_pythonpath(config)
    hooks = environment.Hooks()
    if not hooks.address:
        return
    hooks.remove()
    # A script may call pytest.main several times.
    config.add_cleanup(hooks.restore)
    if sys.hexversion < 0x03090000 or int(pytest.__version__.split(".")[0]) < 8:
        sys.stderr.write(
            "llm-e2e: these tests are neither retried nor recorded: that takes Python 3.9 and pytest 8, "
            "or later. Upgrade, or use junit-input.\n"
        )
        return

    from .launch import Launch

    pluginmanager.register(Launch(hooks), "llm-e2e-launch")
