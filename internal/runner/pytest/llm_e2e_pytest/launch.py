"""Opens and closes the launch, and reports what breaks outside the tests."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import PurePosixPath
from traceback import format_exception
from typing import Any

import pytest

from .environment import Hooks
from .execution import Execution, skip_reason
from .link import Link
from .session import SHARED_OUT, Names, Tests
from .trial import FILED

# With any of these options, pytest runs no test.
_IDLE = (
    "help",
    "version",
    "markers",
    "collectonly",
    "showfixtures",
    "show_fixtures_per_test",
    "setuponly",
    "setupplan",
    "cacheshow",
)
_WORKER_INPUT = "llm_e2e"


def _is_idle(options: object) -> bool:
    return any(getattr(options, name, None) for name in _IDLE)


class Launch:
    """Surrounds all that one pytest process does."""

    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, object, object]:
        try:
            return (yield)
        except Exception as error:
            if not _is_idle(early_config.known_args_namespace):
                link = Link(self._hooks.address)
                _report_error(link, "build", "could not load a conftest file", error)
                link.call("close")
                link.hang_up()
            raise

    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, int, int]:
        if _is_idle(config.option):
            return (yield)
        worker = getattr(config, "workerinput", {}).get(_WORKER_INPUT)
        link = Link(self._hooks.address, worker and worker["launch"])
        tests = Tests(link, Names(worker["suffix"] if worker else ""))
        config.pluginmanager.register(tests, "llm-e2e-tests")
        try:
            if worker:
                return (yield)
            overseer = Overseer(link, self._hooks)
            config.pluginmanager.register(overseer, "llm-e2e-overseer")
            try:
                status = yield
            except BaseException as error:
                _report_error(link, "setup", "pytest stopped", error)
                link.call("close")
                raise
            return _close(link, status, shared_out=tests.shared_out or overseer.shared_out)
        finally:
            link.hang_up()


def _report_error(link: Link, kind: str, what: str, error: BaseException) -> None:
    output = "".join(format_exception(type(error), error, error.__traceback__))
    link.problem(kind, f"{what}: {str(error) or type(error).__name__}", output=output)


def _close(link: Link, status: int, *, shared_out: bool) -> int:
    """Return the status for the process, which is 0 only if the ledger agrees."""
    empty = status == pytest.ExitCode.NO_TESTS_COLLECTED
    passed = link.call("close", exit=0 if empty else int(status)).get("passed")
    if not passed:
        return pytest.ExitCode.TESTS_FAILED if empty or not status else status
    return pytest.ExitCode.OK if empty and shared_out else status


class Overseer:
    """The hooks of the main process alone, which under xdist also hears of the workers' troubles."""

    def __init__(self, link: Link, hooks: Hooks) -> None:
        self.shared_out = False
        self._link, self._hooks = link, hooks
        self._names = Names()
        self._unsupervised: dict[tuple[str, object], Execution] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        suite = report.nodeid.partition("::")[0]
        if report.failed:
            lines = report.longreprtext.splitlines() or [""]
            reason = next((line[1:].strip() for line in reversed(lines) if line.startswith("E  ")), lines[0])
            self._link.problem("build", f"could not collect tests: {reason}", suite=suite, output=report.longreprtext)
        elif report.skipped:
            test = self._names.new(report.nodeid, PurePosixPath(suite).name)
            if not (self._link.sharded and self._link.call("select", tests=[test]).get("others")):
                self._link.call("record", test=test, attempt={"outcome": "skipped", "message": skip_reason(report)})

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """File, once, a test that ran out of our reach: in another plugin's loop, or on a remote worker."""
        if hasattr(report, FILED) or report.when not in ("setup", "call", "teardown"):
            return
        key = (report.nodeid, getattr(report, "worker_id", None))
        self._unsupervised.setdefault(key, Execution()).add(report)
        if report.when == "teardown":
            self._link.warn("some tests ran outside pytest's usual loop, where they cannot be retried")
            test = self._names.new(report.nodeid, PurePosixPath(report.location[0]).name)
            for filing in self._unsupervised.pop(key).filings(report.location[0]):
                self._link.call("record", test=test, **{**filing, "options": {"attempts": 1}})

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if isinstance(excinfo.value, pytest.exit.Exception):
            self._link.problem("setup", f"pytest.exit was called: {excinfo.value.msg}")

    def pytest_internalerror(self, excrepr: object) -> None:
        text = str(excrepr).strip()
        self._link.problem("crash", "pytest had an internal error: " + text.rpartition("\n")[2], output=text)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        limit = session.config.getoption("maxfail")
        if limit and session.testsfailed >= limit:
            self._link.warn("-x or --maxfail stopped pytest; any tests after that are reported as not run")

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: list[Any]) -> None:
        for spec in specs:
            if spec.popen:
                spec.env.update(self._hooks.for_worker())

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        # With --dist=each, every worker runs every test.
        suffix = f" @{node.gateway.id}" if node.config.getoption("dist") == "each" else ""
        node.workerinput[_WORKER_INPUT] = {"launch": self._link.launch, "suffix": suffix}

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        self.shared_out |= getattr(node, "workeroutput", {}).get(SHARED_OUT, False)
        if error:
            # xdist may run the crashed test again elsewhere, where a pass would cover up the crash.
            self._link.problem("crash", f"xdist's worker {node.gateway.id} crashed: {error}")
