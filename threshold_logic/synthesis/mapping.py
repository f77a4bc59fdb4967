"""Covering a network of ANDs with threshold gates.

Each cut is built as one gate if its function is a threshold function. Otherwise it is a parity
of two gates or a sum of products, which are alternatives that the network's own structure lacks.
"""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from threshold_logic.core.collector import collector_paused

from .building import and_operands
from .covers import Cover
from .kernels import matching
from .kernels.compiling import Array
from .kernels.cuts import NODE, choose_cuts, mark_cover
from .kernels.matching import UNBUILDABLE
from .limits import Limits
from .netlist import Netlist

_BATCH = 10_000  # nodes between two chances for Ctrl-C


class Style(NamedTuple):
    """How the mapper prices its choices.

    Attributes:
        pricing: `AS_GATES`; `AS_SUMS`, where any cut takes one level but gates grow wide; or
            `AS_ANDS`, which balances the Boolean network for a later mapping.
        cuts: The cuts that each node keeps.
        recoveries: The rounds of area recovery.
        parity_area: The price of a parity's top gate, which later passes can often remove.
        cube_area: The price of each further gate of a sum of products.
        most_cubes: The most products in such a sum.
    """

    pricing: int = matching.AS_GATES
    cuts: int = 8
    recoveries: int = 2
    parity_area: float = 0.3
    cube_area: float = 1.0
    most_cubes: int = 8


@collector_paused()
def map_cuts(subject: Netlist, limits: Limits, depth: int | None, style: Style) -> Netlist:
    """Cover the two-input ANDs with few gates, within `depth` or as near to it as can be.

    Other gates stay as they are. Each cut is proved against the ANDs that it replaces.
    """
    operands = [and_operands(rule) for rule in subject.rules]
    nodes, fanins = _flat(subject, operands)
    cuts = np.zeros((len(nodes), style.cuts + 1), matching.CUT)
    options = _options(limits, style)
    sinks = np.array(subject.sinks, np.int64) >> 1
    nodes["is_sink"][sinks] = 1
    for round_ in range(style.recoveries + 1):
        options["for_depth"] = depth is not None and not round_
        for start in range(1, len(nodes), _BATCH):
            stop = min(start + _BATCH, len(nodes))
            choose_cuts(nodes, fanins, cuts, options, matching.chow_table(), start, stop)
        nodes["readers"], nodes["required"] = np.bincount(sinks, minlength=len(nodes)), UNBUILDABLE
        if depth is not None:
            nodes["required"][sinks] = max(
                min(depth, UNBUILDABLE), nodes["arrival"][sinks].max(initial=0)
            )
        mark_cover(nodes, fanins, cuts)
        nodes["sharing"] = (nodes["sharing"] + 2 * np.maximum(nodes["readers"], 1)) / 3
    needed = np.flatnonzero(nodes["readers"][subject.first_gate :]) + subject.first_gate
    cover = Cover(subject, operands, limits, style.pricing == matching.AS_SUMS)
    fields = (
        cuts[needed, 0][name].tolist() for name in ("size", "leaves", "kind", "form", "table")
    )
    for node, size, leaves, kind, form, table in zip(needed.tolist(), *fields, strict=True):
        if operands[node]:
            shape = (table,) if kind == matching.PARITY else tuple(form)
            cover.add_cut(node, leaves[:size], kind, shape)
        else:
            cover.add_kept(node)
    return cover.netlist()


def _flat(subject: Netlist, operands: list[tuple[int, int] | None]) -> tuple[Array, Array]:
    nodes = np.zeros(len(operands), NODE)
    nodes["left"], nodes["right"] = np.array([pair or (0, 0) for pair in operands]).T
    kept = [() if pair else rule.fanins for pair, rule in zip(operands, subject.rules, strict=True)]
    bounds = list(accumulate(map(len, kept), initial=0))
    nodes["start"], nodes["stop"] = bounds[:-1], bounds[1:]
    nodes["sharing"], nodes["required"] = np.maximum(subject.reader_counts(), 1), UNBUILDABLE
    return nodes, np.array([fanin for fanins in kept for fanin in fanins], np.int64)


def _options(limits: Limits, style: Style) -> Array:
    options = np.zeros(1, matching.SETTINGS)
    options["max_fan_in"] = min(limits.max_fan_in or UNBUILDABLE, UNBUILDABLE)
    options["max_weight"] = min(limits.max_weight or UNBUILDABLE, UNBUILDABLE)
    for name in ("pricing", "parity_area", "cube_area", "most_cubes"):
        options[name] = getattr(style, name)
    return options
