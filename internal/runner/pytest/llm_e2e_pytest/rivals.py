"""Takes over from plugins that retry tests themselves, so that retries never stack."""

from __future__ import annotations

import pytest

from .link import Message

_MODULES = ("pytest_rerunfailures", "flaky.flaky_pytest_plugin", "pytest_retry.retry_plugin")


def dismiss(config: pytest.Config) -> None:
    """Unregister them. Call it once they are configured, so that their flags and markers stay valid."""
    for plugin in config.pluginmanager.get_plugins():
        if getattr(plugin, "__name__", None) in _MODULES:
            config.pluginmanager.unregister(plugin)


def wishes(item: pytest.Item) -> Message:
    """Carry over a marker that opts a test out, or asks for several passes. Others never outrank max-attempts."""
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
