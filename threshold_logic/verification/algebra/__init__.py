"""Proving sums equal by the identities of their adders. Importing `engine` loads Numba."""
