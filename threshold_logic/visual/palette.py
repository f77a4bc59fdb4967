"""The colours of every picture.

A picture brings its own paper, so its contrast does not depend on the page behind it. Colour
never carries a meaning alone: negative wires are also dashed, and ones are also filled.
"""

PAPER = "#ffffff"
RULE = "#d0d7de"
INK = "#1f2937"
MUTED = "#5b6573"
FAINT = "#9aa4b2"
PORT = "#f1f3f6"
BLUE = "#1d5fbf"
PALE_BLUE = "#e1edfd"
RED = "#c8321e"
PALE_RED = "#e79a8f"
LIT = "#ffdf7e"
LINES = (BLUE, RED, "#0b7d62", "#8a3fb8", "#a86400", "#b8327f")
PAST = ("#c77400", RED, "#8a3fb8", "#0b7d62", MUTED)
