"""Comparing literals by their decision diagrams, which are equal exactly when they are.

Sums, parities and counts have small diagrams however they are wired, and defeat the solver.
"""

from __future__ import annotations

import numpy as np

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import FALSE, SOURCE_NODE, TRUE, XOR_NODE

from .bdd import Store, branch, combine, decision, new_store
from .classes import Classes, RowFound
from .graph import NONE, Nodes, Numbers


def compare_outputs(classes: Classes, steps: int, deep_first: bool = True, skip: int = 0) -> int:
    """Settle the pairs of outputs, shallowest first, until the steps run out, and count them.

    The order of the variables follows each pair's deeper side, or else its shallower one.
    The `skip` shallowest pairs are left alone.
    """
    order = classes.shallowest_first()[skip:]
    values = np.zeros(len(classes.nodes), np.int32)
    store = new_store(classes.source_count, steps)
    pairs = classes.pairs[order]
    levels = classes.nodes["level"][pairs >> 1]
    swapped = (levels[:, 0] < levels[:, 1]) == deep_first
    pairs[swapped] = pairs[swapped, ::-1]
    settled = _compare(classes.nodes, pairs, store, values)
    if settled == NONE:
        raise RowFound(values[1 : classes.source_count + 1].tolist())
    classes.mark_proved(order[:settled])
    return settled


@jit
def _compare(nodes: Nodes, pairs: Numbers, store: Store, values: Numbers) -> int:
    """How many pairs in a row are equal; or NONE, with sources' `values` that split a pair."""
    visit = nodes[0].visit = nodes[0].visit + 1
    nodes[0].note = FALSE
    stack, variables = np.empty(len(nodes) + 2, np.int32), np.empty(len(nodes), np.int32)
    count = 0
    for index in range(len(pairs)):
        a, b = pairs[index, 0], pairs[index, 1]
        stack[0], stack[1], depth = b >> 1, a >> 1, 2
        while depth:
            this = nodes[stack[depth - 1]]
            x, y = this.left >> 1, this.right >> 1
            if this.visit == visit:
                depth -= 1
            elif this.kind == SOURCE_NODE:  # each new variable goes on top of the last
                count += 1
                variables[count] = stack[depth - 1]
                this.visit, this.note = visit, decision(store, count, FALSE, TRUE)
            elif nodes[x].visit != visit or nodes[y].visit != visit:
                x_first = nodes[y].visit == visit or nodes[x].level >= nodes[y].level
                stack[depth] = x if x_first and nodes[x].visit != visit else y
                depth += 1
            else:
                f, g = nodes[x].note ^ this.left & 1, nodes[y].note ^ this.right & 1
                this.visit, this.note = visit, combine(store, this.kind == XOR_NODE, f, g)
                if this.note == NONE:
                    return index
        f, g = nodes[a >> 1].note ^ a & 1, nodes[b >> 1].note ^ b & 1
        if f != g:
            _tell_apart(store, f, g, variables, values)
            return NONE
    return len(pairs)


@jit_inner
def _tell_apart(store: Store, f: int, g: int, variables: Numbers, values: Numbers) -> None:
    while max(f, g) > TRUE:
        first, second = store.decisions[f >> 1], store.decisions[g >> 1]
        variable = max(first.variable, second.variable)
        value = branch(first, f, variable, False) == branch(second, g, variable, False)
        f, g = branch(first, f, variable, value), branch(second, g, variable, value)
        values[variables[variable]] = value
