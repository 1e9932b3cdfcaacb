"""The manual's commands and examples, the workbench's scripts, and the installed package."""

import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest
import typer
from helpers import ROOT, cli, need, write_rows

import lightness
from lightness.cli import app
from lightness.data.schema import codebook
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


def write_file(block, folder):
    """A block that begins with ``# file: PATH`` or ``# append: PATH`` is typed into that file."""
    if match := re.match(r"# (file|append): (\S+)\n", block):
        (path := folder / match[2]).parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if match[1] == "file" else "a", encoding="utf-8") as file:
            file.write(("" if match[1] == "file" else "\n") + block[match.end() :])
    return bool(match)


def commands_in(block):
    for line in block.replace("\\\n", " ").splitlines():
        line = line.removeprefix("$ ").removeprefix("uv run ")
        if line.startswith("lightness "):
            yield shlex.split(line, comments=True)[1:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_examples_run(page, clone):
    """``console`` blocks are slow, or need a person or outside files, so they need only parse."""
    code = []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if write_file(block, clone):
            continue
        if language == "python":
            code.append(block)
        for words in commands_in(block) if language == "sh" else ():
            result = cli(*words, cwd=clone)
            assert result.returncode == 0, f"{words}\n{result.stderr}"
        for name, *words in commands_in(block) if language == "console" else ():
            assert typer.main.get_command(app).commands[name].make_context(name, words)
    if code:
        command = [sys.executable, "-c", "\n".join(code)]
        result = subprocess.run(command, cwd=clone, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_codebook_is_that_of_the_code():
    assert (ROOT / "data" / "README.md").read_text("utf-8").endswith(codebook())


def test_every_key_of_the_study_file_is_documented():
    pages = "".join(
        (ROOT / "docs" / name).read_text("utf-8") for name in ("study-file.md", "analysis.md")
    )
    schema = StudySettings.model_json_schema()
    keys = [key for table in (schema, *schema["$defs"].values()) for key in table["properties"]]
    assert [key for key in keys if not re.search(rf"`\[*{key}\]*`", pages)] == []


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
        ("apply mir readings.csv", "cannot be read as an image"),
        ("simulate murray-2 --out readings.csv", "is a file"),
    ],
)
def test_bad_input_exits_with_2_and_no_traceback(clone, words, cause):
    result = cli(*words.split(), cwd=clone)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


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
    (tmp_path / "data" / ".gitignore").unlink(missing_ok=True)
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
