"""The compiled loops of synthesis. Importing any of these modules loads Numba."""

import threshold_logic.core.jit  # noqa: F401  # first, since it loads Numba safely from Ctrl-C
