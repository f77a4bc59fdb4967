"""The least number of gates for every function of 3 and of 4 inputs, against the known census."""

import argparse
from collections import Counter

from harness import print_header, print_row, processor, timed

from threshold_logic import TruthTable, stats
from threshold_logic.synthesis.exact import smallest_circuit
from threshold_logic.synthesis.limits import Limits

CENSUS = {3: (104, 152, 0), 4: (1882, 50284, 13370)}


def census(width):
    """How many functions take at most one gate, two, three, and any other number."""
    counts = Counter()
    for function in range(1 << (1 << width)):
        circuit = smallest_circuit(TruthTable.from_bits(f"{function:0{1 << width}b}"), Limits())
        counts[4 if circuit is None else min(max(stats(circuit).logic_gates, 1), 4)] += 1
    return tuple(counts[gates] for gates in (1, 2, 3, 4))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", type=int, default=list(CENSUS), help="3 or 4")
    print(processor())
    print_header("inputs", "0 or 1 gate", "2", "3", "more", "least", "ms per function")
    for width in parser.parse_args().inputs:
        seconds, counts = timed(lambda width=width: census(width))
        least = "yes" if counts[:3] == CENSUS[width] else "NO"
        print_row(width, *counts, least, 1000 * seconds / sum(counts))


if __name__ == "__main__":
    main()
