"""A sum of products as gates. The top gate computes the first product along with the OR."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .netlist import Rule, rule_on


def product_rules(cubes: Sequence[Sequence[int]]) -> list[Rule]:
    """An AND for each list of literals that needs a gate of its own."""
    return [rule_on(cube, [1] * len(cube), len(cube) - 1) for cube in cubes[1:] if len(cube) > 1]


def sum_rule(cubes: Sequence[Sequence[int]], products: Iterable[int], inverted: bool) -> Rule:
    """The top gate, given the nodes of `product_rules`."""
    first = cubes[0]
    terms = [cube[0] for cube in cubes[1:] if len(cube) == 1] + [2 * node for node in products]
    rule = rule_on([*first, *terms], [1] * len(first) + [len(first)] * len(terms), len(first) - 1)
    return rule.negated() if inverted else rule
