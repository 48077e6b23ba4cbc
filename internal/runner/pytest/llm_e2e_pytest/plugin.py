"""The module that pytest is told to load.

It is not the package itself, because pytest would then search each module of the package for assertions to
rewrite. That more than doubles the time that they take to import.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
import sys

import pytest

from . import environment
from .too_old import TooOldPlugin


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
        pluginmanager.register(TooOldPlugin(hooks.address), "llm-e2e-too-old")
        return

    from . import http_clients
    from .connection import identify
    from .logs import LogPlugin
    from .session import SessionPlugin

    # Clients read these variables when they are made, which a conftest file may do as it is imported.
    os.environ.update(identify(hooks.address))
    http_clients.watch()
    pluginmanager.register(SessionPlugin(hooks), "llm-e2e-session")
    pluginmanager.register(LogPlugin(), "llm-e2e-logs")
