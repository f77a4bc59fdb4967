"""Port names, and the 0/1 values that users give them."""

from __future__ import annotations

import math
import numbers
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeGuard

from .errors import InputError, InputTypeError
from .text import counted, name_list, shown

_BITS: dict[Any, int] = {0: 0, 1: 1}


def positional_names(count: int) -> tuple[str, ...]:
    """The names `x1` to `xn` that unnamed inputs show as."""
    return tuple(f"x{position + 1}" for position in range(count))


def checked_name(name: object, role: str) -> str:
    """Return `name` if it can name a port or a gate."""
    if not isinstance(name, str):
        raise InputTypeError(f"the name of {role} must be text, not {shown(name)}")
    if not name:
        raise InputError(f"the name of {role} is empty; give it at least one character")
    return str(name)


def port_names(names: str | Iterable[str], role: str = "input") -> tuple[str, ...]:
    """Read distinct names from a list, or from text such as `"a b"` or `"a, b"`."""
    if isinstance(names, str):
        names = re.findall(r"[^\s,]+", names)
    elif not isinstance(names, Iterable) or isinstance(names, set | frozenset):
        raise InputTypeError(f"{role} names must be an ordered list or text, such as 'a b'")
    result = tuple(checked_name(name, f"an {role}") for name in names)
    if len(set(result)) < len(result):
        repeated = (name for name, count in Counter(result).items() if count > 1)
        raise InputError(f"{role} names repeat: {name_list(repeated)}; name each {role} once")
    return result


def output_index(outputs: Sequence[str], output: str | None) -> int:
    """The position of the output that `output=` picks, or of the only one."""
    if output is None and len(outputs) == 1:
        return 0
    if output is None:
        raise InputError(
            f"there are {counted(len(outputs), 'output')} ({name_list(outputs)}); "
            "pick one with output="
        )
    if output not in outputs:
        raise InputError(f"there is no output {output!r}; the outputs are {name_list(outputs)}")
    return outputs.index(output)


def is_sequence(value: object) -> TypeGuard[Sequence[Any]]:
    """Whether a value is a list, a tuple or an array, and not a single number."""
    dimensions: int = getattr(value, "ndim", 0)
    return isinstance(value, list | tuple) or dimensions > 0


def checked_bit(value: Any, subject: str) -> int:
    """Return 0 or 1 for a value that equals one of them."""
    try:
        return _BITS[value.tolist() if getattr(value, "shape", None) == () else value]
    except (KeyError, TypeError):
        raise InputError(f"{subject} must be 0 or 1, not {shown(value)}") from None


def check_names_given(wanted: Sequence[str], given: Mapping[str, object], role: str) -> None:
    """Refuse a mapping whose keys are not exactly the wanted names."""
    known = set(wanted)
    problems = []
    if missing := [name for name in wanted if name not in given]:
        problems.append(f"missing {role}: {name_list(missing)}")
    if unknown := [name for name in given if name not in known]:
        problems.append(f"unknown {role}: {name_list(unknown)}")
    if problems:
        raise InputError(f"{'; '.join(problems)}. Give one value for each of: {name_list(wanted)}")


def dict_or_keywords(values: Mapping[str, Any] | None, named: dict[str, Any]) -> Mapping[str, Any]:
    """The input values of a call that takes them either way."""
    if values is None:
        return named
    if named:
        raise InputError("give the inputs as one dict or as keywords, not both")
    if not isinstance(values, Mapping):
        raise InputTypeError(
            f"input values must be a dict by name, or keywords, not {type(values).__name__}"
        )
    return values


def input_bits(inputs: Sequence[str], values: Mapping[str, object]) -> list[int]:
    """The value of each input, in port order."""
    if type(values) is not dict:
        values = dict(dict_or_keywords(values, {}))  # a defaultdict would invent what is missing
    try:
        if len(values) == len(inputs):
            return [_BITS[values[name]] for name in inputs]
    except (KeyError, TypeError):
        pass
    check_names_given(inputs, values, "input")
    return [checked_bit(values[name], f"input {name!r}") for name in inputs]


def checked_count(value: object, option: str, least: int = 0) -> int:
    """Return an option's value if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputTypeError(f"{option} must be a whole number, not {shown(value)}")
    count: int = value.__index__()
    if count < least:
        raise InputError(f"{option} must be at least {least}, not {count}")
    return count


def checked_timeout(timeout: object) -> float:
    """The `timeout=` option in seconds, with infinity for `None`."""
    if timeout is None:
        return math.inf
    if isinstance(timeout, bool) or not isinstance(timeout, float | numbers.Real):
        raise InputTypeError(f"timeout must be seconds or None, not {shown(timeout)}")
    seconds: Any = timeout
    if not seconds >= 0:
        raise InputError(f"timeout must be at least 0 seconds, not {shown(timeout)}")
    return float(seconds) if seconds < 1e18 else math.inf


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    """Refuse a value that is not one of an option's choices."""
    if not isinstance(value, str) or value not in choices:
        *others, last = map(repr, choices)
        raise InputError(f"{option} must be {', '.join(others)} or {last}, not {shown(value)}")
