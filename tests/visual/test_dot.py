import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.core.exact import exact

AWKWARD = ['a"]; b [label="', "\\N\\", "&lt;<b>", "node", "вход {|}"]


@given(strategies.circuits(weights=st.sampled_from([1, -2, "1/3", -0.25, 10**30])))
def test_every_wire_is_an_edge_with_its_exact_weight(circuit):
    edges = re.findall(r'n(\d+) -> n(\d+) \[label="(.*?)"(, style=dashed)?', tl.to_dot(circuit))
    names = circuit.node_names
    found = {(names[int(a)], names[int(b)]): exact(w.replace("−", "-")) for a, b, w, _ in edges}
    assert found == {(a, b): weight for a, b, weight in circuit.graph.edges(data="weight")}
    assert all(bool(dashed) == weight.startswith("−") for *_, weight, dashed in edges)


def test_values_and_escapes():
    dot = tl.to_dot(tl.NOT, {'"\\&': 0}, inputs=['"\\&'])
    assert r'n0 [label="\"\\&amp; = 0"' in dot
    assert 'n1 [label="0 > −1"' in dot


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_shows_names_as_they_are():
    dot = tl.to_dot(tl.Gate([1] * len(AWKWARD), 0), inputs=AWKWARD)
    svg = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg"], input=dot.encode()))
    assert set(AWKWARD) <= {text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")}
