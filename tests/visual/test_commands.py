import pytest
from typer.testing import CliRunner

import threshold_logic as tl
from threshold_logic.cli.app import build_app


def run(*words):
    return CliRunner().invoke(build_app(["draw", "plot"]), list(map(str, words)))


def test_draw_prints_or_writes_what_the_library_draws(tmp_path):
    assert run("draw", "a ^ b", "--values", "a=1, b=0").stdout == tl.draw_circuit(
        "a ^ b", {"a": 1, "b": 0}
    )
    tl.write(tl.XOR, tmp_path / "xor.th")
    assert run("draw", tmp_path / "xor.th", "-o", tmp_path / "xor.dot").exit_code == 0
    assert (tmp_path / "xor.dot").read_text("utf-8") == tl.to_dot(tl.read(tmp_path / "xor.th"))


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["a ^ b"], "No line separates 1 from 0"),
        (["a ^ b", "--network", "--midway"], "g1: a + b &gt; 0.5"),
        (["p = a & b; q = a | b", "--output", "p", "--train"], "Converged after 10 updates"),
        (["a ^ b", "--train"], "Not converged"),
    ],
)
def test_plot(words, text):
    assert text in run("plot", *words).stdout


def test_plot_files_are_of_their_suffix_and_repeatable(tmp_path):
    assert run("plot", "a & b", "-o", tmp_path / "and.PNG").exit_code == 0
    assert (tmp_path / "and.PNG").read_bytes().startswith(b"\x89PNG")
    assert run("plot", "maj(a, b, c)").stdout == run("plot", "maj(a, b, c)").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["draw", "a", "--format", "png"], "--format png: this command writes svg, dot"),
        (["draw", "a", "--values", "a=2"], "cannot read 'a=2'; write it like a=1,b=0"),
        (["draw", "a", "--values", "a=1,a=0"], "gives 'a' twice"),
        (["draw", "a & b", "--values", "a=1"], "missing input: b"),
        (["plot", "a & b & c & d"], "1, 2 or 3 inputs"),
        (["plot", "p = a; q = ~a"], "pick one output with --output: p, q"),
        (["plot", "a", "--train", "--network"], "choose one of"),
    ],
)
def test_a_refusal_leaves_the_file_alone(tmp_path, words, message):
    (file := tmp_path / "old.svg").write_text("old")
    result = run(*words, "-o", file)
    assert (result.exit_code, file.read_text()) == (2, "old")
    assert message in result.stderr


def test_plot_takes_the_points_that_separate_takes(tmp_path):
    file = tmp_path / "points.csv"
    file.write_text("width,height,label\n0.5,2,0\n1.5,1,0\n2,3,1\n")
    assert "One line separates" in run("plot", "--points", file).stdout
    assert "height" in run("plot", "--points", file, "--train").stdout
    assert "are for functions" in run("plot", "--points", file, "--network").stderr
