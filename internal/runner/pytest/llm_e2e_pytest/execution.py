"""One execution of a test, from set-up to teardown, and the attempts that it amounts to."""

from __future__ import annotations

from traceback import format_exception

import pytest

from . import raised
from .link import Message, head_and_tail
from .notes import Lane, Notes, Sheet

# A report attribute, so that it follows the copies that subtests, forks and xdist make.
_EVIDENCE = "llm_e2e_evidence"
_MOST_EXCEPTIONS = 100


def attach_evidence(report: pytest.TestReport, errors: list[BaseException], item: pytest.Item, sheet: Sheet) -> None:
    """Keep on a failed report what only its exceptions can tell."""
    evidence = {
        "raised": [each for error in errors for each in raised.describe(error, str(report.when))],
        "line": raised.locate(errors[0], str(item.path)),
        "of_lane": all(any(lane.error is error for lane in sheet.lanes) for error in errors),
    }
    setattr(report, _EVIDENCE, evidence)


class Execution:
    """The reports of one execution, which pytest is shown only if they give the test its result."""

    def __init__(self, at_once: int = 1, earlier: Execution | None = None) -> None:
        self.sheet = Sheet(at_once)
        self.reports: list[pytest.TestReport] = []
        self._failures: list[tuple[pytest.TestReport, Message]] = []
        # The subtests that have failed, in this execution or an earlier one.
        self._failed_subtests: set[str | None] = set(earlier._failed_subtests) if earlier else set()
        self._skipped_a_failure = False

    def add(self, report: pytest.TestReport) -> None:
        """Take the next report of a phase or of a subtest."""
        self.reports.append(report)
        evidence = vars(report).pop(_EVIDENCE, None)
        if report.failed:
            self._failures.append((report, evidence or {"raised": raised.describe_report(report)}))
        if _is_subtest(report):
            if report.failed:
                self._failed_subtests.add(report.head_line)
            elif report.skipped and report.head_line in self._failed_subtests:
                self._skipped_a_failure = True

    @property
    def outcome(self) -> str:
        """Is passed, skipped or failed. To skip a subtest that had failed is no pass."""
        if self._failures:
            return "failed"
        call = self._call()
        return "passed" if call and call.passed and not self._skipped_a_failure else "skipped"

    def _call(self) -> pytest.TestReport | None:
        calls = [report for report in self.reports if report.when == "call" and not _is_subtest(report)]
        return calls[-1] if calls else None

    def filings(self, path: str) -> list[Message]:
        """Return what to file: one attempt, or one for each lane. Path is the test's file."""
        if not self.sheet.lanes:
            seconds = sum(report.duration for report in self.reports if not _is_subtest(report))
            filing = self._filing(self.sheet, self.outcome, seconds)
            self._add_failures(filing, path, self._failures)
            return [filing]
        # Fixtures are not in any one lane, so the first stands for them.
        self.sheet.lanes[0].notes.add(self.sheet.observed)
        return [self._lane_filing(lane, path) for lane in self.sheet.lanes]

    def _filing(self, notes: Notes, outcome: str, seconds: float) -> Message:
        attempt = {"outcome": outcome, "seconds": max(seconds, 0), **notes.observed}
        if outcome == "skipped":
            attempt["message"] = head_and_tail(self._skip_reason())
        return {"attempt": attempt, "options": {**self.sheet.wishes, **notes.wishes}, **self.sheet.options}

    def _skip_reason(self) -> str:
        for report in reversed(self.reports):
            if report.skipped:
                return skip_reason(report)
        return ""

    def _lane_filing(self, lane: Lane, path: str) -> Message:
        error = lane.error
        skipped = isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception)) or not lane.finished
        filing = self._filing(lane.notes, "skipped" if skipped else "passed", lane.seconds)
        if error is not None and not skipped:
            text = head_and_tail("".join(format_exception(type(error), error, error.__traceback__)))
            filing.update(raised=raised.describe(error, "call"), failure=text)
            filing["attempt"].update(outcome="failed", output=text, file=path, line=raised.locate(error, path))
        # A failure outside the lanes, as in a teardown, is one of them all.
        self._add_failures(filing, path, [failure for failure in self._failures if not failure[1].get("of_lane")])
        return filing

    def _add_failures(self, filing: Message, path: str, failures: list[tuple[pytest.TestReport, Message]]) -> None:
        if not failures:
            return
        exceptions = filing.get("raised", []) + [each for _, evidence in failures for each in evidence["raised"]]
        if len(exceptions) > _MOST_EXCEPTIONS:
            # Those that may be system errors must survive the cut.
            exceptions.sort(key=lambda each: bool(each.get("assertion")) + (not each.get("causes")) / 2)
        text = head_and_tail("\n\n".join(report.longreprtext for report, _ in failures))
        printed = dict.fromkeys(section for report in self.reports for section in report.sections)
        output = "".join(f"\n\n--- {title} ---\n{content}" for title, content in printed if content)
        line = failures[0][1].get("line") or (failures[0][0].location[1] or 0) + 1
        filing.update(raised=exceptions[:_MOST_EXCEPTIONS], failure=text)
        filing["attempt"].update(outcome="failed", output=head_and_tail(text + output), file=path, line=line)

    def overrule(self, outcome: str) -> None:
        """Make the reports say passed or failed, where the attempts together say what no single one did."""
        report = self._call() or self.reports[0]
        vars(report).pop("wasxfail", None)
        if outcome == "passed":
            report.outcome, report.longrepr = "passed", None
        else:
            report.outcome = "failed"
            report.longrepr = "llm-e2e: this test's attempts, taken together, did not pass; see its report"


def _is_subtest(report: pytest.TestReport) -> bool:
    return type(report).__name__.lower() == "subtestreport"


def skip_reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    """Say why a report is skipped. An expected failure counts as a skip."""
    if hasattr(report, "wasxfail"):
        return f"expected to fail: {report.wasxfail}".removesuffix(": ")
    reason = report.longrepr[2] if isinstance(report.longrepr, (tuple, list)) else report.longreprtext
    return reason.removeprefix("Skipped: ")
