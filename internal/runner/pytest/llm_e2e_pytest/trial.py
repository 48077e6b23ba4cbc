"""All the executions of one test, of which pytest gets to see one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from time import sleep

import pytest

from . import raised, rewind
from .environment import ATTEMPT
from .execution import Execution
from .link import Link, Message

# Set on the reports of tests that have been filed. It travels from xdist's workers with them.
FILED = "llm_e2e_filed"

_OUTCOME_OF_STATUS = {"passed": "passed", "flaky": "passed", "skipped": "skipped"}


class Trial:
    """Holds back a test's reports until the ledger has settled it.

    Terminal, JUnit, --maxfail and the exit status all follow the reports, so none of them
    learns of an attempt that was retried.
    """

    def __init__(
        self, link: Link, test: Message, item: pytest.Item, nextitem: pytest.Item | None, wishes: Message
    ) -> None:
        self.item = item
        self.execution = Execution()
        self._link, self._test, self._nextitem, self._wishes = link, test, nextitem, wishes
        self._hooks = item.ihook
        self._start = rewind.Start(item)
        self._grant: Message = {}
        self._attempts = 0
        self._is_filed = False
        self._latest: dict[str, Execution] = {}

    @contextmanager
    def executing(self) -> Iterator[None]:
        """Surround one run of pytest's protocol for the item."""
        if self._attempts:
            sleep(self._grant.get("wait_seconds", 0))
            self._start.restore()
            self.execution, self._is_filed = Execution(self._grant.get("at_once", 1), self.execution), False
        self._link.call("begin", test=self._test)
        os.environ[ATTEMPT] = str(self._attempts + 1)
        self.execution.sheet.wishes.update(self._wishes)
        held: dict[str, object] = {
            "pytest_runtest_logstart": self._log_start,
            "pytest_runtest_logreport": self._log_report,
            "pytest_runtest_logfinish": self._log_finish,
        }
        with self.execution.sheet, rewind.hooks_replaced(self.item.session, held), rewind.wider_scopes_kept(self.item):
            yield
            if not self._is_filed and self.execution.reports:
                self._file()

    @property
    def again(self) -> bool:
        """Whether the ledger has asked for another execution."""
        return self._is_filed and bool(self._grant.get("again"))

    def _log_start(self, **arguments: object) -> None:
        if not self._attempts:
            self._hooks.pytest_runtest_logstart(**arguments)

    def _log_finish(self, **arguments: object) -> None:
        if not self.again:
            self._hooks.pytest_runtest_logfinish(**arguments)

    def _log_report(self, report: pytest.TestReport) -> None:
        if self._is_filed:
            # Some plugin runs the test more than once. What it reports still counts in the exit status.
            self._show(report)
            return
        self.execution.add(report)
        if report.when == "teardown":
            self._file()

    def _file(self) -> None:
        self._is_filed = True
        for filing in self.execution.filings(str(self.item.path)):
            if "raised" in filing:
                filing.update(reproduce=["pytest", self._argument()], directory=str(self._directory()))
            self._grant = self._link.call("record", test=self._test, **filing)
            self._attempts += 1
        self._latest[self.execution.outcome] = self.execution
        if not self.again:
            self._conclude()

    def _directory(self) -> os.PathLike[str]:
        return self.item.config.invocation_params.dir

    def _argument(self) -> str:
        try:
            path = os.path.relpath(self.item.path, self._directory())
        except ValueError:
            path = str(self.item.path)
        _, separator, name = self.item.nodeid.partition("::")
        return path.replace(os.sep, "/") + separator + name

    def _conclude(self) -> None:
        status = self._grant.get("status")
        outcome = _OUTCOME_OF_STATUS.get(status, "failed") if status else self.execution.outcome
        shown = self._latest.get(outcome, self.execution)
        if shown is not self.execution:
            rewind.forget_failed_subtests(self.item)
        if outcome not in (shown.outcome, "skipped"):
            shown.overrule(outcome)
        teardown = shown.reports.pop() if shown.reports[-1].when == "teardown" else None
        for report in shown.reports:
            self._show(report)
        teardown = self._finish_wider_scopes(teardown)
        if teardown:
            self._show(teardown)

    def _finish_wider_scopes(self, teardown: pytest.TestReport | None) -> pytest.TestReport | None:
        """Return the teardown report to show, which is a new one if a wider fixture broke."""
        session, known = self.item.session, len(self.item._report_sections)
        stopping = session.shouldfail or session.shouldstop
        call = rewind.tear_down_wider_scopes(self.item, None if stopping else self._nextitem)
        if call is None:
            return teardown
        if call.excinfo is None:
            if teardown:
                teardown.duration += call.duration
                printed = self.item._report_sections[known:]
                teardown.sections += [(f"Captured {stream} {when}", text) for when, stream, text in printed]
            return teardown
        report: pytest.TestReport = self._hooks.pytest_runtest_makereport(item=self.item, call=call)
        if report.failed:
            first = raised.describe(call.excinfo.value, "teardown")[0]
            message = f"a shared fixture's teardown, after {self._test['name']}, raised {first['classes'][0]}"
            self._link.problem(
                "setup", f"{message}: {first['message']}", suite=self._test["suite"], output=report.longreprtext
            )
        if teardown and teardown.failed:
            teardown.sections.append(("Teardown of a shared fixture", report.longreprtext))
            return teardown
        return report

    def _show(self, report: pytest.TestReport) -> None:
        setattr(report, FILED, True)
        self._hooks.pytest_runtest_logreport(report=report)
