"""The public names, as a notebook and a type checker meet them."""

import ast
import inspect
import re
import subprocess
import sys

import pandas as pd
import pytest
from helpers import REFERENCE, ROOT, need

import lightness

PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")
FUNCTIONS = [name for name in lightness.__all__ if inspect.isfunction(getattr(lightness, name))]


def signature(function):
    return ast.unparse(function.args), ast.unparse(function.returns)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_page_has_the_real_signature(name):
    blocks = ast.parse("\n".join(re.findall(r"```py\n(.*?)```", PAGE, re.DOTALL)))
    documented = {function.name: signature(function) for function in blocks.body}
    (real,) = ast.parse(inspect.getsource(getattr(lightness, name))).body
    assert documented[name] == signature(real)


def test_the_page_names_everything_public():
    assert [name for name in lightness.__all__ if not re.search(rf"\b{name}\b", PAGE)] == []


def test_a_type_checker_sees_the_parameters_and_the_result(tmp_path):
    need(module="mypy")
    code = "import lightness\nlightness.analyze('data', factor=2).people + 'text'"
    (tmp_path / "notebook.py").write_text(code)
    command = [sys.executable, "-m", "mypy", "--no-pretty", tmp_path / "notebook.py"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert 'Unexpected keyword argument "factor"' in output
    assert 'Unsupported operand types for + ("int" and "str")' in output


@pytest.fixture(scope="module")
def table():
    return pd.read_csv(REFERENCE / "sim_118x14_heywood.csv")


@pytest.fixture(scope="module")
def analysis(table):
    return lightness.analyze(table, factors=2, bootstrap=50, models="highpass")


def test_a_dataframe_gives_the_same_result_as_its_file(analysis):
    from_file = lightness.analyze(REFERENCE / "sim_118x14_heywood.csv", factors=0, models="none")
    pd.testing.assert_frame_equal(analysis.summary, from_file.summary)


@pytest.mark.parametrize("part", ["", "data", "study", "structure", "solution", "scores"])
def test_a_result_prints_briefly(analysis, part):
    assert len(repr(getattr(analysis, part) if part else analysis)) < 2500


def test_a_result_shows_as_html(analysis):
    assert "<table" in analysis._repr_html_()


def test_a_result_draws_its_plots(analysis):
    assert all(analysis.plot(name).axes for name in analysis.plots[:3])


def test_a_saved_result_compares_as_equal_to_itself(analysis, tmp_path):
    analysis.save(tmp_path)
    assert list(lightness.compare(analysis, tmp_path).matches["congruence"]) == pytest.approx(
        [1, 1]
    )


def test_a_result_serves_as_loadings(analysis):
    scores = lightness.score(analysis.study, ["highpass"], loadings=analysis)
    columns = ["factor_1", "factor_2"]
    pd.testing.assert_frame_equal(scores.table[columns], analysis.scores.table[columns])
