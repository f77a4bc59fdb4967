"""`python -m threshold_logic` is the `threshold-logic` command."""

from .cli import main

if __name__ == "__main__":
    main()
