"""What the format tests share."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import pytest

import threshold_logic as tl

NETLIST_FORMATS = ("aag", "aig", "bench", "blif", "graphml", "json", "th", "v")


@contextmanager
def scratch(name):
    """A path in a fresh folder, for tests that cannot use a fixture."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, name)


def read_text(suffix, content, reader=tl.read, **options):
    with scratch(f"in.{suffix}") as path:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader(path, **options)


def written(function, suffix):
    with scratch(f"top.{suffix}") as path:
        tl.write(function, path)
        return path.read_bytes()


def refusal(suffix, content, reader=tl.read, **options):
    """The line and the message of the error that a file gives."""
    with pytest.raises(tl.ParseError) as caught:
        read_text(suffix, content, reader, **options)
    assert caught.value.source.endswith(f"in.{suffix}")
    return f"{caught.value.line}: {caught.value.message}"


def columns(circuit):
    """Each output's and next state's truth string, by the topological evaluator."""
    cut = circuit.combinational()
    rows = product((0, 1), repeat=len(cut.inputs))
    results = [cut.evaluate(dict(zip(cut.inputs, row, strict=True))) for row in rows]
    return ["".join(str(result[name]) for result in results) for name in cut.outputs]


def run_tool(tool, *arguments, folder):
    """What a tool prints. Without the tool the test is skipped, unless REQUIRE_TOOLS=1."""
    if shutil.which(tool) is None:
        stop = pytest.fail if os.environ.get("REQUIRE_TOOLS") == "1" else pytest.skip
        stop(f"{tool} is not installed")
    done = subprocess.run(
        [tool, *arguments], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
