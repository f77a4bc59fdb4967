"""Perceptrons as logic gates: build, simulate, verify and synthesise threshold circuits.

Examples:
    >>> import threshold_logic as tl
    >>> tl.truth_table(tl.compile("a ^ b")).bits()
    '0110'
"""

import lazy_loader

# The names are listed in __init__.pyi and load at first use, so importing costs almost nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("compile")  # a star import must not hide the built-in
__all__.remove("strategies")  # nor need an extra
__version__ = "0.1.0"
