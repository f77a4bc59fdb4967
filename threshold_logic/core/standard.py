"""The textbook gates, and the network that XOR needs."""

from .circuit import Circuit
from .draft import Draft
from .gate import Gate


def _xor_network() -> Circuit:
    draft = Draft()
    draft.output("y", draft.xor(draft.input("a"), draft.input("b")))
    return draft.build(named=False)  # matched by position, like the gates beside it


AND = Gate((1, 1), 1)
OR = Gate((1, 1), 0)
NOT = Gate((-1,), -1)
NAND = Gate((-1, -1), -2)
NOR = Gate((-1, -1), -1)
XOR = _xor_network()
