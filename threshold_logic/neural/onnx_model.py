"""A circuit as an ONNX model."""

from __future__ import annotations

import json
from typing import Any

from ..core.circuit import Circuit, refuse_latches
from ..core.errors import LimitError
from ..core.extras import needs_extra
from .exporting import InexactError, to_layers

_OPSET, _IR_VERSION = 17, 8  # old enough for every runtime in use


def onnx_bytes(circuit: Circuit) -> bytes:
    """The model that `write(circuit, "model.onnx")` saves.

    It maps `x`, float32 zeros and ones of shape (rows, inputs), to `y` of shape (rows, outputs).
    The metadata `inputs` and `outputs` list the port names as JSON. The layers compute in
    float32 where that is exact, and otherwise in float64.
    """
    with needs_extra("onnx", "writing ONNX"):
        import numpy as np
        from onnx import TensorProto, helper, numpy_helper

    refuse_latches(circuit, "writing ONNX")
    layers = _exact_layers(circuit)
    dtype = layers[0][0].dtype
    inner = helper.np_dtype_to_tensor_dtype(dtype)
    arrays = {"zero": np.zeros((), dtype)}
    nodes = [helper.make_node("Cast", ["x"], ["h0"], to=inner)]
    for n, (weights, bias) in enumerate(layers, 1):
        arrays |= {f"W{n}": weights.T, f"b{n}": bias}
        result, result_type = ("y", TensorProto.FLOAT) if n == len(layers) else (f"h{n}", inner)
        nodes += [
            helper.make_node("MatMul", [f"h{n - 1}", f"W{n}"], [f"product{n}"]),
            helper.make_node("Add", [f"product{n}", f"b{n}"], [f"sum{n}"]),
            helper.make_node("Greater", [f"sum{n}", "zero"], [f"fired{n}"]),
            helper.make_node("Cast", [f"fired{n}"], [result], to=result_type),
        ]
    graph = helper.make_graph(
        nodes,
        "threshold_circuit",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["rows", len(circuit.inputs)])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["rows", len(circuit.outputs)])],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    model = helper.make_model(
        graph,
        producer_name="threshold-logic",
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    ports = {"inputs": circuit.inputs, "outputs": circuit.outputs}
    helper.set_model_props(model, {role: json.dumps(names) for role, names in ports.items()})
    return bytes(model.SerializeToString())


def _exact_layers(circuit: Circuit) -> list[Any]:
    for dtype in ("float32", "float64"):
        try:
            return to_layers(circuit, dtype=dtype)
        except InexactError:
            continue
    raise LimitError(
        "a gate's sum can pass 2^53, where ONNX's float64 stops being exact; lower the weights "
        "with optimize(circuit, max_weight=...)"
    )
