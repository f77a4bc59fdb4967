"""The schematic's guarantees, measured on the SVG text with a real font's metrics."""

import os
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

import threshold_logic as tl
from threshold_logic import strategies

SVG = "{http://www.w3.org/2000/svg}"
FULL_ADDER = "sum = a ^ b ^ cin; carry = maj(a, b, cin)"
C17 = """
_10 = n1 nand n3; _11 = n3 nand n6; _16 = n2 nand _11; _19 = _11 nand n7
n22 = _10 nand _16; n23 = _16 nand _19
"""
NAMES = st.text("aimWЖ_[1]<&\"'\\\n", min_size=1, max_size=30)
WEIGHTS = st.sampled_from([1, -1, 2, -3, Fraction(-1, 3), Fraction(1, 8), -(2**70), 123456789])
CIRCUITS = strategies.circuits(max_latches=2, max_fan_in=6, names=NAMES, weights=WEIGHTS)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x, y):
        return self.left < x < self.right and self.top < y < self.bottom

    def meets(self, other):
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def within(self, other):
        return other.holds(self.left, self.top) and other.holds(self.right, self.bottom)


@cache
def width_of(text):
    """In DejaVu Sans, the widest of the usual fallback fonts, per unit of font size."""
    font = FontProperties(family="DejaVu Sans", size=100)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 100


def text_box(element):
    x, y, size = (float(element.get(key)) for key in ("x", "y", "font-size"))
    width = size * width_of(element.text)
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
    return Box(left, y - 0.8 * size, left + width, y + 0.22 * size)


def rect_box(element):
    x, y, width, height = (float(element.get(key)) for key in ("x", "y", "width", "height"))
    return Box(x, y, x + width, y + height)


def polyline(path):
    points = []
    for command, arguments in re.findall(r"([A-Za-z])([^A-Za-z]+)", path.get("d")):
        numbers = [float(number) for number in arguments.split()]
        if command == "M":
            points.append(tuple(numbers))
        elif command == "H":
            points.append((numbers[0], points[-1][1]))
        else:
            assert command == "C"
            axes = (points[-1][0], *numbers[0::2]), (points[-1][1], *numbers[1::2])
            for t in (step / 11 for step in range(1, 11)):
                mix = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
                points.append(tuple(sum(map(float.__mul__, mix, axis)) for axis in axes))
            points.append(tuple(numbers[-2:]))
    return points


class Picture:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.groups = self.root.findall(f"{SVG}g")
        self.shapes = [rect_box(group.find(f"{SVG}rect")) for group in self.groups]
        self.texts = list(self.root.iter(f"{SVG}text"))
        self.words = [text.text for text in self.texts]
        self.paths = [p for p in self.root.findall(f"{SVG}path") if "wire" in p.get("class", "")]
        self.wires = [polyline(path) for path in self.paths]

    def segment_boxes(self):
        for wire in self.wires:
            for (x0, y0), (x1, y1) in pairwise(wire):
                yield Box(x0, min(y0, y1) - 1, x1, max(y0, y1) + 1)

    def crossings(self):
        def side(a, b, c):
            return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])

        segments = [segment for wire in self.wires for segment in pairwise(wire)]
        return sum(
            not {a, b} & {c, d}
            and side(a, b, c) != side(a, b, d)
            and side(c, d, a) != side(c, d, b)
            for (a, b), (c, d) in combinations(segments, 2)
            if a[0] < d[0] and c[0] < b[0]
        )

    def driver(self, wire):
        """Follow the ink back from a wire to the one shape that it starts at."""
        x, y = wire[0]
        for number, shape in enumerate(self.shapes):
            if abs(shape.right - x) < 0.3 and abs((shape.top + shape.bottom) / 2 - y) < 0.3:
                return number
        (earlier,) = (
            other
            for other in self.wires
            if any(
                x0 < x <= x1 and y1 == y and (x == x1 or y0 == y)
                for (x0, y0), (x1, y1) in pairwise(other)
            )
        )
        return self.driver(earlier)

    def connections(self):
        """(source, reader, weight's text, dashed), as a person would read them."""
        for path, wire in zip(self.paths, self.wires, strict=True):
            x, y = wire[-1]
            (reader,) = (n for n, shape in enumerate(self.shapes) if shape.holds(x + 8, y))
            weights = self.root.findall(f"{SVG}text")
            label = "".join(t.text for t in weights if text_box(t).meets(Box(x - 14, y - 9, x, y)))
            yield self.driver(wire), reader, label, path.get("stroke-dasharray") is not None


def assert_tidy(picture):
    labels = [text_box(text) for text in picture.texts]
    page = rect_box(picture.root.find(f"{SVG}rect"))
    inner = [text_box(group.find(f"{SVG}text")) for group in picture.groups]
    assert all(box.within(page) for box in labels + picture.shapes)
    assert all(map(Box.within, inner, picture.shapes))
    solids = picture.shapes + [label for label in labels if label not in inner]
    assert not [pair for pair in combinations(solids, 2) if Box.meets(*pair)]
    cores = [Box(b.left + 0.3, b.top, b.right - 0.3, b.bottom) for b in solids]
    for segment in picture.segment_boxes():
        assert segment.within(page)
        assert not any(map(segment.meets, cores))


def ripple_adder(bits):
    builder, stage = tl.CircuitBuilder(), tl.compile(FULL_ADDER)
    a, b, carry = builder.input_bus("a", bits), builder.input_bus("b", bits), builder.input("cin")
    for bit in range(bits):
        total, carry = builder.include(stage, [a[bit], b[bit], carry]).values()
        builder.output(f"s[{bit}]", total)
    builder.output("cout", carry)
    return builder.build()


@given(CIRCUITS, st.none() | st.randoms(use_true_random=False))
def test_nothing_overlaps_and_no_wire_meets_a_gate_or_label(circuit, chance):
    values = chance and {name: chance.randrange(2) for name in circuit.combinational().inputs}
    assert_tidy(Picture(tl.draw_circuit(circuit, values)))


@given(strategies.circuits(max_latches=2, weights=st.integers(-9, 9)))
def test_the_circuit_can_be_read_back_from_the_ink(circuit):
    structure = circuit.structure
    wanted = [
        (source, node, str(weight).replace("-", "−"), weight < 0)
        for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate)
        for source, weight in zip(fanins, gate.weights, strict=True)
    ]
    sinks = enumerate(structure.output_nodes + structure.next_nodes, len(circuit.node_names))
    wanted += [(source, sink, "", False) for sink, source in sinks]
    assert Counter(Picture(tl.draw_circuit(circuit)).connections()) == Counter(wanted)


@pytest.mark.parametrize(
    ("circuit", "most"),
    [
        (tl.XOR, 1),
        ("(a & d) | (b & c) | (e & (f | g))", 1),
        (FULL_ADDER, 5),
        (C17, 1),
        (ripple_adder(4), 26),
        (tl.Gate(range(-20, 21), "1/3"), 0),
    ],
    ids=["xor", "tree", "full adder", "c17", "4-bit adder", "wide gate"],
)
def test_classroom_circuits_are_tidy_and_cross_little(circuit, most):
    picture = Picture(tl.draw_circuit(circuit))
    assert_tidy(picture)
    assert picture.crossings() <= most


def test_xor_shows_its_numbers_and_its_one_unavoidable_crossing():
    picture = Picture(tl.draw_circuit(tl.XOR))
    assert picture.crossings() == 1
    assert Counter(picture.words) == Counter(
        ["a", "b", "y", "g1", "g2", "Σ > 0", "Σ > −2", "Σ > 1", "−1", "−1", *"1111"]
    )


def test_values_show_each_sum_and_a_tie_does_not_fire():
    words = Picture(tl.draw_circuit(tl.XOR, {"a": 1, "b": 1})).words
    assert {"a = 1", "2 > 0", "g1 = 1", "−2 ≤ −2", "g2 = 0", "1 ≤ 1", "y = 0"} <= set(words)
    with pytest.raises(tl.InputError, match="missing input: b"):
        tl.draw_circuit(tl.XOR, {"a": 1})


def test_a_latch_shows_its_start_and_its_next_value():
    builder = tl.CircuitBuilder()
    state = builder.latch("q", 1)
    builder.set_next(state, ~state)
    words = Picture(tl.draw_circuit(builder.build(), {"q": 1})).words
    assert {"starts at 1", "q = 1", "next", "q = 0"} <= set(words)


def test_a_rounded_number_says_so():
    words = Picture(tl.draw_circuit(tl.Gate((10**5000, 3**100, "-1/3"), "1e-400"))).words
    assert {"1e5000", "≈5.15e47", "−1/3", "Σ > 1e−400"} <= set(words)


@pytest.mark.parametrize("name", ["<script>x</script>", "&amp;\"']]>", "入力", "a\0\ud800\uffff"])
def test_names_stay_text(name):
    circuit = tl.compile({name: tl.NOT}, inputs=[name])
    picture = Picture(tl.draw_circuit(circuit).encode())
    tags = {element.tag.removeprefix(SVG) for element in picture.root.iter()}
    assert tags == {"svg", "title", "rect", "g", "path", "text"}
    assert picture.words.count(name if name.isprintable() else ascii(name)[1:-1]) == 2


@pytest.mark.parametrize("circuit", [tl.CircuitBuilder().build(), "0", tl.Gate((), -1), "a"])
def test_circuits_with_next_to_nothing_in_them(circuit):
    assert_tidy(Picture(tl.draw_circuit(circuit)))


def test_notebooks_get_the_schematic_or_a_summary():
    assert tl.XOR._repr_svg_() == tl.draw_circuit(tl.XOR) == tl.draw_circuit(tl.XOR)._repr_svg_()
    assert "Σ > 1" in Picture(tl.AND._repr_svg_()).words
    card = Picture(ripple_adder(16)._repr_svg_())
    assert_tidy(card)
    assert card.words[0] == "112 gates, 240 wires"
    assert card.words[-1] == "Too large to show here; draw_circuit draws it."
    assert "to_dot" in tl.Gate([1] * 3000, 0)._repr_svg_()


def test_past_the_limit_is_refused():
    with pytest.raises(tl.LimitError, match=r"3,002 gates and ports .* holds 2,000 .*to_dot"):
        tl.draw_circuit(tl.Gate([1] * 3000, 0))


def test_save(tmp_path):
    picture = tl.draw_circuit("α & β")
    picture.save(tmp_path / "and.svg")
    assert (tmp_path / "and.svg").read_text("utf-8") == picture
    with pytest.raises(tl.InputError, match=r"end the name in \.svg"):
        picture.save(tmp_path / "and.png")


def test_the_picture_is_the_same_in_another_process_which_loads_nothing_heavy():
    script = (
        f"import sys, threshold_logic as tl; print(ascii(tl.draw_circuit({FULL_ADDER!r})));"
        "assert not {'matplotlib', 'numpy', 'networkx', 'highspy'} & set(sys.modules)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == ascii(tl.draw_circuit(FULL_ADDER))


def test_saving_needs_a_path():
    with pytest.raises(tl.InputTypeError, match="path"):
        tl.draw_circuit("a").save(3)
