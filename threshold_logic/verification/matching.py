"""Which port of one function stands for which port of another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from threshold_logic.convert import Function
from threshold_logic.core import InputError
from threshold_logic.core.ports import check_choice
from threshold_logic.core.text import counted, name_list

Match: TypeAlias = Literal["name", "position"]


class Matching(NamedTuple):
    """The ports of two functions, paired.

    Attributes:
        inputs: The inputs that the two share, under the first function's names.
        first: For each input of the first function, its position in `inputs`.
        second: The same for the second function.
        outputs: For each output of the first function, its partner's position in the second.
    """

    inputs: tuple[str, ...]
    first: tuple[int, ...]
    second: tuple[int, ...]
    outputs: tuple[int, ...]


def match_ports(first: Function, second: Function, match: Match = "name") -> Matching:
    """Pair the ports of two functions, or raise an `InputError` that lists the odd ones.

    Named inputs match by name and unnamed ones by position. Text may mention only some of the
    other side's inputs. Single outputs match whatever their names.

    Examples:
        >>> from threshold_logic.convert import as_function
        >>> match_ports(as_function("b"), as_function("a & b"))
        Matching(inputs=('a', 'b'), first=(1,), second=(0, 1), outputs=(0,))
    """
    check_choice("match", match, get_args(Match))
    return Matching(
        *_match_inputs(first, second, match), _match_outputs(first.outputs, second.outputs, match)
    )


def _match_inputs(
    first: Function, second: Function, match: Match
) -> tuple[tuple[str, ...], tuple[int, ...], tuple[int, ...]]:
    by_position = match == "position" or not (first.named and second.named)
    if by_position and len(first.inputs) == len(second.inputs):
        in_order = tuple(range(len(first.inputs)))
        return first.inputs, in_order, in_order
    for whole, part in (first, second), (second, first):
        fits = part.from_text or len(part.inputs) == len(whole.inputs)
        names_count = match == "name" or not part.inputs
        if fits and names_count and set(whole.inputs).issuperset(part.inputs):
            shared = whole.inputs
            return shared, _positions(first.inputs, shared), _positions(second.inputs, shared)
    raise _mismatch("input", first.inputs, second.inputs, by_position)


def _match_outputs(first: Sequence[str], second: Sequence[str], match: Match) -> tuple[int, ...]:
    if len(first) == len(second) and (match == "position" or len(first) == 1):
        return tuple(range(len(first)))
    if set(first) == set(second):
        return _positions(first, second)
    raise _mismatch("output", first, second, match == "position")


def _positions(names: Sequence[str], among: Sequence[str]) -> tuple[int, ...]:
    position = {name: index for index, name in enumerate(among)}
    return tuple(position[name] for name in names)


def _mismatch(
    role: str, first: Sequence[str], second: Sequence[str], by_position: bool
) -> InputError:
    if by_position:
        return InputError(
            f"the {role}s cannot be matched by position: the first function has "
            f"{counted(len(first), role)} ({name_list(first)}) and the second has "
            f"{len(second):,} ({name_list(second)}). Give both the same {role}s."
        )
    shared = set(first) & set(second)
    problems = [
        f"only the {side} has {name_list(odd)}"
        for side, names in (("first", first), ("second", second))
        if (odd := [name for name in names if name not in shared])
    ]
    remedy = ", or match by position" if len(first) == len(second) else ""
    return InputError(
        f"the {role}s do not match: {'; '.join(problems)}. Give both the same {role}s{remedy}."
    )
