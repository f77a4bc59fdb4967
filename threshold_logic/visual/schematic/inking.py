"""A layout as SVG elements.

There are no ids, style sheets or scripts, so pictures can share a page and survive sanitisers.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise

from .. import palette
from ..lettering import short_name, text_width
from .layout import (
    ARROW,
    CAPTION_SIZE,
    GATE_RADIUS,
    TEXT_SIZE,
    WEDGE,
    WEIGHT_SIZE,
    Layout,
    Point,
    Shape,
    Wire,
)

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"

_Inked = dict[tuple[Point, float], float]  # from a corner toward a height, the x reached so far


def schematic_svg(layout: Layout, title: str) -> str:
    """The whole picture."""
    values = [shape.part.value for shape in layout.shapes]
    # A stretch that wires share is inked once, and solid if any of them is.
    wires = sorted(layout.wires, key=lambda wire: (values[wire.source] == 1, wire.negative))
    inked: _Inked = {}
    elements = [element for wire in wires for element in _wire(wire, values[wire.source], inked)]
    for source, (x, y) in layout.forks:
        colour = _wire_colour(False, values[source])
        elements.append(f'<circle cx="{_n(x)}" cy="{_n(y)}" r="3" fill="{colour}"/>')
    elements += ("".join(_shape(shape)) for shape in layout.shapes)
    return _document(layout.width, layout.height, title, elements)


def card_svg(heading: str, lines: Sequence[str]) -> str:
    """A few lines of text in place of a picture."""
    width = 36 + max(text_width(line, TEXT_SIZE) for line in (heading, *lines))
    elements = [_text(heading, 18, 30, TEXT_SIZE, palette.INK, "start")]
    for row, line in enumerate(lines):
        elements.append(_text(line, 18, 54 + 20 * row, WEIGHT_SIZE, palette.MUTED, "start"))
    return _document(width, 52 + 20 * len(lines), heading, elements)


def _document(width: float, height: float, title: str, elements: Iterable[str]) -> str:
    width, height = round(width), round(height)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="{_FONTS}" '
        'style="max-width:100%;height:auto">',
        f"<title>{escape(title, quote=False)}</title>",
        f'<rect class="paper" x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="8" '
        f'fill="{palette.PAPER}" stroke="{palette.RULE}"/>',
        *elements,
        "</svg>\n",
    ]
    return "\n".join(lines)


def _wire(wire: Wire, value: int | None, inked: _Inked) -> Iterator[str]:
    x, y = wire.corners[-1]
    route = _route([*wire.corners[:-1], (x - ARROW + 1, y)], inked)
    colour = _wire_colour(wire.negative, value)
    kind, dashes = ("wire negative", ' stroke-dasharray="6 3"') if wire.negative else ("wire", "")
    yield (
        f'<path class="{kind}" d="{route}" fill="none" stroke="{colour}" '
        f'stroke-width="{2.4 if value else 1.4}"{dashes}/>'
    )
    yield f'<path d="M{_n(x)} {_n(y)}l-{ARROW} -3.5v7z" fill="{colour}"/>'
    if wire.label:
        ink = palette.RED if wire.negative else palette.INK
        yield _text(wire.label, wire.label_end, y - 5, WEIGHT_SIZE, ink, "end")


def _route(corners: Sequence[Point], inked: _Inked) -> str:
    """Path data for the part of a route that no earlier wire has drawn."""
    route = ""
    for (x0, y0), (x1, y1) in pairwise(corners):
        reached = inked.get(((x0, y0), y1), x0)
        if reached < x1:
            inked[(x0, y0), y1] = x1
            route = route or f"M{_n(reached)} {_n(y0)}"
            middle = _n((x0 + x1) / 2)
            curve = f"C{middle} {_n(y0)} {middle} {_n(y1)} {_n(x1)} {_n(y1)}"
            route += f"H{_n(x1)}" if _n(y0) == _n(y1) else curve
    return route


def _wire_colour(negative: bool, value: int | None) -> str:
    if value == 0:
        return palette.PALE_RED if negative else palette.FAINT
    return palette.RED if negative else palette.INK


def _shape(shape: Shape) -> Iterator[str]:
    part = shape.part
    is_gate = part.kind in ("gate", "constant")
    left, top = shape.x - shape.width / 2, shape.y - shape.height / 2
    radius = {"gate": GATE_RADIUS, "constant": 14, "state": 0, "next": 0}.get(part.kind, 6)
    plain = palette.PALE_BLUE if is_gate else palette.PORT
    fill = plain if part.value is None else palette.LIT if part.value else palette.PAPER
    outline = palette.BLUE if is_gate else palette.MUTED
    yield f'<g class="{part.kind}"><title>{escape(short_name(part.name, 400), quote=False)}</title>'
    yield (
        f'<rect x="{_n(left)}" y="{_n(top)}" width="{_n(shape.width)}" height="{_n(shape.height)}" '
        f'rx="{radius}" fill="{fill}" stroke="{outline}" stroke-width="{1.6 if is_gate else 1}"/>'
    )
    if part.kind in ("state", "next"):
        wedge = f"M{_n(left)} {_n(shape.y + 3)}l{WEDGE} 4.5l-{WEDGE} 4.5"
        yield f'<path d="{wedge}" fill="none" stroke="{outline}"/>'
    yield _text(part.text, shape.x, shape.y + 5, TEXT_SIZE, palette.INK, "middle")
    if part.caption:
        yield _text(part.caption, shape.x, top - 5, CAPTION_SIZE, palette.MUTED, "middle")
    yield "</g>"


def _text(text: str, x: float, y: float, size: int, colour: str, anchor: str) -> str:
    return (
        f'<text x="{_n(x)}" y="{_n(y)}" font-size="{size}" fill="{colour}" '
        f'text-anchor="{anchor}">{escape(text, quote=False)}</text>'
    )


def _n(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
