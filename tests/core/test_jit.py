import os
import shutil
import subprocess
import sys

from threshold_logic.core import jit

KERNEL = """
from ..core.jit import jit
from .constants import ANSWER

@jit
def answer():
    return ANSWER
"""


def test_cached_code_is_dropped_when_another_file_changes(tmp_path):
    for folder in ("core", "part"):
        (tmp_path / "library" / folder).mkdir(parents=True)
    shutil.copy(jit.__file__, tmp_path / "library/core")
    (tmp_path / "library/part/kernel.py").write_text(KERNEL)

    def answer_and_cache_hits(constant):
        (tmp_path / "library/part/constants.py").write_text(f"ANSWER = {constant}")
        code = "from library.part.kernel import answer as f; print(f(), len(f.stats.cache_hits))"
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "-c", code], env=environment).split()

    assert answer_and_cache_hits(1) == [b"1", b"0"]
    assert answer_and_cache_hits(1) == [b"1", b"1"]
    assert answer_and_cache_hits(2) == [b"2", b"0"]
