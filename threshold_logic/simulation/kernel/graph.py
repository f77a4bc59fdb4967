"""A logic network as arrays, for compiled code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from threshold_logic.core.jit import jit_inner
from threshold_logic.lowering import COUNT_NODE, CountingNetwork, LogicNetwork


class Graph(NamedTuple):
    """The fields of a `CountingNetwork`, and the literals that are wanted from it."""

    sources: int
    kinds: Any
    left: Any
    right: Any
    counted: Any
    sinks: Any


def graph_of(network: LogicNetwork, literals: Sequence[int]) -> Graph:
    """Copy a network into arrays."""
    counted = network.counted if isinstance(network, CountingNetwork) else ()
    fields = network.kinds, network.left, network.right, counted, literals
    return Graph(network.source_count, *(np.array(field, np.int32) for field in fields))


@jit_inner
def use_operands(graph: Graph, node: int, uses: Any) -> None:
    """Count one more use of each node that `node` reads, as `CountingNetwork.operands` lists."""
    if graph.kinds[node] != COUNT_NODE:
        uses[graph.left[node] >> 1] += 1
        uses[graph.right[node] >> 1] += 1
    elif graph.right[node]:
        uses[node - graph.right[node]] += 1
    else:
        start = graph.left[node]
        for i in range(graph.counted[start]):
            uses[graph.counted[start + 1 + i] >> 1] += 1


@jit_inner
def hash_of(a: int, b: int, c: int) -> int:
    """Mix three node numbers or literals, for a table whose size is a power of two."""
    key = a * 0x9E3779B1 + b * 0x85EBCA6B + c * 0x27D4EB2F
    return key ^ key >> 17
