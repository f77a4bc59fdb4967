import json

import pytest
from typer.testing import CliRunner

from threshold_logic.cli.app import build_app


def run(*words, **options):
    return CliRunner().invoke(build_app(["separate"]), ["separate", *map(str, words)], **options)


def test_the_exit_code_is_the_answer():
    yes, no = run("a & ~b"), run("a ^ b")
    assert (yes.exit_code, no.exit_code) == (0, 1)
    assert yes.stdout.startswith("Separable: [a - b > 0].")
    assert "(1, 1) gives 0: w1 + w2 <= t" in no.stdout


def test_json():
    yes = json.loads(run("a | b", "--json").stdout)
    assert (yes["weights"], yes["threshold"], yes["least"]) == ([1, 1], 0, True)
    no = json.loads(run("a ^ b", "--json").stdout)
    assert (no["separable"], no["witness"]["true_rows"]) == (False, [[0, 1], [1, 0]])


def test_several_outputs_need_a_choice():
    assert "pick one with --output" in run("s = a ^ b; c = a & b").stderr
    assert run("s = a ^ b; c = a & b", "--output", "c").exit_code == 0


def test_a_table_file_keeps_its_dont_cares(tmp_path):
    path = tmp_path / "almost_xor.pla"
    path.write_text(".i 2\n.o 1\n01 1\n10 1\n11 -\n.e\n")
    assert run(path).exit_code == 0


def test_points_from_a_file(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("height,width,label\n0.5,2,-1\n1.5,1,-1\n\n2,3,1\n")
    assert "[height + 0*width > 1.7]" in run(path, "--points").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there are no points"),
        ("1,2,0\n3,4,1\n", ":1: the first line must name the columns"),
        ("x,label\n1,0\n2\n", ":3: the row has 1 column but the header has 2"),
        ("x,label\none,0\n", ":2: column 1 is not a number: 'one'"),
        ("x,label\n1,7\n", ":2: the last column is the label"),
    ],
)
def test_bad_points_name_their_line(text, message):
    result = run("-", "--points", input=text)
    assert result.exit_code == 2
    assert message in result.stderr
