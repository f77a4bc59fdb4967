from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from tests.separation.checks import assert_right, gaps, least_by_trial, size
from threshold_logic.separation import Witness, floating, labelled_points
from threshold_logic.separation.nullspace import dependence
from threshold_logic.separation.points import read_grid
from threshold_logic.separation.samples import PointSamples


def examples(coordinate, width, most=8):
    return st.lists(
        st.tuples(st.tuples(*[coordinate] * width), st.integers(0, 1)), min_size=1, max_size=most
    )


@given(examples(st.integers(-4, 4), 2))
def test_whole_points_get_the_least_gate(pairs):
    points, labels = zip(*pairs, strict=True)
    result = tl.separate(points, labels, timeout=None)
    assert_right(result, points, labels)
    if result:
        assert size(result.gate) == least_by_trial(points, labels)


@given(examples(st.fractions(-1, 1, max_denominator=4), 2, 5))
def test_fractional_points_get_the_least_weights(pairs):
    points, labels = zip(*pairs, strict=True)
    result = tl.separate(points, labels, timeout=None)
    assert_right(result, points, labels)
    for total in range(size(result.gate)[0] if result else 0):
        assert not list(gaps(points, labels, total))


@given(
    st.integers(1, 3).flatmap(
        lambda n: examples(st.floats(allow_nan=False, allow_infinity=False), n)
    )
)
def test_any_floats_get_a_right_answer(pairs):
    assert_right(tl.separate(*zip(*pairs, strict=True), timeout=0))


@pytest.mark.parametrize("padding", [0, 10])
@pytest.mark.parametrize("scale", [1, Fraction(1, 10**300), 10**300])
@pytest.mark.parametrize("lift", [0, Fraction(1, 10**40), -Fraction(1, 10**40)])
def test_a_hair_decides_at_any_scale_with_or_without_floats(lift, scale, padding):
    corners = [(0, 0), (2, 2), (2, 0), (1, 1 + lift)]
    points = [(x * scale + 10**30, y, *[7] * padding) for x, y in corners]
    result = tl.separate(points, [0, 0, 0, 1], timeout=0)
    assert result.separable == (lift > 0)
    assert_right(result, points, [0, 0, 0, 1])


def test_huge_and_small_coordinates_mix():
    assert tl.separate([(10**400, 0), (0, 1)], [0, 1]).gate == tl.Gate((0, 1), 0)


def test_floats_are_the_decimals_they_print_as():
    on_a_line = [(0.1, 0.3), (0.2, 0.6), (0.3, 0.9)]
    assert not tl.separate(on_a_line, [0, 1, 0])
    assert not tl.separate(np.array(on_a_line, np.float32), [0, 1, 0])


def test_the_threshold_keeps_clear_of_measured_points():
    assert tl.separate([[0.1], [0.2]], [0, 1]).gate == tl.Gate((1,), 0.13)


def test_a_point_with_both_labels_is_its_own_witness():
    witness = tl.separate([(1, 2), (3, 4), (1, 2.0)], [0, 1, 1]).witness
    assert witness.true_rows == witness.false_rows == ((1, 2),)


@pytest.mark.parametrize("width", [3, 12, 70])
@pytest.mark.parametrize("separable", [True, False])
def test_many_points_in_many_dimensions(width, separable):
    generator = np.random.default_rng(width)
    points = generator.integers(-99, 99, (250, width)) / 10
    hidden = points @ generator.normal(size=width) if separable else generator.normal(size=250)
    result = tl.separate(points, hidden > 0.5, timeout=0)
    assert result.separable == separable
    assert_right(result)
    assert len(result.explain()) < 10_000


@pytest.mark.parametrize("separable", [True, False])
def test_nearly_flat_points_are_settled_without_the_slow_method(separable):
    generator = np.random.default_rng(0)
    shares = generator.dirichlet(np.ones(12), 100)
    excess = [sum(Fraction(str(share)) for share in row) - 1 for row in shares]
    labels = [e > 0 for e in excess] if separable else generator.random(100) < 0.5
    samples = PointSamples(read_grid(shares, labels, None, None, "standard"))
    assert isinstance(floating.guess(samples).answer, list if separable else Witness)


@pytest.mark.parametrize("labels", [[0, 1, 1, 0], [0, 0, 0, 1]])
@pytest.mark.parametrize("has_plane", [False, True])
def test_a_wrong_answer_from_floating_point_is_not_believed(monkeypatch, labels, has_plane):
    def wrong(columns):
        return -np.ones(len(columns)) if has_plane else None, np.arange(3)

    monkeypatch.setattr(floating, "wide_margin", wrong)
    points = [(a, b, *[0] * 7) for a in (0, 1) for b in (0, 1)]
    result = tl.separate(points, labels)
    assert result.separable == (sum(labels) == 1)
    assert_right(result)


@given(st.lists(st.lists(st.integers(), min_size=4, max_size=4), min_size=1, max_size=3))
def test_a_dependence_is_exact(rows):
    vector = dependence(np.array(rows, object))
    assert any(vector)
    assert not any(sum(a * b for a, b in zip(row, vector, strict=True)) for row in rows)


def test_a_long_dependence_with_common_factors_is_exact():
    matrix = np.random.default_rng(0).integers(-(2**60), 2**60, (40, 41)).astype(object) ** 3
    matrix[:, :20] *= np.arange(1, 21)
    vector = dependence(matrix)
    assert any(vector)
    assert not matrix.dot(vector).any()


def test_arrays_of_every_type_and_either_kind_of_label():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    for dtype in bool, np.uint8, np.int64, np.float16, float, object:
        for labels in [0, 0, 0, 1], np.array([-1.0, -1, -1, 1]), corners.all(axis=1):
            assert tl.separate(corners.astype(dtype), labels).gate == tl.AND
    assert tl.separate(corners, [np.array(label) for label in (0, 0, 0, 1)]).gate == tl.AND
    extremes = np.array([[-(2**63)], [2**63 - 1]])
    assert_right(tl.separate(extremes, [1, 0]))


def test_a_table_of_named_columns_names_the_inputs():
    class Frame:
        columns = ("height", "width")

        def __array__(self):
            return np.array([[1, 2], [3, 1]])

    assert tl.separate(Frame(), [0, 1]).inputs == ("height", "width")


def test_a_function_becomes_its_specified_rows():
    data = labelled_points(tl.TruthTable.from_bits("0-11", inputs="a b"))
    assert data == (("a", "b"), ((0, 0), (1, 0), (1, 1)), (0, 1, 1))


@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        ([], [], "there are no points"),
        ([(0, 1)], None, "points need their labels"),
        ("a & b", [0, 1], r"with labels, give points such as \[\(0, 1\)"),
        ([1, 2], [0, 1], r"points\[0\] must be a sequence of coordinates"),
        (np.array([1, 2]), [0, 1], r"points\[0\] must be a sequence of coordinates"),
        ([(0, 1), (1,)], [0, 1], r"points\[1\] has 1 coordinate but points\[0\] has 2"),
        ([(0,), (float("nan"),)], [0, 1], r"the coordinate 'x1' of points\[1\] must be finite"),
        ([(0,), (None,)], [0, 1], r"the coordinate 'x1' of points\[1\] must be an int"),
        (np.ma.masked_array([[0], [1]], [[0], [1]]), [0, 1], "some coordinates are masked"),
        ([(0,), (1,)], [0], "2 points came with 1 label"),
        ([(0, 0, 1), (0, 1, 1)], [0, 0, 1], r"2 points came with 3 labels.*pass points\.T"),
        (np.zeros((2, 8, 8)), [0, 1], r"shape \(2, 8, 8\).*reshape"),
        ([(0,), (1,)], np.eye(2), r"labels\[0\] is \[1.0, 0.0\].*labels\[:, 1\]"),
        ([(0,), (1,)], [1, 2], r"labels\[1\] is 2; labels are 0 and 1, or -1 and 1"),
        ([(0,), (1,)], ["0", "1"], r"labels\[0\] is '0'"),
        ([(0,), (1,)], [0, -1], "both 0 and -1"),
        ([(0,), (1,)], "01", "labels must be a sequence"),
        (np.zeros((1, 1001)), [0], "1,001 coordinates; separate takes up to 1,000"),
        (np.broadcast_to(0, (10**7, 2)), [0], "past the limit of 10,000,000 numbers"),
    ],
)
def test_bad_points_are_refused(points, labels, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        tl.separate(points, labels)


def test_the_default_search_on_points_ends_by_steps_and_not_by_the_time(monkeypatch):
    monkeypatch.setattr("threshold_logic.separation.clock.time", SimpleNamespace(monotonic=float))
    rng = np.random.default_rng(0)
    for width, least in (4, True), (10, False), (30, False):
        points = rng.normal(size=(200, width))
        result = tl.separate(points, points @ rng.normal(size=width) > 0)
        assert_right(result)
        assert result.least == least


@pytest.mark.parametrize(("shape", "bits"), [((20, 12), False), ((40, 30), True), ((20, 60), True)])
def test_a_light_gate_among_wide_points_is_least_by_default(shape, bits):
    rng = np.random.default_rng(2)
    points = rng.integers(0, 2, shape) if bits else rng.normal(size=shape)
    sums = points[:, :3] @ [1, 1, -1]
    result = tl.separate(points, sums > np.median(sums))
    assert_right(result)
    assert (size(result.gate)[0], result.least) == (3, True)


@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("names", ["uvw", "vv"])
def test_a_data_frame_keeps_the_type_of_each_column(library, names):
    arrays = {"u": np.array([2**60, 2**60 + 1]), "v": np.float32([0.1, 0.1]), "w": np.ones(2)}
    columns = [arrays[name] for name in names]
    frame = SimpleNamespace(__array__=lambda: np.array(columns, float).T)
    if library == "pandas":  # a nullable type is not NumPy's, and its frame becomes Python floats
        frame.itertuples, frame.items = None, lambda: enumerate(columns)
        frame.dtypes = ["Float32" if name == "v" else arrays[name].dtype for name in names]
    else:
        frame.get_columns = lambda: columns
    wanted = {"u": 2**60 + 1, "v": Fraction(1, 10), "w": 1}
    assert labelled_points(frame, [0, 1]).points[1] == tuple(map(wanted.get, names))


def test_an_array_of_text_is_read_as_numbers():
    points = np.array([["1/3"], ["0.5"]], np.dtypes.StringDType())
    assert labelled_points(points, [0, 1]).points == ((Fraction(1, 3),), (Fraction(1, 2),))


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
def test_print_options_do_not_change_a_float(kind):
    points = (1 + np.arange(80) * np.finfo(kind).eps).astype(kind)[:, None]
    labels = np.arange(80) > 42
    wanted = labelled_points(points, labels)
    with np.printoptions(legacy="1.13"):
        assert labelled_points(points, labels) == wanted
        assert list(map(tl.separate(points, labels).gate, points)) == labels.tolist()


def test_sparse_points_and_a_column_of_labels_are_taken():
    sparse = pytest.importorskip("scipy.sparse")
    points, labels = sparse.csr_matrix([[0, 0], [0, 1], [1, 0], [1, 1]]), np.eye(4)[:, 3:]
    assert tl.separate(points, labels).gate == tl.AND
    assert tl.separate(points, labels.tolist()).gate == tl.AND
    with pytest.raises(tl.LimitError, match="take a sample"):
        tl.separate(sparse.csr_matrix((10**6, 10**6)), labels)


def test_many_classes_get_advice():
    with pytest.raises(tl.InputError, match=r"labels\[2\] is 2.*one class against the rest"):
        tl.separate([(0,), (1,), (2,)], [0, 1, 2])


def test_the_threshold_in_a_wide_gap_is_a_round_number():
    assert tl.separate([(1000.5,), (9000.5,)], [0, 1]).gate == tl.Gate((1,), 4000)


def test_a_masked_label_is_refused():
    with pytest.raises(tl.InputError, match=r"labels\[1\] is None"):
        tl.separate([(0,), (1,)], np.ma.array([[0], [1]], mask=[[0], [1]]))


@pytest.mark.parametrize("reach", [30, 10**4, 10**17])
@pytest.mark.parametrize("seed", range(4))
def test_long_whole_coordinates_get_the_least_threshold(reach, seed):
    points = np.random.default_rng(seed).integers(-reach, reach, (12, 3))
    labels = (points @ [3, -2, 1] > reach).tolist()
    result = tl.separate(points, labels)
    assert result.least
    rows = points.tolist()
    total = size(result.gate)[0]
    assert not any(list(gaps(rows, labels, smaller)) for smaller in range(total))
    nearest = [max(low, 0, 1 - high) for low, high in gaps(rows, labels, total)]
    assert abs(result.gate.threshold) == min(nearest)


class Index(list):
    equals = list.__eq__


class Columns:
    """As much of a data frame as is read."""

    def __init__(self, index=(0, 1), **columns):
        self.columns, self.index = columns, Index(index)

    def __getitem__(self, names):
        return Columns(self.index, **{name: self.columns[name] for name in names})

    def __array__(self):
        return np.array(list(self.columns.values())).T


class Series(list):
    index = Index([0, 1])


def test_inputs_pick_a_frames_columns_and_never_mislabel_them():
    frame = Columns(u=[1, 2], v=[3, 4], w=[5, 6])
    assert labelled_points(frame, [0, 1], inputs="w u").points == ((5, 1), (6, 2))
    assert labelled_points(frame, [0, 1], inputs="u q r").points == ((1, 3, 5), (2, 4, 6))
    with pytest.raises(tl.InputError, match=r"name 'v' to the column 'u'.*no column U"):
        tl.separate(frame, [0, 1], inputs="v U w")


def test_labels_in_another_order_than_their_frame_are_refused():
    assert tl.separate(Columns(u=[1, 2]), Series([0, 1]))
    assert tl.separate(Columns([7, 3], u=[1, 2]), Series([0, 1]))
    with pytest.raises(tl.InputError, match="same index in different orders"):
        tl.separate(Columns([1, 0], u=[1, 2]), Series([0, 1]))


def test_an_index_of_another_type_in_the_same_order_is_taken():
    frame = Columns(u=[1, 2])
    frame.index.equals = lambda other: False
    assert tl.separate(frame, Series([0, 1]))


@pytest.mark.parametrize("name", ["detach", "toarray", "harden_mask", "get_columns"])
def test_a_column_is_not_taken_for_a_method(name):
    frame = Columns(**{name: [1, 2]})
    setattr(frame, name, [1, 2])
    assert tl.separate(frame, [0, 1]).inputs == (name,)


def test_labels_in_a_frame_that_lists_its_columns_are_taken():
    class Frame(list):
        def __array__(self, dtype=None, copy=None):
            return np.array(self[0])[:, None]

    assert labelled_points([[1], [2]], Frame([[0, 1]])).labels == (0, 1)


def test_a_result_or_a_model_given_as_a_function_gets_advice():
    for result in tl.separate("a & b"), tl.train("a & b"):
        with pytest.raises(tl.InputTypeError, match=r"pass its \.gate"):
            tl.compile(result)
    with pytest.raises(tl.InputTypeError, match="from_classifier"):
        tl.compile(SimpleNamespace(coef_=[[1]]))


def test_a_tensor_that_tracks_gradients_is_taken():
    tensor = SimpleNamespace(detach=lambda: SimpleNamespace(cpu=lambda: np.float32([[0.1], [0.2]])))
    assert labelled_points(tensor, [0, 1]).points[0] == (Fraction(1, 10),)


def test_a_wide_rule_shows_the_terms_that_matter():
    points = np.zeros((2, 50), int)
    points[1, 44] = 1
    assert repr(tl.separate(points, [0, 1])) == "<Separation: [x45 > 0]>"
