"""A circuit built by Verilator with every wire 64 lanes wide, callable on NumPy arrays."""

import ctypes
import subprocess

import numpy as np

from threshold_logic.lowering import XOR_NODE, lower

DRIVER = """
#include "Vtop.h"
double sc_time_stamp() {{ return 0; }}
static Vtop* top;
extern "C" void run(const uint64_t* in, uint64_t* out, long words,
                    long port_step, long in_step, long out_step) {{
  if (!top) top = new Vtop;
  for (long w = 0; w < words; w++, in += in_step, out += out_step) {{
    {reads}
    top->eval();
    {writes}
  }}
}}
"""


def wide_verilog(circuit):
    network, _, sinks = lower(circuit)
    inputs = range(1, network.source_count + 1)

    def operand(literal):
        return "~" * (literal & 1) + (f"n{literal >> 1}" if literal > 1 else "64'd0")

    ports = [f"input [63:0] n{node}" for node in inputs]
    ports += [f"output [63:0] o{index}" for index in range(len(sinks))]
    lines = ["module top(", ",\n".join(ports), ");"]
    for node in network.cone(sinks):
        sign = "^" if network.kinds[node] == XOR_NODE else "&"
        left, right = operand(network.left[node]), operand(network.right[node])
        lines.append(f"wire [63:0] n{node} = {left} {sign} {right};")
    lines += [f"assign o{index} = {operand(sink)};" for index, sink in enumerate(sinks)]
    return "\n".join([*lines, "endmodule\n"])


def build(circuit, folder):
    """Verilate and compile into `folder`, unless that was done before."""
    library = folder / "obj_dir" / "top.so"
    if library.exists():
        return library
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "top.v").write_text(wide_verilog(circuit))
    reads = (f"top->n{i + 1} = in[{i} * port_step];" for i in range(len(circuit.inputs)))
    writes = (f"out[{i} * port_step] = top->o{i};" for i in range(len(circuit.outputs)))
    driver = DRIVER.format(reads="\n".join(reads), writes="\n".join(writes))
    (folder / "driver.cpp").write_text(driver)
    command = ["verilator", "--cc", "--exe", "--build", "-O3", "-Wno-fatal", "-o", "top.so"]
    command += ["-CFLAGS", "-march=native -fPIC -fno-semantic-interposition", "-LDFLAGS", "-shared"]
    command += ["-MAKEFLAGS", "OPT_FAST=-O2", "top.v", "driver.cpp"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return library


class Verilated:
    def __init__(self, circuit, folder):
        self._outputs = len(circuit.outputs)
        self._run = ctypes.CDLL(str(build(circuit, folder))).run
        self._run.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_long] * 4

    def by_port(self, words):
        """(inputs, words) to (outputs, words): the arrays of `simulate_packed`."""
        count = words.shape[1]
        result = np.empty((self._outputs, count), np.uint64)
        self._run(words.ctypes.data, result.ctypes.data, count, count, 1, 1)
        return result

    def by_word(self, words):
        """(words, inputs) to (words, outputs): the layout that suits Verilator best."""
        count, inputs = words.shape
        result = np.empty((count, self._outputs), np.uint64)
        self._run(words.ctypes.data, result.ctypes.data, count, 1, inputs, self._outputs)
        return result
