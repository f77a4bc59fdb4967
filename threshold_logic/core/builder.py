"""Building a circuit by hand, gate by gate."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NoReturn, TypeAlias

from .buses import find_buses
from .circuit import Circuit, checked_latches
from .draft import Draft
from .errors import CircuitError, InputError, InputTypeError
from .exact import NumberLike, exact
from .ports import (
    check_names_given,
    checked_bit,
    checked_count,
    checked_name,
    is_sequence,
    port_names,
)
from .text import counted, name_list, shown, unused_name


class Signal:
    """A wire in one `CircuitBuilder`. `~signal` is its inverse, and costs no gate."""

    __slots__ = ("_builder", "_literal")

    def __init__(self, builder: CircuitBuilder, literal: int) -> None:
        self._builder, self._literal = builder, literal

    def __invert__(self) -> Signal:
        return self._builder._signal(self._literal ^ 1)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Signal):
            return NotImplemented
        return self._builder is other._builder and self._literal == other._literal

    def __hash__(self) -> int:
        return self._literal

    def __bool__(self) -> NoReturn:
        raise InputTypeError("a Signal has no truth value; combine signals with builder.gate")

    def __repr__(self) -> str:
        return f"<Signal {'~' * (self._literal & 1)}{self._literal >> 1}>"


Source: TypeAlias = Signal | int


class CircuitBuilder:
    """Collects inputs, gates, latches and outputs, then makes a `Circuit`.

    Wherever a signal is read, the constants 0 and 1 may stand instead.

    Examples:
        >>> builder = CircuitBuilder()
        >>> a, b = builder.input("a"), builder.input("b")
        >>> both = builder.gate({a: 1, b: 1}, 1, name="both")
        >>> builder.output("y", builder.gate({a: 1, b: 1, both: -2}, 0))
        >>> print(builder.build())
        both = [a + b > 1]
        y = [a + b - 2*both > 0]
    """

    def __init__(self) -> None:
        self._draft = Draft()

    def input(self, name: str) -> Signal:
        """Add an input."""
        return self._signal(self._draft.input(checked_name(name, "an input")))

    def input_bus(self, name: str, width: int) -> list[Signal]:
        """Add the inputs `name[0]` to `name[width - 1]`, least significant first."""
        checked_name(name, "a bus")
        return [self.input(f"{name}[{bit}]") for bit in range(checked_count(width, "width", 1))]

    def gate(
        self,
        weights: Mapping[Signal, NumberLike] | Iterable[tuple[Source, NumberLike]],
        threshold: NumberLike,
        *,
        name: str | None = None,
    ) -> Signal:
        """Add a gate that fires when the weighted sum is strictly above the threshold.

        Args:
            weights: A dict from signal to weight, or (signal, weight) pairs. Use pairs where
                a signal may come twice: its weights are then added.
            threshold: What the sum must exceed.
            name: The node's name in the graph and in listings.
        """
        try:
            pairs = [
                (s, w) for s, w in (weights.items() if isinstance(weights, Mapping) else weights)
            ]
        except (TypeError, ValueError):
            raise InputTypeError(
                "a gate takes {signal: weight} or (signal, weight) pairs"
            ) from None
        literal = self._draft.gate(
            [self._literal(signal) for signal, _ in pairs],
            [exact(weight, "a weight") for _, weight in pairs],
            exact(threshold, "the threshold"),
            None if name is None else checked_name(name, "a gate"),
        )
        return self._signal(literal)

    def latch(self, name: str, initial: int | None = 0) -> Signal:
        """Add a flip-flop and return its state. Give it its next value with `set_next`."""
        start = None if initial is None else checked_bit(initial, f"latch {name!r}'s initial value")
        return self._signal(self._draft.latch(checked_name(name, "a latch"), start))

    def set_next(self, state: Signal, signal: Source) -> None:
        """Say which signal a latch takes at each clock tick."""
        self._draft.set_next(self._literal(state), self._literal(signal))

    def include(
        self,
        circuit: Circuit,
        wiring: Mapping[str, Source | Sequence[Source]] | Sequence[Source],
    ) -> dict[str, Signal]:
        """Copy a circuit in, latches too, and return its outputs by name.

        Args:
            circuit: The circuit to copy.
            wiring: A signal for each input, by name or in port order. A bus `a[0]`, `a[1]`, ...
                may be given as `{"a": [signal, ...]}`, least significant first.
        """
        if not isinstance(circuit, Circuit):
            raise InputTypeError(
                f"include takes a Circuit, not {type(circuit).__name__}; pass it to compile first"
            )
        inputs = [self._literal(signal) for signal in _in_port_order(circuit, wiring)]
        states = [
            self._draft.latch(unused_name(state, self._draft.names), initial)
            for state, _, initial in circuit.latches
        ]
        sinks = self._draft.include(circuit, inputs + states)
        for state, following in zip(states, sinks[len(circuit.outputs) :], strict=True):
            self._draft.set_next(state, following)
        return dict(zip(circuit.outputs, map(self._signal, sinks), strict=False))

    def output(self, name: str, signal: Source) -> None:
        """Add an output."""
        self._draft.output(checked_name(name, "an output"), self._literal(signal))

    def output_bus(self, name: str, signals: Iterable[Source]) -> None:
        """Add the outputs `name[0]`, `name[1]`, ..., least significant first."""
        checked_name(name, "a bus")
        for bit, signal in enumerate(signals):
            self.output(f"{name}[{bit}]", signal)

    def build(self) -> Circuit:
        """Make the circuit. The builder can go on growing without changing it."""
        return self._draft.build()

    def _signal(self, literal: int) -> Signal:
        return Signal(self, literal)

    def _literal(self, signal: object) -> int:
        if isinstance(signal, Signal):
            if signal._builder is not self:
                raise CircuitError("the signal belongs to another builder; use include to copy it")
            return signal._literal
        if isinstance(signal, int) and signal in (0, 1):
            return int(signal)
        raise InputTypeError(
            f"{shown(signal)} is not a signal; use what input() or gate() returned, 0 or 1"
        )


def circuit_from_gates(
    inputs: Iterable[str],
    gates: Mapping[str, tuple[Mapping[str, NumberLike], NumberLike]],
    outputs: Mapping[str, str],
    latches: Iterable[tuple[str, str, int | None]],
) -> Circuit:
    """See `Circuit.from_gates`."""
    builder, latches = CircuitBuilder(), checked_latches(latches)
    signals = {name: builder.input(name) for name in port_names(inputs)}
    signals.update({state: builder.latch(state, initial) for state, _, initial in latches})

    def signal(name: str, reader: str) -> Signal:
        if name not in signals:
            raise CircuitError(f"{reader!r} reads {name!r}, which is no input or earlier gate")
        return signals[name]

    for name, rule in gates.items():
        if not is_sequence(rule) or len(rule) != 2 or not isinstance(rule[0], Mapping):
            raise InputTypeError(f"gate {name!r} must be ({{source: weight}}, threshold)")
        weights, threshold = rule
        wires = {signal(source, name): weight for source, weight in weights.items()}
        signals[name] = builder.gate(wires, threshold, name=name)
    for name, driver in outputs.items():
        builder.output(name, signal(driver, name))
    for state, following, _ in latches:
        builder.set_next(signals[state], signal(following, state))
    return builder.build()


def _in_port_order(
    circuit: Circuit, wiring: Mapping[str, Source | Sequence[Source]] | Sequence[Source]
) -> Sequence[object]:
    if not isinstance(wiring, Mapping):
        if not isinstance(wiring, Sequence) or len(wiring) != len(circuit.inputs):
            raise InputError(f"wire one signal to each input: {name_list(circuit.inputs)}")
        return wiring
    buses = find_buses(circuit.inputs)
    by_port: dict[str, object] = {}
    for name, value in wiring.items():
        wires: dict[str, object] = {name: value}
        if isinstance(value, list | tuple) and name in buses:
            ports = [circuit.inputs[position] for position in buses[name]]
            if len(value) != len(ports):
                raise InputError(f"bus {name!r} has {counted(len(ports), 'bit')}, not {len(value)}")
            wires = dict(zip(ports, value, strict=True))
        if twice := [port for port in wires if port in by_port]:
            raise InputError(f"{name_list(twice)} is wired both alone and in its bus; keep one")
        by_port.update(wires)
    check_names_given(circuit.inputs, by_port, "input")
    return [by_port[name] for name in circuit.inputs]
