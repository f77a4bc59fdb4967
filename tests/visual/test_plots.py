"""What a plot shows must be what the gates compute."""

import io
import runpy
import sys
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import threshold_logic as tl
from threshold_logic.visual.plots.geometry import network_regions, section

SMALL = st.integers(-4, 4)
# No line with small weights passes through these, so none of them is a tie.
PROBES = list(
    product(*([Fraction(k, 7) + Fraction(1, p) for k in (-3, 1, 5, 9)] for p in (101, 997)))
)


def plot(*subject, projection=None, **options):
    ax = Figure(figsize=(4.6, 5.5), layout="compressed").add_subplot(projection=projection)
    assert tl.plot_boundary(*subject, ax=ax, **options) is ax
    return ax


def drawn(ax, kind):
    return [sorted(map(tuple, line.get_xydata())) for line in ax.lines if line.get_gid() == kind]


def shaded(ax, point):
    return any(p.get_path().contains_point(point) for p in ax.patches if p.get_gid() == "firing")


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def inside(polygon, point):
    x, y = point
    sides = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return all((x1 - x0) * (y - y0) > (y1 - y0) * (x - x0) for (x0, y0), (x1, y1) in sides)


def fires(circuit, point):
    values = list(point)
    for gate, fanins in circuit.structure.wired_gates():
        values.append(gate([values[fanin] for fanin in fanins]))
    return values[circuit.structure.output_nodes[0]]


@given(st.lists(st.tuples(st.lists(SMALL, min_size=7, max_size=7), SMALL), min_size=1, max_size=5))
def test_a_networks_region_is_exactly_where_it_fires(gates):
    builder = tl.CircuitBuilder()
    signals = [builder.input("a"), builder.input("b")]
    for weights, threshold in gates:
        signals.append(builder.gate(zip(signals, weights, strict=False), threshold))
    builder.output("y", signals[-1])
    circuit = builder.build()
    regions, _ = network_regions(circuit, [(-1, 2), (-1, 2)])
    for point in PROBES:
        assert sum(inside(region, point) for region in regions) == fires(circuit, point)


@given(st.builds(tl.Gate, st.tuples(SMALL, SMALL, SMALL).filter(any), SMALL))
def test_a_section_lies_in_the_plane_and_goes_round_the_cubes_faces(gate):
    edge = section([(0, 1)] * 3, gate)
    sums = [gate.weighted_sum(corner) for corner in product((0, 1), repeat=3)]
    assert edge or not min(sums) < gate.threshold < max(sums)
    corners = edge.corners if edge else []
    for corner, following in zip(corners, corners[1:] + corners[:1], strict=True):
        assert gate.weighted_sum(corner) == gate.threshold
        assert any(a == b and a in (0, 1) for a, b in zip(corner, following, strict=True))


@pytest.mark.parametrize("bits", [f"{number:04b}" for number in range(16)])
def test_each_function_of_two_inputs_is_shaded_right_or_refuted(bits):
    ax = plot(tl.TruthTable.from_bits(bits))
    rows = dict(zip(product((0, 1), repeat=2), bits, strict=True))
    ones, zeros = ([row for row in rows if rows[row] == bit] for bit in "10")
    assert drawn(ax, "points-1") == [ones] * bool(ones)
    assert drawn(ax, "points-0") == [zeros] * bool(zeros)
    if bits in ("0110", "1001"):
        assert drawn(ax, "witness") == [ones, zeros]
        assert drawn(ax, "meeting") == [[(0.5, 0.5)]]
    else:
        assert [row for row in rows if shaded(ax, row)] == ones


@pytest.mark.parametrize(
    ("subject", "midway", "total"),
    [
        (tl.AND, None, 1),
        ("[a + b > 1]", None, 1),
        (tl.Gate((10**400, 10**400), 10**400), None, 1),
        (tl.Gate((1, 1), 7), None, 7),
        (tl.AND, True, 1.5),
        ("a & b", None, 1.5),
        (tl.separate("a & b"), None, 1.5),
        ("a & b", False, 1),
    ],
)
def test_a_gates_line_lies_true_and_a_functions_midway(subject, midway, total):
    ax = plot(subject, midway=midway)
    ((start, end),) = drawn(ax, "boundary")
    assert sum(start) == sum(end) == pytest.approx(total)
    (arrow,) = (text for text in ax.texts if not text.get_text())
    assert sum(arrow.xyann) == pytest.approx(total)
    assert sum(arrow.xy) > total


def test_the_xor_network_shows_two_lines_and_the_band_between():
    ax = plot(tl.XOR)
    assert legend(ax) == ["g1: a + b > 0", "g2: −a − b > −2", "y = 1"]
    assert [shaded(ax, (x, x)) for x in (-0.1, 0.1, 0.9, 1.1)] == [False, True, True, False]


@pytest.mark.parametrize("text", ["a ^ b", "[a + b - 2(a & b) > 0]", "(a <-> b) & ~a"])
def test_midway_leaves_every_row_clear_on_its_own_side(text):
    circuit = tl.compile(text)
    ax = plot(circuit, midway=True)
    for a, b, shift in product((0, 1), (0, 1), (-0.1, 0.1)):
        assert shaded(ax, (a + shift, b)) == circuit(a, b)


def test_points_dont_cares_and_one_input():
    ax = plot([(1.5, 100), (2.5, 300), (4, 150)], [-1, 1, 1], inputs="size price")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("size", "price")
    assert [shaded(ax, point) for point in [(1.5, 100), (2.5, 300)]] == [False, True]
    assert drawn(plot(tl.TruthTable.from_bits("01-1")), "points-open") == [[(1, 0)]]
    assert {x for x, _ in drawn(plot("~a"), "boundary")[0]} == {0.5}
    assert drawn(plot([(1,), (2,), (4,)], [1, 0, 1]), "meeting") == [[(2, 0)]]
    assert drawn(plot([(1,), (2,), (4,)], [1, 0, 1]), "ring") == [[(2, 0)]]


def test_training_shows_lines_from_its_history():
    training = tl.train("a & b")
    ax = plot(training)
    numbers = [int(text.split()[1][:-1]) for text in legend(ax) if text.startswith("update")]
    assert len(numbers) == 5
    for number, line in zip(numbers, drawn(ax, "past"), strict=True):
        gate = training.history[number - 1].gate
        assert [gate.weighted_sum(end) for end in line] == [gate.threshold] * 2
    ax = plot(training, update=10)
    assert legend(ax)[:2] == ["before: 2·a + 2·b > 1", "after: 2·a + b > 2"]
    assert drawn(ax, "mistake") == [[training.history[9].point]]


def test_a_new_figure_holds_a_cube_in_3d():
    matplotlib.use("agg")
    from matplotlib import pyplot

    ax = tl.plot_boundary("maj(a, b, c)")
    pyplot.close(ax.figure)
    (outline,) = (line for line in ax.lines if line.get_gid() == "boundary")
    corners = set(zip(*outline.get_data_3d(), strict=True))
    assert len(corners) == 6
    assert {sum(corner) for corner in corners} == {1.5}


@pytest.mark.parametrize(
    "subject", [tl.XOR, "a ^ b ^ c", "a & b & c", tl.compile("ite(s, a, b)"), tl.train("a & b")]
)
def test_no_labels_overlap_or_leave_the_figure(subject):
    ax = plot(subject)
    ax.figure.savefig(io.BytesIO(), format="raw")
    texts = [ax.title, *ax.texts, *([ax.xaxis.label, ax.yaxis.label] if ax.axison else [])]
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    boxes.append(ax.get_legend().get_window_extent())
    assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_a_plane_that_only_touches_the_cube_is_shown():
    assert len(drawn(plot(tl.Gate((1, 1, 1), 0)), "boundary")) == 1


def test_a_crowd_of_lines_shares_one_legend_entry_and_a_maze_is_refused():
    def fan(count):
        builder = tl.CircuitBuilder()
        a, b = builder.input("a"), builder.input("b")
        hidden = [builder.gate({a: k * count, b: -count * count}, k * k // 2) for k in range(count)]
        builder.output("y", builder.gate(dict.fromkeys(hidden, 1), 3))
        return builder.build()

    assert legend(plot(fan(9))) == ["the boundaries of 9 gates", "y = 1"]
    with pytest.raises(tl.LimitError, match="too intricate to plot"):
        plot(fan(200))


def test_a_rounded_rule_says_so():
    assert legend(plot(tl.Gate((-0.123456789, 1), 0)))[0] == "−0.123·x1 + x2 > 0 (rounded)"


def test_names_are_neither_formulas_nor_hidden():
    ax = plot(tl.AND, inputs=["_a", r"$\bad$"])
    ax.figure.savefig(io.BytesIO(), format="svg")
    assert legend(ax)[0] == r"_a + $\bad$ > 1"


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        (["a & b & c & d"], {}, r"1, 2 or 3 inputs, and this has 4 \(a, b, c, d\)"),
        (["1"], {}, "needs an input for each axis"),
        (["p = a & b; q = a | b"], {}, "pick one with output="),
        ([[(0, 1), (1, 0)]], {}, "points need their labels"),
        ([[(10**400, 0), (0, 1)], [1, 1]], {}, "shift and scale them"),
        ([tl.AND], {"update": 1}, "plot the result of train"),
        ([tl.train("a & b")], {"update": 11}, "no update 11; the run made 10 updates"),
        ([tl.separate("a")], {"output": "y"}, "give them to separate or train"),
        ([tl.AND], {"projection": "3d"}, "need flat axes"),
    ],
)
def test_refusals_name_the_remedy(subject, options, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        plot(*subject, **options)


def test_without_matplotlib_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    with pytest.raises(tl.MissingExtraError, match=r"threshold-logic\[plot\]"):
        tl.plot_boundary(tl.AND)


def test_one_command_makes_every_figure_and_the_schematics_are_current(tmp_path):
    folder = Path(__file__).parents[2] / "docs" / "figures"
    runpy.run_path(str(folder / "make_figures.py"))["main"](tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {p.name for p in folder.glob("*.svg")}
    for path in tmp_path.iterdir():
        if path.read_bytes().startswith(b"<svg"):  # plots vary with matplotlib's version
            assert path.read_bytes() == (folder / path.name).read_bytes()


def test_a_gate_of_ones_own_is_shown_among_points():
    points, labels = [(0.5, 0), (2, 1), (3, 3)], [0, 1, 1]
    ax = plot(points, labels, gate=tl.Gate((1, 0), 2.5))
    assert ax.get_title() == "1 of 3 points wrong"
    assert {x for x, _ in drawn(ax, "boundary")[0]} == {2.5}
    assert plot(points, labels, gate=tl.Gate((0, 0), 0)).get_title() == "2 of 3 points wrong"
    with pytest.raises(tl.InputError, match="1 weight, but the points have 2 coordinates"):
        plot(points, labels, gate=tl.NOT)
    with pytest.raises(tl.InputError, match="labels, gate=gate"):
        plot(tl.AND, points)


def test_names_that_differ_in_the_middle_stay_apart():
    ax = plot("front_left_sensor & front_rear_sensor")
    assert "front_left_sensor + front_rear_sensor > 1.5" in legend(ax)


def test_long_names_stay_inside_a_cubes_figure():
    names = ["sepal length (cm)", "sepal width (cm)", "petal length (cm)"]
    points = [(0.5, 0, 0), (2, 1, 0), (0, 2, 1), (1, 1, 3), (3, 3, 3)]
    ax = plot(points, [0, 0, 0, 1, 1], inputs=names, projection="3d")
    pixels, (width, _) = FigureCanvasAgg(ax.figure).print_to_buffer()
    row = 4 * width
    assert set(pixels[::row] + pixels[row - 4 :: row]) == {255}  # both edges are blank


def test_an_updates_line_is_brought_into_view():
    assert "after: a + b > −1" in legend(plot(tl.train("a & b"), update=1))
