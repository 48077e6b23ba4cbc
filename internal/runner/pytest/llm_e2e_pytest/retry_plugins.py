"""Turns off other retry plugins, so that their retries do not multiply ours."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import pytest

from .connection import Connection, Message

_MODULES = ("pytest_rerunfailures", "flaky.flaky_pytest_plugin", "pytest_retry.retry_plugin")
# The settings that make those plugins retry every test.
_SWITCHES = ("reruns", "force_reruns", "retries", "force_flaky")


def turn_off(config: pytest.Config, ledger: Connection) -> None:
    """Unregister those plugins. Call it once they are configured, so that their flags and markers stay valid."""
    for plugin in config.pluginmanager.get_plugins():
        if getattr(plugin, "__name__", None) in _MODULES:
            config.pluginmanager.unregister(plugin)
    for name in _SWITCHES:
        if _setting(config, name) not in (None, 0, "", "0"):
            _report(ledger, "--" + name.replace("_", "-"), config, {})


def report_marker(item: pytest.Item, ledger: Connection) -> None:
    """Tell the user that the test's marker adds no retries, if it asks for any."""
    marked = item.get_closest_marker("flaky") or flaky_setting(item, "max_runs")
    if marked and not options_of(item):
        _report(ledger, "The flaky marker's own retrying", item.config, marker_options(item))


def _report(ledger: Connection, setting: str, config: pytest.Config, options: Message) -> None:
    def patterns(name: str, synonym: str) -> list[str]:
        rules = as_list(options.get(name) or options.get(synonym) or _setting(config, name))
        return [str(getattr(rule, "__name__", getattr(rule, "pattern", rule))) for rule in rules]

    filters = {"only": patterns("only_rerun", "only_on"), "except": patterns("rerun_except", "exclude")}
    ledger.call("turned_off", other={"setting": setting, **filters})


def _setting(config: pytest.Config, name: str) -> object:
    """Return the value of a flag, or else of the ini option of the same name."""
    value = config.getoption(name, None)
    if value is None:
        with suppress(ValueError, TypeError):
            return config.getini(name)
    return value


def as_list(rules: Any) -> list[Any]:
    """Return a marker's filter, which may be absent, one rule or a collection of rules, as a list."""
    return list(rules) if isinstance(rules, (list, tuple, set, frozenset)) else [rules] if rules else []


def marker_options(item: pytest.Item) -> Message:
    """Return the keywords of the marker that all three plugins call flaky."""
    marker = item.get_closest_marker("flaky")
    return dict(marker.kwargs) if marker else {}


def flaky_setting(item: pytest.Item, name: str) -> object:
    """Return a setting of the flaky package, from its marker or from its decorator on the test or the class."""
    owners = (getattr(item, "_obj", None), getattr(item, "cls", None))
    decorated = (getattr(owner, f"_flaky_{name}", None) for owner in owners)
    return marker_options(item).get(name) or next(filter(None, decorated), None)


def options_of(item: pytest.Item) -> Message:
    """Translate those plugins' markers into the test's options.

    Only a marker that turns retries off or asks for several passes counts. For any other, max-attempts applies.
    """
    marker, options = item.get_closest_marker("flaky"), marker_options(item)
    passes, runs = flaky_setting(item, "min_passes"), flaky_setting(item, "max_runs")
    if isinstance(passes, int) and passes > 1:
        return {"min_passes": passes, "attempts": runs if isinstance(runs, int) else passes}
    reruns = options.get("reruns", options.get("retries", marker.args[0] if marker and marker.args else None))
    return {"attempts": 1} if reruns == 0 or runs == 1 else {}
