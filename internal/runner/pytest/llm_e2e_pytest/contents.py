"""Saves what objects hold, and puts it back in place.

Nothing is copied, so an object keeps its identity, and one that cannot be copied does no harm. A library's objects are
left alone unless they are plain records, because a client or a pool has to stay in step with its connections.
"""

from __future__ import annotations

import gc
import sys
import sysconfig
from collections import ChainMap, OrderedDict, UserDict, UserList, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from io import BytesIO, StringIO
from operator import is_
from types import GeneratorType, MappingProxyType, MemberDescriptorType, SimpleNamespace
from typing import Any

_ATOMS = frozenset({str, bytes, int, float, bool, type(None)})
_SEQUENCE_ITERATORS: tuple[type, ...] = (type(iter([])), type(iter(())), type(reversed([])))
_RECORD_CLASSES = (SimpleNamespace, UserDict, UserList, ChainMap)
# These attributes mark the classes of dataclasses, attrs and pydantic.
_RECORD_MARKS = ("__dataclass_fields__", "__attrs_attrs__", "__pydantic_fields_set__", "__fields_set__")
_MOCK_MODULES = ("unittest.mock", "mock.mock")
# A mock's record of calls holds the application's live objects, which are not ours to put back.
_MOCK_RECORDS = ("_mock_call_args_list", "_mock_mock_calls", "method_calls", "_mock_await_args_list")
_AUTOSPEC_RECORDS = ("call_args_list", "mock_calls", "await_args_list")
_UNSET = object()


def mock_classes() -> tuple[type, ...]:
    """Return the base class of all mocks, for each mock library that has been imported."""
    bases = (getattr(sys.modules.get(name), "NonCallableMock", None) for name in _MOCK_MODULES)
    return tuple(base for base in bases if base)


class Contents:
    """The contents of some objects, and of the objects that they hold, as they were when first added."""

    def __init__(self) -> None:
        # Holding each object keeps its id from being used again.
        self._seen: dict[int, object] = {}
        self._undo: list[Callable[[], object]] = []
        self._checks: list[tuple[object, Callable[[], bool]]] = []

    def add(self, roots: Iterable[object]) -> None:
        """Save the roots and all that they hold, apart from objects that are saved already."""
        mocks, pending = mock_classes(), list(roots)
        while pending:
            value = pending.pop()
            kind: Any = type(value)
            if kind in _ATOMS or id(value) in self._seen:
                continue
            self._seen[id(value)] = value
            # An object that refuses to be read is left alone, and must not break its test.
            with suppress(Exception):
                if issubclass(kind, mocks):
                    pending += self._save_mock(value)
                    continue
                pending += self._save_items(value)
                if _has_plain_attributes(kind):
                    pending += self._save_attributes(value)

    def used_up(self) -> list[str]:
        """Return the class names of the objects that have changed in a way that cannot be undone."""
        return [type(value).__name__ for value, is_used_up in self._checks if is_used_up()]

    def restore(self) -> None:
        """Put back whatever can be put back."""
        for undo in self._undo:
            with suppress(Exception):
                undo()

    def _save_items(self, value: Any) -> list[object]:
        """Save a container, buffer or iterator, and return what it holds."""
        kind = type(value)
        for base in (OrderedDict, dict, list, set, deque, bytearray):
            if issubclass(kind, base):
                items = _items(base, value)
                self._undo.append(partial(_refill, base, value, items))
                return items
        if issubclass(kind, (tuple, frozenset)):
            return list(value)
        if kind in (map, filter, zip, MappingProxyType):
            return gc.get_referents(value)
        if kind in (StringIO, BytesIO) and not value.closed:
            self._undo.append(partial(_rewrite, value, value.getvalue(), value.tell()))
            self._checks.append((value, lambda: value.closed))
        elif kind is GeneratorType:
            position = _position(value)
            self._checks.append((value, lambda: _position(value) != position))
        elif kind in _SEQUENCE_ITERATORS and value.__length_hint__():
            self._undo.append(partial(value.__setstate__, value.__reduce__()[2]))
            # An iterator that is asked for more than it has lets go of its sequence.
            self._checks.append((value, lambda: not gc.get_referents(value)))
            return gc.get_referents(value)
        return []

    def _save_attributes(self, value: Any) -> list[object]:
        kind: Any = type(value)
        held: list[object] = [vars(value)] if kind.__dictoffset__ else []
        for slot in _slots(kind):
            saved = _read_slot(slot, value)
            self._undo.append(partial(_write_slot, slot, value, saved))
            held.append(saved)
        return held

    def _save_mock(self, mock: object) -> list[object]:
        # Each mock has a class of its own, which holds its magic methods and properties.
        own_class = type(mock)
        self._undo.append(partial(_reset_class, own_class, dict(vars(own_class))))
        # create_autospec keeps a function's calls on a stand-in for that function.
        held: list[object] = []
        for owner in (mock, vars(mock).get("_mock_delegate")):
            attributes = getattr(owner, "__dict__", {})
            self._save_items(attributes)
            for name, value in attributes.items():
                if name in _MOCK_RECORDS or name in _AUTOSPEC_RECORDS:
                    self._save_items(value)
                elif name not in ("_mock_wraps", "_mock_methods") and not name.endswith(("call_args", "await_args")):
                    held.append(value)
        return held


@cache
def _has_plain_attributes(kind: type) -> bool:
    """Report whether instances are records, or belong to the project and not to a library."""
    if issubclass(kind, (type, Enum)):
        return False
    if issubclass(kind, _RECORD_CLASSES) or any(hasattr(kind, mark) for mark in _RECORD_MARKS):
        return True
    module = sys.modules.get(kind.__module__)
    if module is None:
        return True
    file = getattr(module, "__file__", None)
    installed = not file or "site-packages" in file or "dist-packages" in file
    return not installed and not str(file).startswith(sysconfig.get_path("stdlib"))


@cache
def _slots(kind: type) -> list[MemberDescriptorType]:
    declared = (vars(base) for base in kind.__mro__ if "__slots__" in vars(base))
    return [member for members in declared for member in members.values() if type(member) is MemberDescriptorType]


def _read_slot(slot: MemberDescriptorType, owner: object) -> object:
    try:
        return slot.__get__(owner)
    except AttributeError:
        return _UNSET


def _write_slot(slot: MemberDescriptorType, owner: object, saved: object) -> None:
    if saved is not _UNSET:
        slot.__set__(owner, saved)
    elif _read_slot(slot, owner) is not _UNSET:
        slot.__delete__(owner)


def _items(base: Any, container: object) -> list[object]:
    """List a container's items, or its keys and values in turn. The base class's methods bypass a subclass's rules."""
    if issubclass(base, dict):
        return [part for pair in base.items(container) for part in pair]
    return list(base.__iter__(container))


def _refill(base: Any, container: Any, items: list[object]) -> None:
    now = _items(base, container)
    if len(now) == len(items) and all(map(is_, now, items)):
        return
    base.clear(container)
    if issubclass(base, dict):
        for index in range(0, len(items), 2):
            base.__setitem__(container, items[index], items[index + 1])
    elif base is set:
        base.update(container, items)
    else:
        base.extend(container, items)


def _reset_class(kind: type, attributes: dict[str, object]) -> None:
    for name in set(vars(kind)) - set(attributes):
        delattr(kind, name)
    for name, value in attributes.items():
        if vars(kind).get(name, _UNSET) is not value:
            setattr(kind, name, value)


def _rewrite(buffer: Any, content: object, position: int) -> None:
    if buffer.getvalue() != content:
        buffer.seek(0)
        buffer.truncate()
        buffer.write(content)
    buffer.seek(position)


def _position(generator: Any) -> object:
    frame = generator.gi_frame
    return frame and (frame.f_lasti, [id(value) for value in frame.f_locals.values()])
