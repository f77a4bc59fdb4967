"""Objects and dicts that refuse edits."""

from __future__ import annotations

from typing import Any, NoReturn, TypeVar

from .errors import ReadOnlyError

Key = TypeVar("Key")
Value = TypeVar("Value")

HOW_TO_EDIT = (
    "a Circuit is immutable; edit circuit.graph.copy() and pass it to Circuit.from_networkx, "
    "with outputs= if those change"
)


class Frozen:
    """A base for immutable classes; they fill `vars(self)` once, when made."""

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise ReadOnlyError(f"a {type(self).__name__} is immutable; make a new one instead")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)


def _refuse_edit(*_args: object, **_kwargs: object) -> NoReturn:
    raise ReadOnlyError(HOW_TO_EDIT)


class FrozenDict(dict[Key, Value]):
    """A dict that raises on edits. Its `copy()` is an ordinary dict."""

    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = _refuse_edit
    clear = pop = popitem = setdefault = update = _refuse_edit

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)
