"""One logic network, and the choice of the executor that is quicker for each job."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from threshold_logic.core import Circuit
from threshold_logic.core.progress import Progress
from threshold_logic.core.table import input_mask
from threshold_logic.lowering import COUNT_NODE, CountingNetwork, LogicNetwork, lower_into

from .bitwise import BitwiseProgram
from .rows import packed_columns, rows_at_once
from .workers import thread_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .kernel.program import Program

# Rough costs in seconds. A word is priced high, since a wide job is seldom the last.
_PER_NODE, _PER_NODE_WORD, _PER_PORT_WORD = 6e-8, 3e-9, 1e-8  # on Python integers
_LONE_PER_NODE_WORD = 5e-10  # its true price, in blocks that fit the cache
_KERNEL_CALL, _KERNEL_PREPARATION, _KERNEL_LOADING = 4e-5, 5e-4, 0.6
_PREPARATION_PER_NODE, _PREPARATION_PER_COUNTED = 6e-6, 3e-7
_PATIENCE = 0.1  # what a process spends on integers before it loads Numba

_LEAST_ARRAY_WORDS, _MOST_ARRAY_WORDS = 4096, 8192  # on fewer words, integers are quicker
_WORDS_ALIVE = 1 << 23


class NetworkSimulator:
    """Computes some literals of a `LogicNetwork`, with Python's operators or on the kernel.

    The kernel is prepared once the time that it would have saved is as much as that costs.
    Numba is loaded once the process has shown that it has much to simulate.
    """

    _forgone_in_process: ClassVar[float] = 0.0

    def __init__(self, network: LogicNetwork, literals: Sequence[int]) -> None:
        self._network, self._literals = network, list(literals)
        counted = len(network.counted) if isinstance(network, CountingNetwork) else 0
        mapped = len(network) - network.kinds.count(COUNT_NODE)
        self._size = len(network) + 2 * counted
        self._preparation = mapped * _PREPARATION_PER_NODE + counted * _PREPARATION_PER_COUNTED
        self._forgone = 0.0

    def run_ints(self, columns: Sequence[int], rows: int) -> list[int]:
        """From an integer per source to an integer per literal, with neither NumPy nor Numba."""
        return self._bitwise.run(columns, (1 << rows) - 1)

    def run(self, words: NDArray[np.uint64], threads: int | None = None) -> NDArray[np.uint64]:
        """From (sources, words) to (literals, words)."""
        count, workers = words.shape[1], thread_count(threads)
        if self.wants_kernel(count, in_blocks=True):
            return self.kernel.run(words if words.strides[1] == 8 else words.copy(), workers)
        return self._run_bitwise(words)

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

        workers, ports = thread_count(threads), rows.shape[1] + result.shape[1]
        if self.wants_kernel(-(-len(rows) // 64), port_weight=12, in_blocks=True):
            self.kernel.run_rows(rows, result, workers)
            return
        step = rows_at_once(ports)
        for start in range(0, len(rows), step):
            piece = rows[start : start + step]
            octets = self._run_bitwise(packed_columns(piece, 8).view(np.uint64)).view(np.uint8)
            bits = np.unpackbits(octets, axis=1, count=len(piece), bitorder="little")
            result[start : start + step] = bits.T

    def wants_kernel(
        self, words: int, runs: int = 1, port_weight: int = 1, in_blocks: bool = False
    ) -> bool:
        """Whether to give the kernel a job of `runs` passes over `words` words."""
        ports = self._network.source_count + len(self._literals)
        moving = ports * port_weight * _PER_PORT_WORD
        per_word = self._size * _PER_NODE_WORD + moving
        saving = runs * ((self._size + 4 * ports) * _PER_NODE + words * per_word) - _KERNEL_CALL
        if saving <= 0 or not words:
            return False
        self._forgone += saving
        if self._forgone < _KERNEL_PREPARATION + self._preparation:
            return False
        earlier = NetworkSimulator._forgone_in_process
        NetworkSimulator._forgone_in_process += saving
        if in_blocks and earlier < _PATIENCE:  # it may be the process's only large job
            return words * (self._size * _LONE_PER_NODE_WORD + moving) >= _KERNEL_LOADING
        return earlier + saving >= _PATIENCE

    @cached_property
    def kernel(self) -> Program:
        """The network, compiled for the kernel."""
        with Progress("preparing the kernel (slow only the first time)"):
            from .kernel.program import Program

            return Program(self._network, self._literals)

    @cached_property
    def _bitwise(self) -> BitwiseProgram:
        return BitwiseProgram(self._network, self._literals)

    def _run_bitwise(self, words: NDArray[np.uint64]) -> NDArray[np.uint64]:
        import numpy as np

        result = np.empty((len(self._literals), words.shape[1]), np.uint64)
        step = min(_MOST_ARRAY_WORDS, 1 + _WORDS_ALIVE // self._bitwise.slots)
        for start in range(0, words.shape[1], step):
            block, target = words[:, start : start + step], result[:, start : start + step]
            count = block.shape[1]
            if count >= _LEAST_ARRAY_WORDS:
                ones = ~np.zeros(count, np.uint64)
                for index, line in enumerate(self._bitwise.run(list(block), ones)):
                    target[index] = line
            else:
                columns = [int.from_bytes(column.tobytes(), "little") for column in block]
                target[:] = _as_words(self.run_ints(columns, 64 * count), count)
        return result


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
