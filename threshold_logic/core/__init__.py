"""Gates, circuits, truth tables and errors: the model that everything else stands on."""

from .._hypothesis_plugin import offer
from .builder import CircuitBuilder, Signal
from .circuit import Circuit, Latch
from .errors import (
    CircuitError,
    ConstraintError,
    InputError,
    InputTypeError,
    LimitError,
    MissingExtraError,
    MissingFileError,
    ParseError,
    ReadOnlyError,
    ThresholdLogicError,
    UndecidedError,
)
from .figures import Stats, stats
from .gate import Gate
from .standard import AND, NAND, NOR, NOT, OR, XOR
from .table import TruthTable
from .tracing import Trace, trace

__all__ = [
    "AND",
    "NAND",
    "NOR",
    "NOT",
    "OR",
    "XOR",
    "Circuit",
    "CircuitBuilder",
    "CircuitError",
    "ConstraintError",
    "Gate",
    "InputError",
    "InputTypeError",
    "Latch",
    "LimitError",
    "MissingExtraError",
    "MissingFileError",
    "ParseError",
    "ReadOnlyError",
    "Signal",
    "Stats",
    "ThresholdLogicError",
    "Trace",
    "TruthTable",
    "UndecidedError",
    "stats",
    "trace",
]

offer(gates=Gate, circuits=Circuit, truth_tables=TruthTable)
