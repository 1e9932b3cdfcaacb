"""The manual's commands and examples, the workbench's scripts, and the installed package."""

import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
import tomli
import typer
from helpers import ROOT, cli, need, rows_of, write_rows

import lightness
from lightness.cli import app
from lightness.data.schema import codebook
from lightness.study.analysis_settings import ColumnMap
from lightness.study.settings import StudySettings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def clone(tmp_path):
    for folder in ("experiments", "stimuli", "models", "analysis"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    readings = [{"grey_code": c, "luminance_cd_m2": 0.2 + c**2.2 / 2000} for c in range(0, 256, 51)]
    write_rows(tmp_path / "readings.csv", readings)
    return tmp_path


def collect(study, folder, people):
    """Simulated sessions, unmarked, in place of those that a guide's reader would collect."""
    folder.mkdir(exist_ok=True)
    simulation = lightness.simulate(study, people, folder.with_name("scratch"))
    for i, path in enumerate(simulation.files):
        rows = [row | {"simulated": "0", "participant": f"p{i}"} for row in rows_of(path)]
        write_rows(folder / f"{i}.csv", rows)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_examples_run(page, clone):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    for line in lines:
        program, *words = shlex.split(line.removeprefix("uv run "), comments=True)
        if program != "lightness":
            continue
        if words[0] in ("run", "preview") or (
            words[0] == "calibrate" and "--readings" not in words
        ):
            # These wait for a person. The lab and browser tests run them; here they must parse.
            assert typer.main.get_command(app).commands[words[0]].make_context(words[0], words[1:])
            if words[0] == "run":
                collect(clone / words[1], clone / words[1] / "data", 3)
            continue
        if words[0] == "stimuli":
            with (clone / words[1] / "study.toml").open("a") as study:
                study.write("\n" + blocks(page, "toml")[0])
        if words[0] == "prolific":
            collect(clone / words[-1], clone / "download", 60)
            shutil.make_archive(clone / "results", "zip", clone / "download")
            write_rows(clone / words[1], [{"Participant id": "p1", "Status": "AWAITING REVIEW"}])
        if words[0] == "leaderboard":  # all seven models take minutes
            words += ["--models", "highpass", "--samples", "0"]
        result = cli(*words, cwd=clone)
        assert result.returncode == 0, f"{line}\n{result.stderr}"
    for code in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", code], cwd=clone, check=True, capture_output=True)
    for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link


def test_the_reference_pages_are_complete():
    assert (ROOT / "data" / "README.md").read_text("utf-8").endswith(codebook())
    assert ColumnMap(**tomli.loads(blocks(ROOT / "docs/analysis.md", "toml")[0])["columns"])
    formats = (ROOT / "docs/formats.md").read_text("utf-8")
    schema = StudySettings.model_json_schema()
    tables = [schema, *(table for name, table in schema["$defs"].items() if name != "ColumnMap")]
    for key in (key for table in tables for key in table["properties"]):
        assert re.search(rf"`\[*{key}\]*`", formats), key
    api = (ROOT / "docs/api.md").read_text("utf-8")
    assert all(
        f"`{name}" in api.replace("lightness.", "") and getattr(lightness, name)
        for name in lightness.__all__
    )


@pytest.mark.parametrize(
    ("script", "says"),
    [(["kobayashi_shapiro.py"], "Simulated data"), (["murray.py", "0"], "seed 4")],
)
def test_the_papers_scripts(clone, script, says):
    command = [sys.executable, f"analysis/{script[0]}", *script[1:]]
    assert (
        says
        in subprocess.run(command, cwd=clone, check=True, capture_output=True, text=True).stdout
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("analyze experiments", "No trials"),
        ("analyze nowhere", "no such file"),
        ("score murray-3", "Did you mean 'murray-"),
        ("score murray-2 --models odgo", "Did you mean 'odog'"),
        ("analyze readings.csv --bootstrap 5", "20 draws"),
        ("plan murray-1", "needs an adjustment study"),
        ("apply mir readings.csv", "cannot be read as an image"),
        ("simulate murray-2 --out readings.csv", "cannot be saved"),
    ],
)
def test_bad_input_exits_with_2_and_no_traceback(clone, words, cause):
    result = cli(*words.split(), cwd=clone)
    assert result.returncode == 2 and cause in result.stderr and "Traceback" not in result.stderr


def test_help_imports_nothing_heavy():
    code = "import sys, lightness.cli; print({'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_without_psychopy_the_message_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psychopy", None)
    with pytest.raises(lightness.InputError, match="uv sync --extra lab"):
        lightness.run("murray-2", "a", tmp_path)


def test_packages_hold_the_product_and_no_data(tmp_path):
    need("uv")
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    lightness.simulate("murray-2", 2, tmp_path / "data")
    (tmp_path / "data" / ".gitignore").unlink()
    subprocess.run(["uv", "build"], cwd=tmp_path, check=True, capture_output=True)
    with (
        zipfile.ZipFile(*tmp_path.glob("dist/*.whl")) as wheel,
        tarfile.open(*tmp_path.glob("dist/*.gz")) as sdist,
    ):
        assert not [name for name in wheel.namelist() + sdist.getnames() if "simulated-" in name]
        source = (path for path in (tmp_path / "src").rglob("*") if path.is_file())
        assert {path.relative_to(tmp_path / "src").as_posix() for path in source} <= set(
            wheel.namelist()
        )
