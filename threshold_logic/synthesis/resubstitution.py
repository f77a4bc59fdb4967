"""Removing gates: a gate goes when each of its readers can do without it."""

from __future__ import annotations

import random
from collections.abc import Callable

from .collapsing import collapsed, dissolved
from .editing import Editor
from .limits import Limits
from .netlist import Rule
from .refitting import Refitter

_MOST_READERS = 6  # of a gate whose readers are refitted one by one


def collapse_gates(editor: Editor, limits: Limits) -> None:
    """Collapse each gate into its readers, where all of them can take it."""
    for node in editor.order():
        if node in editor.live and node not in editor.sink_nodes:
            _substitute(editor, node, editor.rules[node], collapsed, limits)


def remove_gates(refitter: Refitter, horizon: int, chance: random.Random, *, shake: bool) -> None:
    """Try to remove each gate in turn, within a depth of `horizon` or else the present one.

    With `shake`, a gate that stays is refitted all the same, which gives later tries new signals
    and other don't-cares to work with.
    """
    editor = refitter.editor
    for node in editor.schedule(horizon):
        if node in editor.live:
            editor.hasten(node)
            if node not in editor.sink_nodes:
                _remove(refitter, node, chance)
        if node in editor.live:
            if shake:
                refitter.refit(node)
            editor.hasten(node)


def _remove(refitter: Refitter, node: int, chance: random.Random) -> None:
    editor, limits = refitter.editor, refitter.working_limits
    widest = max(len(editor.rules[reader].fanins) for reader in editor.readers[node])
    if widest > 2 * refitter.reach.fan_in or _substitute(
        editor, node, editor.rules[node], collapsed, limits
    ):
        return
    total = refitter.as_sum(node, editor.deadline(node) + 1)
    if total and _substitute(editor, node, total, dissolved, limits):
        return
    readers = list(editor.readers[node])
    if len(readers) <= _MOST_READERS:
        chance.shuffle(readers)
        # Readers that let go stay so even if a later one cannot: it costs nothing, and stirs.
        for reader in readers:
            if reader in editor.readers[node] and not _let_go(refitter, reader, node, chance):
                break


def _substitute(
    editor: Editor,
    node: int,
    rule: Rule,
    merge: Callable[[Rule, int, Rule, Limits], Rule | None],
    limits: Limits,
) -> bool:
    changes = {}
    for reader in editor.readers[node]:
        if (merged := merge(editor.rules[reader], node, rule, limits)) is None:
            return False
        changes[reader] = merged
    editor.replace(changes)
    return True


def _let_go(refitter: Refitter, reader: int, node: int, chance: random.Random) -> bool:
    editor = refitter.editor
    if refitter.refit(reader, without=node):
        return True
    if merged := collapsed(editor.rules[reader], node, editor.rules[node], refitter.working_limits):
        editor.replace({reader: merged})
        return True
    siblings = [
        fanin
        for fanin in editor.rules[reader].fanins
        if fanin != node and fanin in editor.live and fanin not in editor.sink_nodes
        if len(editor.readers[fanin]) <= 2
    ]
    chance.shuffle(siblings)
    tries = ((sibling, held) for sibling in siblings[: refitter.reach.siblings] for held in (0, 1))
    return any(refitter.hand_over(node, reader, sibling, held) for sibling, held in tries)
