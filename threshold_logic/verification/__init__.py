"""Equivalence checking, satisfiability, and export to solvers' formats."""

from .constraints import to_dimacs, to_opb
from .equivalence import check_equivalence
from .matching import Matching, match_ports
from .satisfying import satisfy, solutions
from .verdict import Equivalence

__all__ = [
    "Equivalence",
    "Matching",
    "check_equivalence",
    "match_ports",
    "satisfy",
    "solutions",
    "to_dimacs",
    "to_opb",
]
