"""Adding two rows of bits: carry blocks, lookahead above them, and the digits between carries."""

from __future__ import annotations

from threshold_logic.core.draft import FALSE, TRUE

from .digits import Columns, Sums, weighed


class CarryChain:
    """The carries of columns of at most two bits, each made when it is first asked for.

    A carry is one gate over the columns of its block and the carry into that block. With
    lookahead, each block becomes one column of a shorter chain, whose two bits say whether the
    block carries without a carry in and with one.
    """

    def __init__(self, sums: Sums, columns: Columns, carry_in: int, lookahead: int) -> None:
        self._sums, self._columns = sums, columns
        self._known = {0: carry_in}
        self._block = block = block_size(
            sums, min(len(columns), sums.style.block or len(columns)), wires_per_column=2
        )
        self._upper: CarryChain | None = None
        ends = range(block, len(columns) + 1, block)
        if lookahead and block > 1 and len(columns) > 2 * block:
            first = self._across(0, block, carry_in)
            pairs = [[self._across(end - block, end, c) for c in (FALSE, TRUE)] for end in ends[1:]]
            self._upper = CarryChain(sums, pairs, first, lookahead - 1)
        else:
            for end in ends:
                self.into(end)

    def into(self, place: int) -> int:
        """The carry into a column; past the last column, the carry out."""
        if place not in self._known:
            start = (place - 1) // self._block * self._block
            if self._upper is not None and place % self._block == 0:
                self._known[place] = self._upper.into(place // self._block - 1)
            else:
                self._known[place] = self._across(start, place, self.into(start))
        return self._known[place]

    def digits(self, enable: int = TRUE) -> list[int]:
        """The sum's digits without the carry out, each ANDed with `enable`."""
        count, gated = len(self._columns), enable != TRUE
        if gated and not self._sums.style.holds(7, 5):  # no room for the enable in a full adder
            return [self._sums.reaches([(digit, 1), (enable, 1)], 2) for digit in self.digits()]
        run = block_size(self._sums, self._sums.style.run or count, wires_per_column=3, spare=gated)
        digits = []
        for block in range(0, count, self._block):
            end = min(block + self._block, count)
            for start in range(block, end, run):
                digits += self._between(start, min(start + run, end), enable)
        return digits

    def _across(self, start: int, stop: int, carry: int) -> int:
        terms = [*weighed(self._columns[start:stop]), (carry, 1)]
        return self._sums.reaches(terms, 1 << (stop - start))

    def _between(self, start: int, stop: int, enable: int) -> list[int]:
        span = 1 << (stop - start)
        rest = [*weighed(self._columns[start:stop]), (self.into(start), 1)]
        rest.append((self.into(stop), -span))
        if enable == TRUE:
            return self._sums.digits(rest, span - 1)
        rest.append((enable ^ 1, -span))
        digits = []
        for place in reversed(range(stop - start)):
            digits.append(self._sums.reaches(rest, 1 << place))
            rest.append((digits[-1], -1 << place))
        return digits[::-1]


def carry_chain(sums: Sums, columns: Columns) -> CarryChain:
    """The chain of two-row columns, of which the first may hold a third bit."""
    carry_in = columns[0][2] if len(columns[0]) > 2 else FALSE
    return CarryChain(sums, [columns[0][:2], *columns[1:]], carry_in, sums.style.lookahead)


def block_size(sums: Sums, wanted: int, wires_per_column: int, spare: int = 0) -> int:
    """The most columns for one gate, beside a carry in and `spare` more heavy wires."""
    style = sums.style
    if style.most_digits is not None:
        wanted = min(wanted, style.most_digits - 1 - spare)
    if style.max_fan_in is not None:
        wanted = min(wanted, (style.max_fan_in - 1 - spare) // wires_per_column)
    return max(wanted, 1)
