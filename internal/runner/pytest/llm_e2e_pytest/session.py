"""The hooks of a process that collects and runs tests: pytest itself, or one of xdist's workers."""

from __future__ import annotations

from collections.abc import Generator

import pytest

from . import rivals
from .execution import attach_evidence
from .link import Link, Message
from .trial import Trial

# Set in a worker's output when it has left tests to other shards.
SHARED_OUT = "llm_e2e_shared_out"

# Keeps each request about a very large suite short.
_BATCH = 5000
_TEST = pytest.StashKey[Message]()


class Names:
    """Gives tests IDs that are unique, since a namesake's pass could hide a failure."""

    def __init__(self, suffix: str = "") -> None:
        self._suffix = suffix
        self._uses: dict[tuple[str, str], int] = {}

    def new(self, nodeid: str, file: str) -> Message:
        """Return an ID not given before. File stands in for a part that nodeid lacks."""
        suite, _, name = nodeid.partition("::")
        suite, base = suite or file, name or file
        name = base
        while (suite, name) in self._uses:
            self._uses[suite, base] += 1
            name = f"{base} #{self._uses[suite, base]}"
        self._uses[suite, name] = 1
        return {"suite": suite, "name": name + self._suffix}


class Tests:
    """Announces the tests, and runs each as often as the ledger asks."""

    def __init__(self, link: Link, names: Names) -> None:
        self.shared_out = False
        self._link, self._names = link, names
        self._trial: Trial | None = None

    def _id(self, item: pytest.Item) -> Message:
        if _TEST not in item.stash:
            item.stash[_TEST] = self._names.new(item.nodeid, item.path.name)
        return item.stash[_TEST]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        rivals.dismiss(session.config)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None, object, object]:
        result = yield
        if self._link.sharded and items:
            # Sorted, because a plugin may have shuffled them differently in each shard.
            ordered = sorted(items, key=lambda item: item.nodeid)
            reply = self._link.call("select", tests=[self._id(item) for item in ordered])
            others = [ordered[index] for index in reply.get("others", [])]
            dropped = set(map(id, others))
            items[:] = [item for item in items if id(item) not in dropped]
            config.hook.pytest_deselected(items=others)
            self.shared_out = getattr(config, "workeroutput", {})[SHARED_OUT] = bool(others)
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        # After a collection error pytest runs nothing, and that error says it all.
        if not session.testsfailed or session.config.getoption("continue_on_collection_errors"):
            for start in range(0, len(session.items), _BATCH):
                self._link.call("expect", tests=[self._id(item) for item in session.items[start : start + _BATCH]])
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        """Repeat the whole hook, so that other plugins' wrappers, such as a timeout, start afresh."""
        if self._trial:
            return (yield)
        trial = self._trial = Trial(self._link, self._id(item), item, nextitem, rivals.wishes(item))
        try:
            with trial.executing():
                result = yield
            while trial.again:
                with trial.executing():
                    item.config.hook.pytest_runtest_protocol(item=item, nextitem=nextitem)
        finally:
            self._trial = None
        return result

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        original = call.excinfo
        report = yield
        if not report.failed:
            # Not only quicker: for a skipped subTest, pytest-subtests makes an excinfo that cannot be read.
            return report
        # A plugin for soft assertions may put its AssertionError in the place of a system error.
        errors = {id(info.value): info.value for info in (original, call.excinfo) if info}
        if errors and self._trial:
            attach_evidence(report, list(errors.values()), item, self._trial.execution.sheet)
        return report
