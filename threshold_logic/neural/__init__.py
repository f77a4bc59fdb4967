"""Circuits as the layers of a neural network, and networks as circuits."""

from .arrays import BatchNorm
from .exporting import to_layers
from .importing import from_classifier, from_layers
from .onnx_model import onnx_bytes

__all__ = ["BatchNorm", "from_classifier", "from_layers", "onnx_bytes", "to_layers"]
