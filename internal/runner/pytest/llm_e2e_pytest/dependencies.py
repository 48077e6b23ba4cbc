"""Finds the tests that pytest-dependency ties together. Apart from its dependency, a test would only be skipped."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Sequence

import pytest

_SCOPES: dict[str, type[pytest.Collector]] = {
    "session": pytest.Session,
    "package": pytest.Package,
    "module": pytest.Module,
    "class": pytest.Class,
}


def groups(items: Sequence[pytest.Item]) -> list[list[int]]:
    """Return lists of indexes of items that must share a shard. The lists may overlap."""
    markers = [item.get_closest_marker("dependency") for item in items]
    known_as: dict[object, list[int]] = defaultdict(list)
    wanted: list[tuple[int, object]] = []
    for index, marker in enumerate(markers):
        if marker:
            scope = marker.kwargs.get("scope", "module")
            wanted += [(index, _key(items[index], scope, name)) for name in marker.kwargs.get("depends") or []]
    if wanted:
        for index, (item, marker) in enumerate(zip(items, markers)):
            for scope in _SCOPES:
                name = (marker and marker.kwargs.get("name")) or _default_name(item, scope)
                known_as[_key(item, scope, name)].append(index)
    found = [[index, *known_as[key]] for index, key in wanted]

    # What a call of depends() names is not known before it runs, so its whole module stays with every marked test.
    modules = [getattr(item, "module", None) for item in items]
    calling = set(filter(_imports_depends, set(modules)))
    if calling:
        found.append([index for index, module in enumerate(modules) if module in calling or markers[index]])
    return found


def _key(item: pytest.Item, scope: str, name: object) -> object:
    return scope, id(item.getparent(_SCOPES.get(scope, pytest.Module))), str(name)


def _default_name(item: pytest.Item, scope: str) -> str:
    return item.nodeid.split("::", {"module": 1, "class": 2}.get(scope, 0))[-1]


def _imports_depends(module: object) -> bool:
    plugin = sys.modules.get("pytest_dependency")
    values = getattr(module, "__dict__", {}).values()
    return plugin is not None and any(value is plugin or value is plugin.depends for value in values)
