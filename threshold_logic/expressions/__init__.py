"""Boolean expressions: the syntax tree, the parser, the printer and the compiler."""

from .._hypothesis_plugin import offer
from .constructors import atleast, atmost, exactly, ite, maj, variables
from .parser import parse
from .tree import Expr

__all__ = ["Expr", "atleast", "atmost", "exactly", "ite", "maj", "parse", "variables"]

offer(expressions=Expr)
