"""What we write reads back; and damaged, it gives a circuit or a ParseError with its place."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import threshold_logic as tl
from tests.formats.support import NETLIST_FORMATS, columns, read_text, written
from threshold_logic import strategies

PLAIN = ["a", "n3", "n_4", "g1", "clk", "1", "d[0]", "d[1]", "d", "module", "INPUT", "vdd", ".end"]
QUOTED = ['"q"', "it's", "{0}", "a\\b", "a//b", "/*", "<&>", "ж", "名前", "-x", "%s", "a;b"]
HARD = ["a b", " lead", "trail ", "#", "f(x)", "a,b", "=1+1", "end\\", "`x", "CONST1", "a\nb", "\t"]
HOLDS = {
    "aag": {*HARD} - {" lead", "trail ", "a\nb", "\t"},
    "bench": {"end\\", "`x", "CONST1"},
    "blif": {"f(x)", "a,b", "=1+1", "`x", "CONST1"},
    "th": {"f(x)", "a,b", "=1+1", "`x"},
    "v": {"#", "f(x)", "a,b", "=1+1", "end\\", "CONST1"},
}
HOLDS |= {"aig": HOLDS["aag"], "pla": HOLDS["blif"]}


def names_for(suffix):
    return st.sampled_from(PLAIN + QUOTED + sorted(HOLDS.get(suffix, HARD)))


def circuits_for(suffix):
    latches = 0 if suffix == "th" else 2
    return strategies.circuits(
        min_inputs=0, max_inputs=3, max_latches=latches, names=names_for(suffix)
    )


def assert_same_behaviour(copy, circuit):
    assert (copy.inputs, copy.outputs) == (circuit.inputs, circuit.outputs)
    assert copy.structure.initials == circuit.structure.initials
    assert columns(copy) == columns(circuit)


def shadows_an_input(circuit):
    return any(name in circuit.inputs and name != node for name, node in circuit.drivers.items())


@pytest.mark.parametrize("suffix", NETLIST_FORMATS)
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_circuits_read_back(suffix, data):
    circuit = data.draw(circuits_for(suffix))
    if suffix in ("bench", "blif", "th") and shadows_an_input(circuit):
        return
    copy = read_text(suffix, written(circuit, suffix))
    assert_same_behaviour(copy, circuit)
    if suffix in ("json", "graphml"):
        assert copy == circuit
        assert (copy.node_names, copy.latches) == (circuit.node_names, circuit.latches)


@pytest.mark.parametrize("suffix", ["csv", "pla"])
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_tables_read_back_with_their_dont_cares(suffix, data):
    table = data.draw(
        strategies.truth_tables(
            min_inputs=0, max_inputs=7, dont_cares=True, names=names_for(suffix)
        )
    )
    content = written(table, suffix)
    assert read_text(suffix, content, tl.read_table) == table
    zeroed = [table.bits(output).replace("-", "0") for output in table.outputs]
    assert columns(read_text(suffix, content)) == zeroed


@pytest.mark.parametrize("suffix", HOLDS)
def test_a_name_that_does_not_fit_is_refused(suffix):
    for name in {*HARD} - HOLDS[suffix]:
        with pytest.raises(tl.CircuitError, match=r"cannot hold the name .*write \.json"):
            written(tl.compile(tl.AND, inputs=["a", name]), suffix)


@pytest.mark.parametrize("suffix", NETLIST_FORMATS)
def test_outputs_named_like_other_signals(suffix):
    builder = tl.CircuitBuilder()
    a, b = builder.input("a"), builder.input("b")
    state = b if suffix == "th" else builder.latch("q", 1)
    inner = builder.gate({a: 1, state: 1}, 1, name="inner")
    outer = builder.gate({inner: 2, b: 1, a: -1}, 0, name="not a name")
    if suffix != "th":
        builder.set_next(state, outer)
        builder.set_next(builder.latch("held state", None), ~a)
    for name, signal in {"inner": outer, "q": inner, "b": b, "again": outer, "not": ~outer}.items():
        builder.output(name, signal)
    circuit = builder.build()
    assert_same_behaviour(read_text(suffix, written(circuit, suffix)), circuit)
    builder.output("a", inner)
    circuit = builder.build()
    if suffix in ("bench", "blif", "th"):
        with pytest.raises(tl.CircuitError, match=r"an input and a different output .* called 'a'"):
            written(circuit, suffix)
    else:
        assert_same_behaviour(read_text(suffix, written(circuit, suffix)), circuit)


@pytest.mark.parametrize("suffix", ["graphml", "json", "th", "v"])
def test_gates_stay_gates(suffix):
    weights = [10**5000 + 1, -(10**5000), *range(-100, 0), 2**70]
    circuit = tl.compile(tl.Gate(weights, -3))
    assert read_text(suffix, written(circuit, suffix)) == circuit
    fractional = tl.Gate((Fraction(1, 3), -0.1, 1e-30), 0.25)
    copy = read_text(suffix, written(fractional, suffix))
    assert copy == tl.compile(fractional.in_integers() if suffix in ("th", "v") else fractional)


@pytest.mark.parametrize("suffix", ["aag", "aig", "graphml", "json", "pla"])
def test_unnamed_inputs_stay_unnamed(suffix):
    assert not read_text(suffix, written(tl.AND, suffix)).structure.named
    assert read_text(suffix, written("x1 & x2", suffix)).structure.named


def test_what_a_format_lacks_is_named():
    builder = tl.CircuitBuilder()
    builder.input("a")
    with pytest.raises(tl.CircuitError, match="BLIF needs at least one output"):
        written(builder.build(), "blif")
    builder.set_next(builder.latch("q"), 1)
    for suffix in ("th", "pla", "csv"):
        with pytest.raises(tl.CircuitError, match=r"combinational\(\)"):
            written(builder.build(), suffix)


def sample(suffix):
    builder = tl.CircuitBuilder()
    a, b = builder.input("a"), builder.input("d[0]")
    has_latch = suffix not in ("csv", "pla", "th")
    state = builder.latch("q", 1) if has_latch else a
    gate = builder.gate([(a, 2), (b, "-1/3"), (state, 1)], 1)
    if has_latch:
        builder.set_next(state, ~gate)
    builder.output("y", builder.include(tl.XOR, [gate, b])["y"])
    builder.output("z", 1)
    return written(builder.build(), suffix)


PATCHES = st.binary(max_size=2) | st.sampled_from(
    [b"\n", b" ", b"0", b"-1", b"9" * 12, b"9" * 5000, b"(", b"[", b'"', b"\\", b"a", b"y", b","]
)
DAMAGE = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 5, 30, 9999]), PATCHES),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize("suffix", [*NETLIST_FORMATS, "csv", "pla"])
def test_damage_gives_a_circuit_or_a_place(suffix):
    original = sample(suffix)

    @given(DAMAGE)
    def check(edits):
        content = bytearray(original)
        for place, length, patch in edits:
            start = int(place * len(content))
            content[start : start + length] = patch
        try:
            outcome = read_text(suffix, bytes(content))
        except tl.ParseError as error:
            outcome = error
        if isinstance(outcome, tl.ParseError):
            assert outcome.source.endswith(suffix)
            assert 1 <= outcome.line <= content.count(b"\n") + content.count(b"\r") + 2
        else:
            assert read_text("json", written(outcome, "json")) == outcome

    check()
