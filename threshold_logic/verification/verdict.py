"""The answer of an equivalence check."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from threshold_logic.core import UndecidedError
from threshold_logic.core.text import name_list

_MOST_INPUTS_SHOWN = 64


@dataclass(frozen=True, repr=False)
class Equivalence:
    """Whether two functions agree on every row. `bool()` of an unknown answer raises.

    Attributes:
        status: `"equivalent"`, `"different"`, or `"unknown"` if the time ran out.
        counterexample: A row on which the two differ, under the first function's input names,
            or `None`. It includes any inputs that only the second mentions.
        differences: For each output of the first function that differs on that row, its value
            and the second function's.
        rows: The counterexample as each of the two functions takes it, or `None`.
    """

    status: Literal["equivalent", "different", "unknown"]
    counterexample: dict[str, int] | None = None
    differences: dict[str, tuple[int, int]] = field(default_factory=dict)
    rows: tuple[dict[str, int], dict[str, int]] | None = None

    @property
    def differing_outputs(self) -> tuple[str, ...]:
        """The first function's outputs that differ on the counterexample."""
        return tuple(self.differences)

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise UndecidedError(
                "equivalence is unknown, since the time ran out; test .status, or raise timeout="
            )
        return self.status == "equivalent"

    def __str__(self) -> str:
        if self.counterexample is None:
            return "equivalent" if self.status == "equivalent" else "unknown: the time ran out"
        inputs = [f"{name}={value}" for name, value in self.counterexample.items()]
        place = f" at {name_list(inputs, _MOST_INPUTS_SHOWN)}" if inputs else ""
        outputs = (f"{name} is {a} against {b}" for name, (a, b) in self.differences.items())
        return f"different{place}: {name_list(outputs)}"

    def __repr__(self) -> str:
        return f"<Equivalence: {self}>"
