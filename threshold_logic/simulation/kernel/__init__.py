"""The compiled executor. Importing anything here loads Numba."""
