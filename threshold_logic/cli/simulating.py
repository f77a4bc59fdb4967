"""The `simulate` command: CSV rows in, CSV rows out, a batch at a time."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, TypeAlias

import typer

from ..core.circuit import Circuit
from ..core.errors import CircuitError, InputError
from ..core.text import name_list
from .common import Dialect, DialectOption, JsonOption, Source, load_circuit, output_progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Rows: TypeAlias = "NDArray[np.bool_]"

_BATCH_CELLS = 1 << 24


def simulate_command(
    source: Source,
    rows: Annotated[
        str,
        typer.Argument(
            metavar="[ROWS]",
            help="A CSV file with a column for each input; by default, standard input.",
            show_default=False,
        ),
    ] = "-",
    dialect: DialectOption = Dialect.standard,
    with_inputs: Annotated[
        bool, typer.Option("--with-inputs", help="Print each row's inputs before its outputs.")
    ] = False,
    initial: Annotated[
        int | None,
        typer.Option(min=0, max=1, help="The start value of latches that have none."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Run CSV rows through the circuit.

    Columns are matched to inputs by the header. With latches, each row is one clock cycle.
    """
    from ..formats.files import open_bytes
    from ..formats.rows import read_rows

    if rows == "-" and (source == "-" or sys.stdin.isatty()):
        raise InputError(
            "there are no rows to read; name a CSV file after the circuit, or pipe one in"
        )
    circuit = load_circuit(source, dialect=dialect)
    start = _start_state(circuit, initial)
    names = circuit.inputs * with_inputs + circuit.outputs
    with nullcontext(sys.stdin.buffer) if rows == "-" else open_bytes(rows) as stream:
        batches = read_rows(stream, circuit.inputs, "<stdin>" if rows == "-" else rows)
        results = _results(circuit, _bounded(batches, len(names) + len(start)), start, with_inputs)
        first = list(islice(results, 1))  # a small file with a bad row prints nothing
        layout = _json if as_json else _csv
        for chunk in layout(names, chain(first, results)):
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()


def _start_state(circuit: Circuit, initial: int | None) -> list[int]:
    from ..simulation.cycles import start_state

    unset = [latch.state for latch in circuit.latches if latch.initial is None]
    if unset and initial is None:
        raise CircuitError(
            f"no start value for latch {name_list(unset)}; pass --initial 0 or --initial 1"
        )
    return start_state(circuit, initial)


def _bounded(batches: Iterable[Rows], width: int) -> Iterator[Rows]:
    """Cut the batches down, so that narrow rows with many outputs do not fill the memory."""
    most = max(64, _BATCH_CELLS // max(1, width))
    for batch in batches:
        for start in range(0, len(batch), most):
            yield batch[start : start + most]


def _results(
    circuit: Circuit, batches: Iterable[Rows], state: list[int], with_inputs: bool
) -> Iterator[bytes]:
    """The CSV lines of each batch. The latches carry over from one batch to the next."""
    import numpy as np

    from ..formats.rows import row_lines
    from ..simulation import simulate
    from ..simulation.cycles import run_cycles

    with output_progress("Simulating") as advance:
        for batch in batches:
            if state:
                outputs = np.empty((len(batch), len(circuit.outputs)), np.bool_)
                state = run_cycles(circuit, batch, outputs, state)
            else:
                outputs = simulate(circuit, batch)
            yield row_lines(batch, outputs) if with_inputs else row_lines(outputs)
            advance(len(batch))


def _csv(names: Sequence[str], chunks: Iterable[bytes]) -> Iterator[bytes]:
    from ..formats.rows import header_line

    return chain([header_line(names)], chunks)


def _json(names: Sequence[str], chunks: Iterable[bytes]) -> Iterator[bytes]:
    yield f'{{"columns": {json.dumps(names)}, "rows": ['.encode()
    for number, lines in enumerate(chunks):
        yield (b",[" if number else b"[") + lines[:-1].replace(b"\n", b"],[") + b"]"
    yield b"]}\n"
