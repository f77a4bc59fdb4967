"""What happens when the check of a step fails."""

from __future__ import annotations

from threshold_logic.core import ThresholdLogicError


class ProofError(ThresholdLogicError, RuntimeError):
    """A step of synthesis failed its check: a fault in the library, never in the circuit."""


def require(proved: bool, step: str) -> None:
    """Stop unless a step was proved, so that no unproved circuit is ever returned."""
    if not proved:
        raise ProofError(
            f"{step} failed its equivalence check, so no circuit is returned. This is a fault in "
            "threshold_logic: please report it, with the circuit and the options."
        )
