"""One logic network, and the choice of the executor that is quicker for each job."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from threshold_logic.core import Circuit
from threshold_logic.core.progress import Progress
from threshold_logic.core.table import input_mask
from threshold_logic.lowering import CountingNetwork, LogicNetwork, lower_into

from .integers import IntegerProgram
from .workers import thread_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .kernel.program import Program

# Rough costs in seconds. Only their proportions matter.
_PER_NODE, _PER_NODE_WORD, _PER_PORT_WORD = 6e-8, 3e-9, 1e-8  # on Python integers
_KERNEL_CALL, _KERNEL_PREPARATION, _PREPARATION_PER_NODE = 4e-5, 5e-4, 3e-6
_KERNEL_LOADING = 0.1


class NetworkSimulator:
    """Computes some literals of a `LogicNetwork`, on Python integers or on the kernel.

    Preparing the kernel takes a while, and so does loading Numba. Each is paid for once the
    time that it would have saved so far is as much as it costs.
    """

    _forgone_in_process: ClassVar[float] = 0.0

    def __init__(self, network: LogicNetwork, literals: Sequence[int]) -> None:
        self._network, self._literals = network, list(literals)
        self._size = len(network)
        if isinstance(network, CountingNetwork):
            self._size += 2 * len(network.counted)
        self._forgone = 0.0

    def run_ints(self, columns: Sequence[int], rows: int) -> list[int]:
        """From an integer per source to an integer per literal, with neither NumPy nor Numba."""
        return self._integers.run(columns, rows)

    def run(self, words: NDArray[np.uint64], threads: int | None = None) -> NDArray[np.uint64]:
        """From (sources, words) to (literals, words)."""
        count, workers = words.shape[1], thread_count(threads)
        if self.wants_kernel(count):
            return self.kernel.run(words if words.strides[1] == 8 else words.copy(), workers)
        columns = [int.from_bytes(column.tobytes(), "little") for column in words]
        return _as_words(self.run_ints(columns, 64 * count), count)

    def sweep(self, start_word: int, words: int, threads: int | None = None) -> NDArray[np.uint64]:
        """Some words of the truth table over all sources, as (literals, words)."""
        workers = thread_count(threads)
        if self.wants_kernel(words):
            return self.kernel.sweep(start_word, words, workers)
        return _as_words(self.sweep_ints(64 * start_word, 64 * words), words)

    def sweep_ints(self, start: int, rows: int) -> list[int]:
        """Some rows of the truth table over all sources, as an integer per literal."""
        places = reversed(range(self._network.source_count))
        return self.run_ints([_counting_column(place, start, rows) for place in places], rows)

    def run_rows(
        self, rows: NDArray[np.bool_], result: NDArray[np.bool_], threads: int | None = None
    ) -> None:
        """Fill a contiguous (rows, literals) array from (rows, sources)."""
        import numpy as np

        workers, words = thread_count(threads), -(-len(rows) // 64)
        if self.wants_kernel(words, port_weight=12):
            self.kernel.run_rows(rows, result, workers)
            return
        packed = np.packbits(np.ascontiguousarray(rows.T), axis=1, bitorder="little")
        columns = [int.from_bytes(column.tobytes(), "little") for column in packed]
        octets = _as_words(self.run_ints(columns, len(rows)), words).view(np.uint8)
        result[:] = np.unpackbits(octets, axis=1, count=len(rows), bitorder="little").T

    def wants_kernel(self, words: int, runs: int = 1, port_weight: int = 1) -> bool:
        """Whether to give the kernel a job of `runs` passes over `words` words."""
        ports = self._network.source_count + len(self._literals)
        per_word = self._size * _PER_NODE_WORD + ports * port_weight * _PER_PORT_WORD
        saving = runs * ((self._size + 4 * ports) * _PER_NODE + words * per_word) - _KERNEL_CALL
        if saving <= 0 or not words:
            return False
        self._forgone += saving
        if self._forgone < _KERNEL_PREPARATION + self._size * _PREPARATION_PER_NODE:
            return False
        NetworkSimulator._forgone_in_process += saving
        return NetworkSimulator._forgone_in_process >= _KERNEL_LOADING

    @cached_property
    def kernel(self) -> Program:
        """The network, compiled for the kernel."""
        with Progress("preparing the kernel (slow only the first time)"):
            from .kernel.program import Program

            return Program(self._network, self._literals)

    @cached_property
    def _integers(self) -> IntegerProgram:
        return IntegerProgram(self._network, self._literals)


def simulator_for(circuit: Circuit) -> NetworkSimulator:
    """The simulator from a circuit's inputs and states to its outputs and next values."""
    if NetworkSimulator not in circuit.derived:
        network = CountingNetwork(circuit.structure.first_gate)
        sinks = lower_into(network, circuit, network.sources).sinks
        network.forget_hashes()
        circuit.derived[NetworkSimulator] = NetworkSimulator(network, sinks)
    simulator: NetworkSimulator = circuit.derived[NetworkSimulator]
    return simulator


def simulate_ints(circuit: Circuit, columns: Sequence[int], rows: int) -> list[int]:
    """From an integer per input to an integer per output, with bit r for row r."""
    return simulator_for(circuit).run_ints(columns, rows)


def _counting_column(place: int, start: int, rows: int) -> int:
    """Bit `place` of each of the numbers from `start`, as one integer."""
    span = max(rows - 1, 1).bit_length()
    if place >= span:  # it changes at most once
        unchanged = min(rows, (1 << place) - start % (1 << place))
        first = (1 << unchanged) - 1
        return first if start >> place & 1 else first ^ ((1 << rows) - 1)
    offset = start % (2 << place)
    if not offset and rows == 1 << span:
        return input_mask(span - 1 - place, span)
    return input_mask(span - place, span + 1) >> offset & ((1 << rows) - 1)


def _as_words(columns: Sequence[int], words: int) -> NDArray[np.uint64]:
    import numpy as np

    data = bytearray().join([column.to_bytes(8 * words, "little") for column in columns])
    return np.frombuffer(data, np.uint64).reshape(len(columns), words)
