"""The hooks of a process that collects and runs tests: pytest itself, or one of xdist's workers."""

from __future__ import annotations

from collections.abc import Generator

import pytest

from . import dependencies, retry_filters, retry_plugins
from .connection import Connection, Message
from .execution import attach_details
from .fresh_start import FreshStartPlugin
from .retry import RULED_OUT, RetryLoop

# Set in a worker's output when it has left tests to other shards.
LEFT_TO_SHARDS = "llm_e2e_left_to_shards"

# Keeps each request about a very large suite short.
_BATCH = 5000
_TEST = pytest.StashKey[Message]()


class UniqueIDs:
    """Gives each test a unique ID. If two tests shared one, a pass of one could hide a failure of the other."""

    def __init__(self, suffix: str = "") -> None:
        self._suffix = suffix
        self._uses: dict[tuple[str, str], int] = {}

    def new(self, nodeid: str, file: str) -> Message:
        """Return an ID not given before. If nodeid lacks a suite or a name, file is used for it."""
        suite, _, name = nodeid.partition("::")
        suite, base = suite or file, name or file
        name = base
        while (suite, name) in self._uses:
            self._uses[suite, base] += 1
            name = f"{base} #{self._uses[suite, base]}"
        self._uses[suite, name] = 1
        return {"suite": suite, "name": name + self._suffix}


class RunTestPlugin:
    """Tells the ledger which tests to expect, and runs each as often as the ledger asks."""

    def __init__(self, ledger: Connection, ids: UniqueIDs) -> None:
        self.left_to_shards = False
        self._ledger, self._ids = ledger, ids
        self._fresh_start = FreshStartPlugin()
        self._loop: RetryLoop | None = None

    def _id(self, item: pytest.Item) -> Message:
        if _TEST not in item.stash:
            item.stash[_TEST] = self._ids.new(item.nodeid, item.path.name)
        return item.stash[_TEST]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        retry_plugins.turn_off(session.config, self._ledger)
        session.config.pluginmanager.register(self._fresh_start, "llm-e2e-fresh-start")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None, object, object]:
        result = yield
        if self._ledger.sharded and items:
            # Sorted, because a plugin may have shuffled them differently in each shard.
            ordered = sorted(items, key=lambda item: item.nodeid)
            tests = [self._id(item) for item in ordered]
            reply = self._ledger.call("select", tests=tests, together=dependencies.groups(ordered))
            others = [ordered[index] for index in reply.get("others", [])]
            dropped = set(map(id, others))
            items[:] = [item for item in items if id(item) not in dropped]
            config.hook.pytest_deselected(items=others)
            self.left_to_shards = getattr(config, "workeroutput", {})[LEFT_TO_SHARDS] = bool(others)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        # After a collection error pytest runs nothing. Report only that error, and not every test as missing.
        if not session.testsfailed or session.config.getoption("continue_on_collection_errors"):
            for start in range(0, len(session.items), _BATCH):
                self._ledger.call("expect", tests=[self._id(item) for item in session.items[start : start + _BATCH]])
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        """Repeat the whole hook, so that other plugins' wrappers, such as a timeout, start afresh."""
        if self._loop:
            return (yield)
        retry_plugins.report_marker(item, self._ledger)
        loop = self._loop = RetryLoop(self._ledger, self._id(item), item, nextitem, self._fresh_start)
        try:
            with loop.executing():
                result = yield
            while loop.due:
                with loop.executing():
                    item.config.hook.pytest_runtest_protocol(item=item, nextitem=nextitem)
        finally:
            self._loop = None
        return result

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        original = call.excinfo
        report = yield
        if not report.failed:
            # Leave excinfo alone: for a skipped subTest, pytest-subtests makes one that cannot be read.
            return report
        # A plugin for soft assertions may put its AssertionError in the place of a system error.
        errors = {id(info.value): info.value for info in (original, call.excinfo) if info}
        if errors and self._loop:
            attach_details(report, list(errors.values()), item, self._loop.execution.notes)
            if any(retry_filters.rules_out(item, error) for error in errors.values()):
                setattr(report, RULED_OUT, True)
        return report
