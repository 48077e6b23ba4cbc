"""Turns off other retry plugins, so that their retries do not multiply ours."""

from __future__ import annotations

import pytest

from .connection import Message

_MODULES = ("pytest_rerunfailures", "flaky.flaky_pytest_plugin", "pytest_retry.retry_plugin")


def unregister(config: pytest.Config) -> None:
    """Unregister those plugins. Call it once they are configured, so that their flags and markers stay valid."""
    for plugin in config.pluginmanager.get_plugins():
        if getattr(plugin, "__name__", None) in _MODULES:
            config.pluginmanager.unregister(plugin)


def options_of(item: pytest.Item) -> Message:
    """Translate those plugins' markers into the test's options.

    Only a marker that turns retries off or asks for several passes counts. For any other, max-attempts applies.
    """
    marker = item.get_closest_marker("flaky")
    options = marker.kwargs if marker else {}
    owners = (getattr(item, "_obj", None), getattr(item, "cls", None))

    def flaky_setting(name: str) -> object:
        decorated = (getattr(owner, f"_flaky_{name}", None) for owner in owners)
        return options.get(name) or next(filter(None, decorated), None)

    passes = flaky_setting("min_passes")
    if isinstance(passes, int) and passes > 1:
        runs = flaky_setting("max_runs")
        return {"min_passes": passes, "attempts": runs if isinstance(runs, int) else passes}
    reruns = options.get("reruns", options.get("retries", marker.args[0] if marker and marker.args else None))
    return {"attempts": 1} if reruns == 0 or flaky_setting("max_runs") == 1 else {}
