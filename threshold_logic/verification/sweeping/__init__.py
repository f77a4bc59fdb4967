"""Merging the nodes of a network that compute the same function. Importing this loads Numba."""
