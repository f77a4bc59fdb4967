"""Schematics: parts go into columns, are ordered to cross little, get heights, and are inked."""
