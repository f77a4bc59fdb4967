"""The fast path: a statement shaped like an earlier one reuses that one's cells.

Netlists repeat a few shapes, such as `assign _ = ~_ & _;`. The parser reads the first of each.
For the rest it is enough to split out the names, provided that each is a single bit.
"""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from ..netlist import Net, Operation
from ..operations import PRIMITIVES
from .module import ZERO_NET, Module
from .plain_gates import PlainGates
from .scanner import NAME, SIMPLE_NAME, TRIVIA

_STATEMENT = re.compile(
    rf"{TRIVIA}(?:(?:\s*+wire\s++(?!signed\b){NAME}(?:\s*+,\s*+{NAME})*+\s*+;)++"  # nothing new
    rf"|(assign|wire(?=\s++{NAME}\s*+=)|n?and|n?or|xn?or|not|buf)(?![\w$])"
    r"((?:[^;/\\`\"]++|\\\S++)*+);)"
)
_NAMES = re.compile(rf"(\\\S++|(?<![\w$']){SIMPLE_NAME}(?:\[[0-9]{{1,9}}\])?+)")
_MOST_SHAPES = 100_000


class _Recipe(NamedTuple):
    """Cells over numbered nets: the statement's names, the constant, then its inner nets."""

    inner_nets: int
    cells: list[tuple[int, Operation, list[int]]]


class Shapes:
    """What each shape of statement has turned out to mean."""

    def __init__(self) -> None:
        self._recipes: dict[tuple[str, ...], _Recipe] = {}
        self._lesson: tuple[tuple[str, ...], list[Net], int, int, int] | None = None
        self._plain_gates = PlainGates()

    def read_familiar(self, module: Module) -> None:
        """Read statements until one needs the parser, and leave the scanner before that one."""
        scanner, recipes, drive = module.scanner, self._recipes, module.netlist.drive
        text, position, scalars = scanner.text, scanner.before, module.scalars
        net_of, read_plain, self._lesson = scalars.__getitem__, self._plain_gates.read, None
        while statement := _STATEMENT.match(text, position):
            keyword, body = statement.groups()
            if keyword in PRIMITIVES and (end := read_plain(module, position)) != position:
                position = end
                continue
            if keyword:
                parts, known = _NAMES.split(body), len(scalars)
                try:
                    nets = list(map(net_of, parts[1::2]))
                except KeyError:
                    scalars.keep_first(known)
                    break
                if (recipe := recipes.get(shape := (keyword, *parts[::2]))) is None:
                    sizes = len(module.netlist.cells), module.inner_nets
                    self._lesson = shape, nets, statement.end(), *sizes
                    scalars.keep_first(known)
                    break
                line = scanner.line_at(statement.start(1))
                nets.append(ZERO_NET)
                if recipe.inner_nets:
                    nets += [module.inner_net() for _ in range(recipe.inner_nets)]
                for target, operation, operands in recipe.cells:
                    drive(nets[target], operation, [nets[operand] for operand in operands], line)
            position = statement.end()
        if position != scanner.before:
            scanner.move_to(position)

    def learn(self, module: Module) -> None:
        """Keep what the parser made of the statement that `read_familiar` stopped at."""
        if self._lesson is None or len(self._recipes) > _MOST_SHAPES:
            return
        shape, names, end, cell_count, inner_count = self._lesson
        nets = [*names, ZERO_NET, *range(inner_count + 1, module.inner_nets + 1)]
        numbers = {net: number for number, net in enumerate(nets)}
        cells = module.netlist.cells
        added = [*islice(reversed(cells.items()), len(cells) - cell_count)][::-1]
        used = {net for target, (_, operands, _) in added for net in (target, *operands)}
        # A word that is no net could be anything, except where a gate's own name stands.
        named_gate = shape[0] not in ("assign", "wire") and shape[1].isspace()
        explained = used.issuperset(names[named_gate:]) and used.issubset(numbers)
        if explained and len(numbers) == len(nets) and module.scanner.before == end:
            self._recipes[shape] = _Recipe(
                module.inner_nets - inner_count,
                [(numbers[t], op, [numbers[net] for net in reads]) for t, (op, reads, _) in added],
            )
