"""A random walk among equivalent netlists, steered by sample rows and proved step by step.

Unlike a refit in a window, a move may use any signal of its region, and gates of any support.
"""

from .regions import rewire

__all__ = ["rewire"]
