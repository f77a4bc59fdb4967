"""The library's own format, which loses nothing. Every later release must read version 1."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from threshold_logic.core import Circuit, Gate, ParseError
from threshold_logic.core.exact import Number

from .assembler import assemble
from .netlist import FlipFlop, Netlist, Operation, quoted
from .numbers import read_number, written_number
from .operations import threshold_gate

FORMAT_NAME, VERSION = "threshold-logic", 1

_REQUIRED = ("format", "version", "inputs", "gates", "outputs")
_INITIALS = {"0": 0, "0.0": 0, "1": 1, "1.0": 1, "None": None}  # however a tool respells them
_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"\s*(?:,\s*|(?=[]}]))")
_LARGEST_SAFE = 2**53  # many JSON readers round anything above it
_string = json.JSONEncoder(ensure_ascii=False).encode


def json_lines(circuit: Circuit) -> Iterator[str]:
    """The circuit as JSON, with one line for each port, latch and gate."""
    structure = circuit.structure
    names = list(map(_string, circuit.node_names))
    latches = zip(structure.states, structure.next_nodes, structure.initials, strict=True)
    outputs = zip(circuit.outputs, structure.output_nodes, strict=True)
    yield f'{{\n  "format": "{FORMAT_NAME}",\n  "version": {VERSION},'
    yield f'  "named": {_string(structure.named)},'
    yield from _array("inputs", names[: len(circuit.inputs)], ",")
    yield from _array(
        "latches",
        (
            f'{{"state": {_string(state)}, "next": {names[node]}, "initial": {_string(initial)}}}'
            for state, node, initial in latches
        ),
        ",",
    )
    yield from _array("gates", _gate_objects(circuit, names), ",")
    yield from _array(
        "outputs", (f'{{"name": {_string(o)}, "driver": {names[n]}}}' for o, n in outputs), "\n}"
    )


def _gate_objects(circuit: Circuit, names: list[str]) -> Iterator[str]:
    rules: dict[Gate, str] = {}
    structure = circuit.structure
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        if gate not in rules:
            weights = ", ".join(map(_number, gate.weights))
            rules[gate] = f'"weights": [{weights}], "threshold": {_number(gate.threshold)}'
        inputs = ", ".join([names[fanin] for fanin in fanins])
        yield f'{{"name": {names[node]}, "inputs": [{inputs}], {rules[gate]}}}'


def _number(value: Number) -> str:
    is_safe = value.denominator == 1 and abs(value.numerator) <= _LARGEST_SAFE
    return str(value) if is_safe else f'"{written_number(value)}"'


def _array(key: str, items: Iterable[str], end: str) -> Iterator[str]:
    remaining = iter(items)
    if (previous := next(remaining, None)) is None:
        yield f'  "{key}": []{end}'
        return
    yield f'  "{key}": ['
    for item in remaining:
        yield f"    {previous},"
        previous = item
    yield f"    {previous}\n  ]{end}"


def parse_json(text: str, source: str = "<text>") -> Circuit:
    """Read the library's JSON."""
    reader = _Reader(text, source)
    reader.read()
    return assemble(reader.netlist, named=reader.named)


class _Reader:
    """Decodes one list item at a time, so that each has a line and none is kept."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.position, self.line = text, 0, 1
        self.counted = 0  # how far the text's lines have been counted
        self.netlist, self.named = Netlist(source), True
        self.decoder = json.JSONDecoder(parse_float=str, object_pairs_hook=self._object)
        self.kinds: dict[tuple[Number, ...], Operation] = {}
        self.output_names: set[str] = set()

    def read(self) -> None:
        lists = {
            "inputs": self._input,
            "latches": self._latch,
            "gates": self._gate,
            "outputs": self._output,
        }
        seen = set()
        for _ in self._items("{", "}"):
            if not isinstance(key := self._value(), str) or key in seen:
                raise self._error(f"key {quoted(str(key))} is repeated, or is not text")
            seen.add(key)
            self._expect(":")
            if key in lists:
                for _ in self._items("[", "]"):
                    lists[key](self._value())
            else:
                self._setting(key, self._value())
        if self.text[self.position :].strip():
            raise self._error("there is more after the closing brace")
        if missing := [key for key in _REQUIRED if key not in seen]:
            raise self._error(f"this is not a whole {FORMAT_NAME} file: {missing[0]!r} is missing")

    def _setting(self, key: str, value: object) -> None:
        if key == "named" and isinstance(value, bool):
            self.named = value
        elif key == "version" and str(value).removesuffix(".0") != str(VERSION):
            raise self._error(
                f"the file is version {quoted(str(value))}, and this release reads version "
                f"{VERSION}; upgrade threshold-logic"
            )
        elif key != "version" and (key, value) != ("format", FORMAT_NAME):
            raise self._error(
                f"{quoted(key)}: {quoted(str(value))} has no place in a {FORMAT_NAME} file "
                "(from Yosys, use write_blif rather than write_json)"
            )

    def _input(self, item: object) -> None:
        self.netlist.add_input(self._name(item), self.line)

    def _latch(self, item: object) -> None:
        state, following, initial = self._fields(item, "state", "next", "initial")
        if str(initial) not in _INITIALS:
            raise self._error("a latch's initial value is 0, 1 or null")
        start = _INITIALS[str(initial)]
        self.netlist.add_latch(
            FlipFlop(self._name(state), state, self._name(following), start, self.line)
        )

    def _gate(self, item: object) -> None:
        name, inputs, weights, threshold = self._fields(
            item, "name", "inputs", "weights", "threshold"
        )
        if type(inputs) is not list or type(weights) is not list or len(inputs) != len(weights):
            raise self._error("a gate's inputs and weights are two lists of the same length")
        netlist, line = self.netlist, self.line
        numbers = tuple([read_number(value, netlist, line) for value in (*weights, threshold)])
        if numbers not in self.kinds:
            self.kinds[numbers] = threshold_gate(numbers[:-1], numbers[-1])
        netlist.drive(self._name(name), self.kinds[numbers], tuple(map(self._name, inputs)), line)

    def _output(self, item: object) -> None:
        name, driver = map(self._name, self._fields(item, "name", "driver"))
        if name in self.output_names:
            raise self._error(f"two outputs are called {quoted(name)}; rename one")
        self.output_names.add(name)
        self.netlist.add_output(driver, self.line, name)

    def _fields(self, item: Any, *keys: str) -> list[Any]:
        try:
            if len(item) == len(keys):
                return [item[key] for key in keys]
        except (TypeError, KeyError):
            pass
        raise self._error(f"expected an object with exactly the keys {', '.join(keys)}")

    def _name(self, value: object) -> str:
        if type(value) is not str or not value:
            raise self._error(f"a name is text that is not empty, not {quoted(str(value))}")
        return value

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            raise self._error("an object has the same key twice; keep one")
        return fields

    def _items(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each item of a list or an object, for the caller to read it."""
        self._expect(opening)
        while not self.text.startswith(closing, self.position):
            yield
            if not (separator := _SEPARATOR.match(self.text, self.position)):
                self._expect(closing)
            else:
                self._move_to(separator.end())
        self._expect(closing)

    def _expect(self, mark: str) -> None:
        self._skip_space()
        if not self.text.startswith(mark, self.position):
            found = self.text[self.position : self.position + 20]
            raise self._error(
                f"expected {mark!r} but found {quoted(found)}" if found else "the file is cut off"
            )
        self.position += 1
        self._skip_space()

    def _skip_space(self) -> None:
        if space := _SPACE.match(self.text, self.position):
            self._move_to(space.end())

    def _move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.counted, position)
        self.position = self.counted = position

    def _value(self) -> Any:
        try:
            value, self.position = self.decoder.raw_decode(self.text, self.position)
        except json.JSONDecodeError as error:
            message = f"this is not valid JSON, or it is cut off ({error.msg.lower()})"
            raise ParseError(message, self.netlist.source, error.lineno, error.colno) from None
        except ParseError:
            raise
        except ValueError:
            raise self._error("a number is too long; write it as text, in quotes") from None
        except RecursionError:
            raise self._error("lists or objects are nested too deeply") from None
        return value

    def _error(self, message: str) -> ParseError:
        return self.netlist.error(message, self.line)
