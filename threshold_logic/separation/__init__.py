"""One-gate problems: deciding separability, least weights, and the perceptron rule."""

from .census import threshold_functions
from .deciding import NotLeastWarning, least_gate, separate
from .gates import NoiseMargin, noise_margin
from .grid import LabelledPoints
from .points import labelled_points
from .result import Separation
from .rules import gate_expression
from .training import ConvergenceWarning, Training, Update, train
from .witness import Witness

__all__ = [
    "ConvergenceWarning",
    "LabelledPoints",
    "NoiseMargin",
    "NotLeastWarning",
    "Separation",
    "Training",
    "Update",
    "Witness",
    "gate_expression",
    "labelled_points",
    "least_gate",
    "noise_margin",
    "separate",
    "threshold_functions",
    "train",
]
