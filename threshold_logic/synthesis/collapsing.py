"""Collapsing a gate into a gate that reads it, by algebra alone and so at any width."""

from __future__ import annotations

from .limits import Limits
from .netlist import Rule
from .proving import require


def collapsed(reader: Rule, node: int, rule: Rule, limits: Limits) -> Rule | None:
    """One gate for `reader` with `rule` in place of its fan-in `node`, if scaling can give one.

    The reader depends on two sums, the inner gate's and that of its other fan-ins, and rises with
    both. So it is enough to part the lowest corners of the region where it fires from the highest
    corners of the rest.
    """
    rest, weight = reader.without(node)
    bound = rest.threshold
    if weight < 0:
        rule, bound, weight = rule.negated(), bound - weight, -weight
    (least, most), (rest_least, rest_most), inner = rule.span(), rest.span(), rule.threshold
    if not (least <= inner < most and rest_least <= bound < rest_most + weight):
        return None
    firing = [(inner + 1, max(bound - weight + 1, rest_least))]
    resting = [(inner, min(bound, rest_most))]
    rest_scale = 1
    if bound < rest_most:  # the other fan-ins can fire the reader alone
        firing.append((least, bound + 1))
        rest_scale = inner - least + 1
    if bound - weight >= rest_least:  # or hold it back alone
        resting.append((most, bound - weight))
        rest_scale = max(rest_scale, most - inner)
    inner_scale = resting[0][1] - firing[0][1] + 1
    threshold = max(inner_scale * x + rest_scale * y for x, y in resting)
    if min(inner_scale * x + rest_scale * y for x, y in firing) <= threshold:
        return None
    require(inner_scale > 0 and rest_scale > 0, "collapsing")
    scaled = Rule(rest.fanins, tuple([rest_scale * w for w in rest.weights]), 0)
    merged = scaled.plus(rule, inner_scale, threshold)
    if len(merged.fanins) < len(rest.fanins) + len(rule.fanins) or not merged.fits(limits):
        merged = merged.tightened()
    return merged if merged.fits(limits) else None


def dissolved(reader: Rule, node: int, total: Rule, limits: Limits) -> Rule | None:
    """The reader without its fan-in `node`, whose value is `total`'s sum less its threshold."""
    rest, weight = reader.without(node)
    merged = rest.plus(total, weight, rest.threshold + weight * total.threshold)
    if merged.fits(limits) or (merged := merged.tightened()).fits(limits):
        return merged
    return None
