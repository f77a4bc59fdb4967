"""Size limits that more than one part of the library enforces."""

MAX_TABLE_INPUTS = 32
MAX_TABLE_BYTES = 2 << 30
MAX_CALLABLE_INPUTS = 20
MAX_SIGNALS = 50_000_000
MAX_DIGITS = 100_000
