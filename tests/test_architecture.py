"""A task's name is known only in tasks/, and a paper's only in datasets/."""

import ast
import re

import pytest
from helpers import ROOT

from lightness.datasets import DATASETS
from lightness.tasks import TASKS

SOURCE = ROOT / "src" / "lightness"
AUTHORS = {part for name in DATASETS for part in name.split("-") if part.isalpha()}
NAMES = {"tasks": "|".join(TASKS), "datasets": rf"({'|'.join(AUTHORS)})(-\w*)*"}


def compared_texts(code):
    """Text that is compared, tested as a prefix, matched, or is a key of a table."""
    for node in ast.walk(ast.parse(code)):
        parts = []
        if isinstance(node, ast.Compare):
            parts = [node.left, *node.comparators]
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "").endswith("swith"):
            parts = node.args
        elif isinstance(node, ast.MatchValue):
            parts = [node.value]
        elif isinstance(node, ast.Dict):
            parts = filter(None, node.keys)
        for part in parts:
            for item in getattr(part, "elts", [part]):
                if isinstance(item, ast.Constant) and isinstance(item.value, str):
                    yield item.value


def test_the_check_sees_a_comparison():
    code = 'a == "x" or b in ("y", "z") or c.startswith("w") or {"v": 1}[d] or print("u")'
    assert set(compared_texts(code)) == set("xyzwv")


@pytest.mark.parametrize("home", NAMES)
def test_no_name_is_compared_outside_its_folder(home):
    found = [
        f"{path.relative_to(SOURCE)}: {text}"
        for path in SOURCE.rglob("*.py")
        if path.relative_to(SOURCE).parts[0] != home
        for text in compared_texts(path.read_text("utf-8"))
        if re.fullmatch(NAMES[home], text)
    ]
    assert found == []


def test_the_browsers_shell_names_no_task():
    scripts = list((SOURCE / "experiments").rglob("*.js"))
    quoted = re.compile(rf"[\"'`]({NAMES['tasks']})[\"'`]")
    assert scripts
    assert [path.name for path in scripts if quoted.search(path.read_text("utf-8"))] == []


def test_each_task_has_a_browser_twin_of_its_name():
    assert {path.stem for path in SOURCE.rglob("*.js")} >= set(TASKS)
