"""One row through a full adder, beside a step of PyRTL's FastSimulation."""

import timeit

import pyrtl
from harness import print_header, print_row, processor

import threshold_logic as tl

ROW = {"a": 1, "b": 0, "cin": 1}


def pyrtl_adder():
    a, b, cin = (pyrtl.Input(1, name) for name in ROW)
    total, carry = pyrtl.Output(1, "sum"), pyrtl.Output(1, "carry")
    total <<= a ^ b ^ cin
    carry <<= a & b | a & cin | b & cin
    return pyrtl.FastSimulation(tracer=None)


def microseconds(work):
    return min(timeit.repeat(work, number=10_000, repeat=9)) * 100


def main():
    circuit, peer = tl.compile("sum = a ^ b ^ cin; carry = maj(a, b, cin)"), pyrtl_adder()
    peer.step(ROW)
    assert circuit.evaluate(ROW) == {name: peer.inspect(name) for name in circuit.outputs}
    ours, theirs = microseconds(lambda: circuit.evaluate(ROW)), microseconds(lambda: peer.step(ROW))
    print(processor())
    print_header("`evaluate`, µs", "PyRTL step, µs", "times PyRTL's")
    print_row(ours, theirs, ours / theirs)


if __name__ == "__main__":
    main()
