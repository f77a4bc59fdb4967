"""Recognising arithmetic by what it computes, and rebuilding it from the blocks' constructions."""

from .rebuilding import rebuild_arithmetic

__all__ = ["rebuild_arithmetic"]
