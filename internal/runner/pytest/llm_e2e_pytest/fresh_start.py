"""Gives a retry the parameters and the mocks that the test's first attempt had."""

from __future__ import annotations

import gc
from collections.abc import Generator
from contextlib import suppress
from functools import wraps
from typing import Any
from weakref import WeakValueDictionary

import pytest

from .contents import Contents, mock_classes


class FreshStartPlugin:
    """Saves the running test's parameters, and every mock that outlives an attempt.

    A mock can be anywhere, such as patched into the application, so mocks are noted as they are made.
    """

    def __init__(self) -> None:
        self._watched: set[type] = set()
        # Mocks by their ids. Those that earlier tests made are mostly garbage, so they count as lasting only once used.
        self._lasting: WeakValueDictionary[int, Any] = WeakValueDictionary()
        self._made_by_test: WeakValueDictionary[int, Any] = WeakValueDictionary()
        self._made_earlier: WeakValueDictionary[int, Any] = WeakValueDictionary()
        # Whether the running test or one of its function-scoped fixtures has started.
        self._in_own_code = False
        self._parameters: list[object] = []
        self._contents = Contents()

    def save(self, item: pytest.Item) -> None:
        """Call this before the item's first attempt."""
        self._parameters = list(getattr(getattr(item, "callspec", None), "params", {}).values())
        self._made_earlier.update(self._made_by_test)
        self._made_by_test.clear()
        self._in_own_code = False
        self._contents = Contents()
        self._save_more()

    def used_up(self) -> list[str]:
        """Return the class names of the objects that the attempt has changed for good, such as generators."""
        return self._contents.used_up()

    def restore(self) -> None:
        """Undo an attempt's changes."""
        # Such a mock is usually garbage by now, but a module that the attempt imported may have kept it.
        for mock in list(self._made_by_test.values()):
            with suppress(Exception):
                type(mock).reset_mock(mock)
        self._contents.restore()

    def _save_more(self) -> None:
        self._watch_mocks()
        self._contents.add([*self._parameters, *self._lasting.values()])

    def _watch_mocks(self) -> None:
        for base in set(mock_classes()) - self._watched:
            self._watched.add(base)
            self._lasting.update({id(each): each for each in gc.get_objects() if base in type(each).__mro__})
            self._note_instances(base)

    def _note_instances(self, base: Any) -> None:
        initialize, set_attribute = base.__init__, base.__setattr__

        @wraps(initialize)
        def noting(mock: object, /, *args: object, **kwargs: object) -> None:
            initialize(mock, *args, **kwargs)
            (self._made_by_test if self._in_own_code else self._lasting)[id(mock)] = mock

        # A call of a mock, too, begins by setting one of its attributes.
        @wraps(set_attribute)
        def saving(mock: object, name: str, value: object) -> None:
            if self._made_earlier.pop(id(mock), None) is not None:
                self._lasting[id(mock)] = mock
                self._contents.add([mock])
            set_attribute(mock, name, value)

        base.__init__, base.__setattr__ = noting, saving

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> Generator[None, object, object]:
        """Keep what a wider fixture's set-up does, because it will not run again for a retry."""
        if request.scope == "function":
            self._in_own_code = True
            return (yield)
        in_own_code, self._in_own_code = self._in_own_code, False
        try:
            return (yield)
        finally:
            # If the test asked for the fixture halfway through, saving everything anew would keep the test's changes.
            if not in_own_code:
                self._contents = Contents()
            self._save_more()
            self._in_own_code = in_own_code

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self) -> None:
        self._in_own_code = True
