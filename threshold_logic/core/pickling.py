"""A compact pickled form of a circuit, for sending it to other processes."""

from __future__ import annotations

import pickle
import zlib
from array import array
from itertools import islice
from typing import Any

from .circuit import Circuit, Structure
from .collector import collector_paused
from .gate import Gate

_VERSION = 1


def pack(structure: Structure) -> tuple[int, bytes]:
    """The arguments from which `unpack` rebuilds the circuit."""
    kinds: dict[Gate, int] = {}
    fields = structure._asdict()
    fields["gates"] = array("I", [kinds.setdefault(gate, len(kinds)) for gate in structure.gates])
    fields["kinds"] = [(gate.weights, gate.threshold) for gate in kinds]
    # Distances are small and repeat, so they compress far better than node numbers.
    numbered = enumerate(structure.fanins, structure.first_gate)
    fields["fanins"] = array("I", [node - fanin for node, fanins in numbered for fanin in fanins])
    return _VERSION, zlib.compress(pickle.dumps(fields, protocol=5), 3)


@collector_paused()
def unpack(_version: int, packed: bytes) -> Circuit:
    """Rebuild a circuit. Pickles name this function, so it keeps its name and module."""
    fields: dict[str, Any] = pickle.loads(zlib.decompress(packed))
    kinds = [Gate(*kind) for kind in fields.pop("kinds")]
    gates = fields["gates"] = tuple(kinds[kind] for kind in fields["gates"])
    distances = iter(fields["fanins"])
    fields["fanins"] = tuple(
        tuple([node - distance for distance in islice(distances, len(gate.weights))])
        for node, gate in enumerate(gates, len(fields["inputs"]) + len(fields["states"]))
    )
    return Circuit(Structure(**fields))
