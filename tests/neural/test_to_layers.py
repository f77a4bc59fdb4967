import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.neural import exporting

small_circuits = strategies.circuits(max_inputs=4, weights=st.integers(-9, 9) | st.just("1/3"))


def table(circuit):
    rows = list(product((0, 1), repeat=len(circuit.inputs)))
    results = (circuit.evaluate(dict(zip(circuit.inputs, row, strict=True))) for row in rows)
    return np.array(rows), [list(result.values()) for result in results]


def forward(layers, rows, activation, low):
    h = np.where(rows, 1, low).astype(layers[0][0].dtype)
    for number, (W, b) in enumerate(layers, 1):
        z = h @ W.T + b
        if activation == "relu":
            h = z if number == len(layers) else np.maximum(z, 0)
        else:
            assert not low or (z != 0).all()
            h = np.where(z > 0, 1, low).astype(W.dtype)
    return h.tolist()


@given(strategies.circuits(min_inputs=0, max_inputs=4))
def test_layers_equal_the_circuit_in_every_option(circuit):
    rows, expected = table(circuit)
    for activation, (signals, low) in product(("step", "relu"), (("01", 0), ("pm1", -1))):
        wanted = np.where(expected, 1, low).tolist()
        for dtype in (object, "int8", "float16", "float32", "int64"):
            try:
                layers = tl.to_layers(circuit, activation=activation, signals=signals, dtype=dtype)
            except tl.LimitError:
                assert dtype is not object
            else:
                assert forward(layers, rows, activation, low) == wanted


@given(strategies.circuits(max_inputs=4), st.sampled_from(["01", "pm1"]))
def test_out_and_in_again(circuit, signals):
    again = tl.from_layers(tl.to_layers(circuit, signals=signals, dtype=object), signals=signals)
    assert table(again)[1] == table(circuit)[1]


def test_gates_are_placed_to_keep_pass_through_units_few():
    # The wide gate belongs early; the three that read only `a` and `b` belong late.
    text = """_wide = p & q & r; _1 = a & b; _2 = a | b; _3 = a & ~b
        _deep = ((a | ~b) & a | b) & a
        y = [_deep + _wide + _1 + _2 + _3 > 2]"""
    assert [len(b) for _, b in tl.to_layers(text)] == [4, 4, 4, 5, 1]


@pytest.mark.parametrize(
    ("dtype", "limit"),
    [("int8", 127), ("float32", 2**24), ("float64", 2**53), ("int64", 2**63 - 1)],
)
def test_the_exact_range_is_enforced(dtype, limit):
    ((W, _),) = tl.to_layers(tl.Gate((limit - 1, 1), 0), dtype=dtype)
    assert (W.dtype, W.tolist()) == (dtype, [[limit - 1, 1]])
    with pytest.raises(tl.LimitError, match=f"can reach {limit + 1}, but {dtype} is exact only"):
        tl.to_layers(tl.Gate((limit, 1), 0), dtype=dtype)


def test_huge_arrays_are_refused(monkeypatch):
    monkeypatch.setattr(exporting, "MAX_LAYER_BYTES", 47)
    with pytest.raises(tl.LimitError, match="Pass a smaller dtype"):
        tl.to_layers("a ^ b")
    assert len(tl.to_layers("a ^ b", dtype="int32")) == 2


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"activation": "tanh"}, "'step' or 'relu', not 'tanh'"),
        ({"signals": (-1, 1)}, "'01' or 'pm1'"),
        ({"dtype": "uint8"}, "signed integer or float"),
        ({"dtype": "wide"}, "signed integer or float"),
    ],
)
def test_wrong_options(options, advice):
    with pytest.raises(tl.ThresholdLogicError, match=advice):
        tl.to_layers("a", **options)


def test_latches_are_refused():
    builder = tl.CircuitBuilder()
    builder.set_next(builder.latch("q"), builder.input("d"))
    with pytest.raises(tl.CircuitError, match=r"combinational\(\)"):
        tl.to_layers(builder.build())


def run_onnx(circuit, path):
    import onnx
    import onnxruntime

    tl.write(circuit, path)
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    assert json.loads(session.get_modelmeta().custom_metadata_map["inputs"]) == [*circuit.inputs]
    rows, expected = table(circuit)
    assert session.run(["y"], {"x": rows.astype(np.float32)})[0].tolist() == expected


@settings(max_examples=15)
@given(small_circuits)
def test_onnxruntime_agrees(tmp_path_factory, circuit):
    run_onnx(circuit, tmp_path_factory.mktemp("onnx") / "model.onnx")


@pytest.mark.parametrize("f", [tl.Gate((2**40, 1), 2**40), "1"])
def test_onnx_at_the_edges(tmp_path, f):
    run_onnx(tl.compile(f), tmp_path / "model.onnx")


def test_onnx_refuses_what_floats_cannot_hold(tmp_path):
    with pytest.raises(tl.LimitError, match=r"2\^53"):
        tl.write(tl.Gate((2**70, 1), 2**70), tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())
