"""Threshold synthesis: `optimize`, and in `passes` the steps that it is made of."""

from .driver import optimize
from .limits import Limits

__all__ = ["Limits", "optimize"]
