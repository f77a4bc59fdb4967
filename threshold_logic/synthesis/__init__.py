"""Threshold synthesis: `optimize` and its passes."""
