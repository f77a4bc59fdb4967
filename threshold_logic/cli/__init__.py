"""The `threshold-logic` command."""

from .app import main

__all__ = ["main"]
