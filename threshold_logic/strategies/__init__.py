"""Hypothesis strategies for gates, circuits, truth tables and expressions.

They shrink to small cases, and a failing example prints as code that can be pasted. They aim
at what breaks logic code: sums that tie with the threshold, parity, constants, shared wires,
and weights that no float holds.
"""

from threshold_logic.core.extras import needs_extra

with needs_extra("testing", "threshold_logic.strategies"):
    from ._circuits import circuits
    from ._expressions import expressions
    from ._gates import gates
    from ._printing import as_code
    from ._tables import assignments, truth_tables
    from ._variants import equivalent_pairs, equivalents, mutant_pairs, mutants

__all__ = [
    "as_code",
    "assignments",
    "circuits",
    "equivalent_pairs",
    "equivalents",
    "expressions",
    "gates",
    "mutant_pairs",
    "mutants",
    "truth_tables",
]
