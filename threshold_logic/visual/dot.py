"""A circuit in Graphviz's DOT language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from ..convert import FunctionLike, compile
from ..core.exact import Number
from . import palette
from .lettering import short_number
from .schematic.parts import Part, circuit_parts

_LONGEST_TEXT = 200


def to_dot(
    f: FunctionLike,
    values: Mapping[str, Any] | None = None,
    *,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> str:
    """Write a circuit of any size as DOT text, for Graphviz to lay out.

    It shows what `draw_circuit` shows and takes the same arguments. Nodes are numbered, and
    names appear only in their labels.

    Examples:
        >>> print(to_dot("a & ~b"))
        digraph circuit {
        ...
          n1 -> n2 [label="−1", style=dashed, ...];
        ...
    """
    circuit = compile(f, inputs=inputs, dialect=dialect)
    return "\n".join(_lines(circuit_parts(circuit, values, _LONGEST_TEXT, _LONGEST_TEXT)))


def _lines(parts: Sequence[Part]) -> Iterator[str]:
    ink = f'fontname="Helvetica", fontcolor="{palette.INK}"'
    yield "digraph circuit {"
    yield f'  graph [rankdir=LR, bgcolor="{palette.PAPER}"];'
    yield (
        f'  node [{ink}, style=filled, color="{palette.BLUE}", fillcolor="{palette.PALE_BLUE}"];'
    )
    yield f'  edge [{ink}, color="{palette.INK}", arrowsize=0.7];'
    for number, part in enumerate(parts):
        yield f"  n{number} [{_node_style(part)}];"
    sources = [f"n{number}" for number, part in enumerate(parts) if part.is_source]
    sinks = [f"n{number}" for number, part in enumerate(parts) if part.is_sink]
    for rank, nodes in (("source", sources), ("sink", sinks)):
        if nodes:
            yield f"  {{rank={rank}; {'; '.join(nodes)}}}"
    edge_style = cache(_edge_style)
    for number, part in enumerate(parts):
        for position, source in enumerate(part.fanins):
            style = f" [{edge_style(part.weights[position])}]" if part.weights else ""
            yield f"  n{source} -> n{number}{style};"
    yield "}\n"


def _node_style(part: Part) -> str:
    label = "\\n".join(_escaped(line) for line in (part.caption, part.text) if line)
    style = f'label="{label}"'
    fill = None if part.value is None else palette.LIT if part.value else palette.PAPER
    if part.is_source or part.is_sink:
        style += f', shape=box, color="{palette.MUTED}"'
        fill = fill or palette.PORT
    return f'{style}, fillcolor="{fill}"' if fill else style


def _edge_style(weight: Number) -> str:
    negative = f', style=dashed, color="{palette.RED}", fontcolor="{palette.RED}"'
    return f'label="{short_number(weight, _LONGEST_TEXT)}"{negative if weight < 0 else ""}'


def _escaped(text: str) -> str:
    # Graphviz reads both backslash escapes and HTML entities inside a quoted label.
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
