"""Ports named `a[0]`, `a[1]`, ... taken together as one number."""

from __future__ import annotations

import re
from collections.abc import Sequence

_BUS_BIT = re.compile(r"(.+)\[(0|[1-9][0-9]{0,8})\]", re.DOTALL)


def find_buses(ports: Sequence[str]) -> dict[str, list[int]]:
    """Group ports into buses: for each, the ports' positions, least significant first.

    A bus's indices run from 0 or any other start without a gap. Every other port stands alone,
    as a bus of one bit under its full name.

    Examples:
        >>> find_buses(["a[1]", "a[0]", "cin"])
        {'a': [1, 0], 'cin': [2]}
    """
    matches = [_BUS_BIT.fullmatch(port) for port in ports]
    bits: dict[str, dict[int, int]] = {}
    for position, match in enumerate(matches):
        if match:
            bits.setdefault(match[1], {})[int(match[2])] = position
    names = set(ports)
    whole = {
        name: [positions[index] for index in sorted(positions)]
        for name, positions in bits.items()
        if name not in names and max(positions) - min(positions) + 1 == len(positions)
    }
    buses = {}
    for position, match in enumerate(matches):
        if match and match[1] in whole:
            buses[match[1]] = whole[match[1]]
        else:
            buses[ports[position]] = [position]
    return buses
