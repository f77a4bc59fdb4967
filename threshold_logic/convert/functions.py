"""Text, expressions, gates, tables, circuits, callables and dicts of them, behind one type."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from ..core.circuit import Circuit, refuse_latches
from ..core.collector import collector_paused
from ..core.draft import Draft
from ..core.errors import InputError, InputTypeError, LimitError
from ..core.gate import Gate
from ..core.limits import MAX_CALLABLE_INPUTS
from ..core.ports import output_index, port_names, positional_names
from ..core.table import TruthTable
from ..core.text import counted, name_list, natural_key, printable, shown, unused_name
from ..expressions.compiler import add_expressions
from ..expressions.parser import checked_dialect, parse
from ..expressions.tree import CONSTANTS, Expr
from .callables import tabulate
from .circuits import renamed, rewired
from .decomposition import add_table
from .tables import joined_table, over_inputs

FunctionLike: TypeAlias = (
    "str | Expr | Gate | TruthTable | Circuit | Function | Callable[..., Any]"
    " | Mapping[str, FunctionLike]"
)


@dataclass(frozen=True, eq=False)
class Function:
    """A Boolean function with its ports settled. Its circuit is built at first use.

    Attributes:
        inputs: The input names, in order.
        outputs: The output names, in order.
        form: What it was given as: a gate, a table or a circuit over exactly these ports, or
            for each output an expression or a function of some of these inputs.
        named: False where the input names are placeholders, matched by position.
        from_text: Whether the inputs are only those that an expression happens to mention.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    form: Gate | TruthTable | Circuit | tuple[Expr | Function, ...]
    named: bool = True
    from_text: bool = False

    @cached_property
    def table(self) -> TruthTable | None:
        """The table, if the function was a table or a callable, or has don't-cares."""
        if isinstance(self.form, tuple) and any(map(_has_dont_cares, self.form)):
            columns = {name: _column(self, index) for index, name in enumerate(self.outputs)}
            return joined_table(self.inputs, columns, self.named)
        return self.form if isinstance(self.form, TruthTable) else None

    @property
    def gate(self) -> Gate | None:
        """The gate, if the function was one."""
        return self.form if isinstance(self.form, Gate) else None

    @cached_property
    def circuit(self) -> Circuit:
        """The function as a circuit; don't-cares are 0."""
        if isinstance(self.form, Circuit):
            return self.form
        draft = Draft(share=True)
        literals = {name: draft.input(name) for name in self.inputs}
        with collector_paused():
            for name, literal in zip(self.outputs, _add(draft, self, literals), strict=True):
                draft.output(name, literal)
            return draft.build(prune=True, named=self.named)


def compile(
    f: FunctionLike, *, inputs: str | Iterable[str] | None = None, dialect: str = "standard"
) -> Circuit:
    """Turn a Boolean function into a circuit of perceptrons.

    Chains of AND or OR become one gate, NOT folds into the weights, and XOR is a network of
    three gates. A table's don't-cares are taken as 0. `optimize` looks for smaller circuits.

    Args:
        f: Expression text, an `Expr`, `Gate`, `TruthTable` or `Circuit`, a Python callable, or
            a dict from output name to any of these.
        inputs: The input order, which may add unused inputs. Where `f` has no input names (a
            `Gate`, a bare table), the names to give them.
        dialect: `"standard"`, or `"textbook"` to read `AB + A'C`.

    Examples:
        >>> print(compile("a & ~b & c"))
        y = [a - b + c > 1]
        >>> print(compile({"any": "a | b", "both": lambda a, b: a and b}))
        any = [a + b > 0]
        both = [a + b > 1]
    """
    return as_function(f, inputs=inputs, dialect=dialect).circuit


def as_function(
    f: FunctionLike, *, inputs: str | Iterable[str] | None = None, dialect: str = "standard"
) -> Function:
    """Check any function and settle its ports. The arguments are those of `compile`."""
    names = None if inputs is None else port_names(inputs)
    function = _read(f, names, checked_dialect(dialect))
    return function if names is None else _with_inputs(function, names)


def select_output(function: Function, output: str | None) -> Function:
    """The function with one output, the one named or the only one, and all of its inputs."""
    index = output_index(function.outputs, output)
    if len(function.outputs) == 1:
        return function
    name, form = function.outputs[index], function.form
    if isinstance(form, TruthTable):
        form = joined_table(form.inputs, {name: (form, name)}, form.named)
    elif isinstance(form, Circuit):
        form = rewired(form, form.inputs, index)
    elif isinstance(form, tuple):
        form = (form[index],)
    return Function(function.inputs, (name,), form, function.named, function.from_text)


def _has_dont_cares(part: Expr | Function) -> bool:
    return isinstance(part, Function) and part.table is not None and part.table.has_dont_cares


def _column(function: Function, index: int) -> tuple[TruthTable, str]:
    """One output of a dict as (table, its output), to stand beside another's don't-cares."""
    assert isinstance(function.form, tuple)
    part = as_function(function.form[index])
    if (table := part.table) is None:
        if len(part.inputs) > MAX_CALLABLE_INPUTS:
            raise LimitError(
                f"output {function.outputs[index]!r} has more than {MAX_CALLABLE_INPUTS} inputs, "
                "and stands beside a table with don't-cares; pass its truth_table instead, or "
                "compile the dict to take them as 0"
            )
        table = tabulate(part.circuit, part.inputs)
    return table, table.outputs[0]


def _read(f: object, names: tuple[str, ...] | None, dialect: str) -> Function:
    if isinstance(f, Function):
        return f
    if isinstance(f, Circuit):
        return Function(f.inputs, f.outputs, f, f.structure.named)
    if isinstance(f, str):
        f = parse(f, dialect=dialect)
    elif isinstance(f, bool):
        raise InputTypeError(
            f"{f} is not a function. Between two Exprs, == and != compare how they are written: "
            "write a.iff(b) or a ^ b. For a constant, pass 0 or 1"
        )
    elif isinstance(f, int) and f in (0, 1):
        f = CONSTANTS[f]
    if isinstance(f, Expr):
        outputs = f.outputs if f.op == "outputs" else {unused_name("y", names or f.inputs): f}
        return Function(f.inputs, tuple(outputs), tuple(outputs.values()), from_text=True)
    if isinstance(f, Gate):
        output = unused_name("y", names or ())
        return Function(positional_names(len(f.weights)), (output,), f, named=False)
    if isinstance(f, Mapping):
        return _from_dict(f, names, dialect)
    if callable(f):
        f = tabulate(f, names)
    if isinstance(f, TruthTable):
        return Function(f.inputs, f.outputs, f, f.named)
    raise InputTypeError(
        "a function is expression text, an Expr, Gate, TruthTable or Circuit, a callable, or a "
        f"dict of these, not {shown(f)}{_remedy(f)}"
    )


def _remedy(value: object) -> str:
    """How to get a function from something that is close to one."""
    if isinstance(value, os.PathLike):
        return "; load a file with read(path)"
    if isinstance(getattr(value, "gate", None), Gate):
        return "; pass its .gate"
    return "; convert a fitted model with from_classifier" if hasattr(value, "coef_") else ""


def _from_dict(outputs: Mapping[Any, Any], names: tuple[str, ...] | None, dialect: str) -> Function:
    if not outputs:
        raise InputError("the dict is empty; give at least one output, as in {'y': 'a & b'}")
    keys = port_names(list(outputs), "output")
    entries = {key: _dict_entry(key, outputs[key], names, dialect) for key in keys}
    parts = {key: entry for key, entry in entries.items() if isinstance(entry, Function)}
    named = [part for part in parts.values() if part.named]
    # The expressions are walked together, so that what they share is visited once.
    if exprs := {key: entry for key, entry in entries.items() if isinstance(entry, Expr)}:
        named.append(_read(Expr("outputs", tuple(exprs.values()), tuple(exprs)), names, dialect))
    inputs = _common_inputs(named or list(parts.values())) if names is None else names
    _check_covered(list(dict.fromkeys(name for p in named for name in p.inputs)), set(inputs))
    is_named = bool(named) or names is not None
    parts = {k: p if p.named == is_named else _with_inputs(p, inputs) for k, p in parts.items()}
    tables = {key: (part.table, part.outputs[0]) for key, part in parts.items() if part.table}
    widest = max([MAX_CALLABLE_INPUTS, *(len(part.inputs) for part in parts.values())])
    if len(tables) == len(keys) and len(inputs) <= widest:
        return Function(inputs, keys, joined_table(inputs, tables, is_named), is_named)
    return Function(inputs, keys, tuple((entries | parts).values()), is_named, not parts)


def _dict_entry(
    key: str, f: object, names: tuple[str, ...] | None, dialect: str
) -> Expr | Function:
    if isinstance(f, Mapping):
        raise InputTypeError(f"output {key!r} is itself a dict; give all outputs in one flat dict")
    if isinstance(f, str):
        f = parse(f, dialect=dialect, source=f"<{printable(key)}>")
    if isinstance(f, Expr) and (f.op != "outputs" or len(f.args) == 1):
        return f.args[0] if f.op == "outputs" else f
    part = _read(f, names, dialect)
    if len(part.outputs) != 1:
        raise InputError(
            f"output {key!r} is given a function with {counted(len(part.outputs), 'output')} "
            f"({name_list(part.outputs)}); give each its own key"
        )
    if isinstance(part.form, Circuit):
        refuse_latches(part.form, "a dict of outputs")
    return part


def _common_inputs(parts: Sequence[Function]) -> tuple[str, ...]:
    """The order of a part that has every input, or else natural order."""
    names = {name for part in parts for name in part.inputs}
    whole = (p.inputs for p in parts if len(p.inputs) == len(names) and not p.from_text)
    return next(whole, None) or tuple(sorted(names, key=natural_key))


def _with_inputs(function: Function, names: tuple[str, ...]) -> Function:
    """Put named inputs in the order given, or give these names to unnamed ones."""
    form = function.form
    if function.named:
        _check_covered(function.inputs, set(names))
        if names != function.inputs and isinstance(form, TruthTable):
            form = over_inputs(form, names)
        elif names != function.inputs and isinstance(form, Circuit):
            form = rewired(form, names)
        elif names != function.inputs and isinstance(form, Gate):
            form = (function,)
    elif len(names) != len(function.inputs):
        raise InputError(
            f"the function has {counted(len(function.inputs), 'unnamed input')}, which cannot be "
            f"matched by position with {counted(len(names), 'name')} ({name_list(names)})"
        )
    elif isinstance(form, TruthTable):
        form = over_inputs(form, names, rename=True)
    elif not isinstance(form, Gate):
        form = renamed(function.circuit, names)
    return Function(names, function.outputs, form)


def _check_covered(used: Sequence[str], given: set[str]) -> None:
    if missing := [name for name in used if name not in given]:
        raise InputError(
            f"inputs= leaves out {name_list(missing)}; it must list every input: {name_list(used)}"
        )


def _add(draft: Draft, function: Function, literals: Mapping[str, int]) -> list[int]:
    """Add a function's gates to a draft, and return the literal of each output."""
    form = function.form
    if isinstance(form, tuple):
        roots = iter(add_expressions(draft, [p for p in form if isinstance(p, Expr)], literals))
        return [next(roots) if isinstance(p, Expr) else _add(draft, p, literals)[0] for p in form]
    sources = [literals[name] for name in function.inputs]
    if isinstance(form, Gate):
        return [draft.gate(sources, form.weights, form.threshold)]
    if isinstance(form, Circuit):
        return draft.include(form, sources)
    return add_table(draft, form, sources)
