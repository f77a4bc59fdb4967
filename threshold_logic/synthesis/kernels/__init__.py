"""The compiled loops of synthesis. Importing any of these modules loads Numba."""
