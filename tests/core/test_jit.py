import os
import shutil
import subprocess
import sys
import threading

from numba.core import event

from threshold_logic.core import background, jit

KERNEL = """
from ..core.jit import jit
from .constants import ANSWER

@jit
def answer():
    return ANSWER
"""


def test_compiling_is_out_of_the_reach_of_ctrl_c():
    threads = []

    class Listener(event.Listener):
        def on_start(self, _event):
            threads.append(threading.current_thread())

        def on_end(self, _event):
            pass

    namespace = {"__name__": "library.core"}
    exec("def double(x): return 2 * x", namespace)  # no file, so nothing is cached
    with event.install_listener("numba:compile", Listener()):
        assert jit.jit(namespace["double"])(21) == 42
    assert threads
    assert threading.current_thread() not in threads


def test_cached_code_is_dropped_when_another_file_changes(tmp_path):
    for folder in ("core", "part"):
        (tmp_path / "library" / folder).mkdir(parents=True)
    for module in (jit, background):
        shutil.copy(module.__file__, tmp_path / "library/core")
    (tmp_path / "library/part/kernel.py").write_text(KERNEL)

    def answer_and_cache_hits(constant):
        (tmp_path / "library/part/constants.py").write_text(f"ANSWER = {constant}")
        code = "from library.part.kernel import answer as f; print(f(), len(f.stats.cache_hits))"
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "-c", code], env=environment).split()

    assert answer_and_cache_hits(1) == [b"1", b"0"]
    assert answer_and_cache_hits(1) == [b"1", b"1"]
    assert answer_and_cache_hits(2) == [b"2", b"0"]
