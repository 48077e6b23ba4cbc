"""The client's exceptions.

The plugin reads a failure's cause from `llm_e2e_kind` and `llm_e2e_rule`. It is released separately, so those
names never change.
"""


class CheckFailed(AssertionError):
    """The answer was not good enough. Another attempt may do better."""

    llm_e2e_kind = "assertion"
    llm_e2e_rule = "check"


class SystemFailure(RuntimeError):
    """Something other than the answer's quality went wrong, so the test is not retried."""

    def __init__(self, message: str, kind: str = "unknown", rule: str = "declared") -> None:
        """Kind is one of the report's kinds, such as "timeout", "server" or "setup"."""
        super().__init__(message)
        self.llm_e2e_kind = kind
        self.llm_e2e_rule = rule


class EmptyReplyError(SystemFailure):
    """Every reply to a request was blank."""
