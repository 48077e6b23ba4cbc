"""Removes the settings that loaded the plugin, so that tests see the same environment as under plain pytest."""

from __future__ import annotations

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

ADDRESS = "LLM_E2E_ADDRESS"
ATTEMPT = "LLM_E2E_ATTEMPT"
HOOKS = "LLM_E2E_HOOKS"
PLUGINS = "PYTEST_PLUGINS"

_MODULE = f"{__package__}.plugin"


def _restore_variables() -> None:
    """Give back the variables that a task runner has dropped, if it was the environment that loaded the plugin."""
    saved = Path(__file__).parents[3] / "variables.json"
    if _MODULE in os.environ.get(PLUGINS, "") + os.environ.get("PYTEST_ADDOPTS", "") and saved.exists():
        for name, value in json.loads(saved.read_bytes()).items():
            os.environ[name] = os.environ.get(name) or value


class Hooks:
    """The entries that `llm-e2e run` put in the environment, for every framework."""

    def __init__(self) -> None:
        if not (os.environ.get(ADDRESS) and os.environ.get(HOOKS)):
            _restore_variables()
        self.address = os.environ.get(ADDRESS, "")
        self._list = os.environ.get(HOOKS, "[]")
        self._before: dict[str, str] = {}

    def remove(self) -> None:
        """Remove the entries, so that a test framework which a test starts is not hooked too."""
        for hook in json.loads(self._list):
            name, separator = hook["variable"], hook["separator"]
            padded = separator + os.environ.get(name, "") + separator
            entry = separator + hook["value"] + separator
            while entry in padded:
                padded = padded.replace(entry, separator)
                self._change(name, padded[len(separator) : len(padded) - len(separator)])
        self._change(HOOKS, "")
        self._change(ADDRESS, "")

    def _change(self, name: str, value: str) -> None:
        if name in os.environ:
            self._before.setdefault(name, os.environ.pop(name))
        if value:
            os.environ[name] = value

    def restore(self) -> None:
        """Put back the entries that `remove` took out."""
        os.environ.update(self._before)

    def for_worker(self) -> dict[str, str]:
        """Return the variables that load the plugin in a process that shares our `sys.path`."""
        hook = {"variable": PLUGINS, "value": _MODULE, "separator": ","}
        plugins = ",".join(filter(None, [_MODULE, os.environ.get(PLUGINS)]))
        return {ADDRESS: self.address, HOOKS: json.dumps([hook]), PLUGINS: plugins}


def restore_pythonpath(config: pytest.Config) -> None:
    """Restore the project's `pythonpath` setting, which pytest.go overrides to make this plugin importable."""
    home = Path(__file__).parent.parent
    namespace = getattr(config, "known_args_namespace", None)
    overrides = [
        shlex.split(override.partition("=")[2])
        for override in getattr(namespace, "override_ini", None) or []
        if override.startswith("pythonpath=")
    ]
    if overrides and home in map(Path, overrides[-1]):
        # The hook is there twice if one `llm-e2e run` has started another.
        earlier = [words for words in overrides if not words or Path(words[0]).name != home.name]
        base = config.inipath.parent if config.inipath else config.invocation_params.dir
        project_paths = [base / word for word in (earlier[-1] if earlier else _configured(config.inipath))]
        # Since pytest 8.4, the setting has been applied by now.
        applied = config._inicache.get("pythonpath")
        if applied is not None:
            for path in applied:
                sys.path.remove(str(path))
            sys.path[:0] = map(str, project_paths)
        config._inicache["pythonpath"] = project_paths
    # xdist's workers start from a copy of sys.path.
    if str(home) not in sys.path:
        sys.path.append(str(home))


def _configured(file: Path | None) -> list[str]:
    from _pytest.config.findpaths import load_config_dict_from_file

    setting: object = ((file and load_config_dict_from_file(file)) or {}).get("pythonpath", [])
    # pytest 9 wraps each value with its origin.
    setting = getattr(setting, "value", setting)
    return list(setting) if isinstance(setting, list) else shlex.split(str(setting))
