"""The one place where anything that stands for a Boolean function becomes a circuit."""

from .functions import Function, FunctionLike, as_function, compile, select_output

__all__ = ["Function", "FunctionLike", "as_function", "compile", "select_output"]
