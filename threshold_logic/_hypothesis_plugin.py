"""Registers our types for `st.from_type`, once both they and Hypothesis have been imported.

Whichever comes second does it: our modules call `offer`, and Hypothesis calls `register` through
its entry point. So neither imports the other for people who use only one of them.
"""

import sys
from functools import partial
from importlib import import_module
from typing import Any

_waiting: dict[str, type] = {}


def offer(**types: type) -> None:
    """Name, for each of these types, the function in `strategies` that draws it."""
    _waiting.update(types)
    register()


def register() -> None:
    """Hand the offered types to Hypothesis if it is in use."""
    if sys.modules.get("hypothesis") is None:
        return
    strategies = import_module("hypothesis.strategies")
    for name in list(_waiting):
        if (kind := _waiting.pop(name, None)) is not None:
            strategies.register_type_strategy(kind, partial(_strategy, name))


def _strategy(name: str, _kind: type) -> Any:
    return getattr(import_module("threshold_logic.strategies"), name)()
