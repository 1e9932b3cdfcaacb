"""The study file, and ``new``."""

import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import REFERENCE, ROOT, SMALL_STUDY, cli

import lightness
from lightness import InputError, load_study
from lightness._util.text import name_key, stimulus_stem
from lightness.commands.new import best_markers
from lightness.datasets import DATASETS
from lightness.experiments.schedule import design_for

EXAMPLE = ROOT / "experiments" / "example"
SQUARES = """
name = "sweep"
[[stimuli]]
name = "Squares"
function = "squares.py:squares"
"""
SQUARES_CODE = """
import numpy as np
def squares(size=8, surround={"left": 0.1, "right": 0.9}):
    luminance, labels = np.full((32, 64), surround["left"]), np.zeros((32, 64))
    luminance[:, 32:] = surround["right"]
    labels[8 : 8 + size, 8 : 8 + size], labels[8 : 8 + size, 40 : 40 + size] = 1, 2
    return np.where(labels, 0.5, luminance), labels
"""


def study_from(folder, text):
    folder.mkdir(exist_ok=True)
    (folder / "study.toml").write_text(text, "utf-8")
    (folder / "squares.py").write_text(SQUARES_CODE)
    return load_study(folder)


@pytest.mark.parametrize(
    ("name", "trials"),
    [("kobayashi-shapiro-1", 112), ("kobayashi-shapiro-2", 60), ("murray-1", 38), ("murray-2", 18)],
)
def test_built_in_studies_have_the_papers_trials(name, trials):
    assert design_for(load_study(name)).n_trials == trials


@pytest.mark.parametrize("name", ["kobayashi-shapiro-1", "kobayashi-shapiro-2"])
def test_built_in_studies_have_the_papers_illusions_and_groups(name):
    paper = DATASETS[name].magnitudes
    assert load_study(name).names() == list(paper.index)
    assert load_study(name).groups == paper["group"].dropna().to_dict()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("blank_s", "blank", "session: unknown key 'blank'. Did you mean 'blank_s'"),
        ("0.05", "-1", "session.blank_s: Input should be greater"),
        ("0.05", "0,05", "not valid TOML.*line"),
        ("WE_thick", "WE_thik", r"stimuli\[1\]: builtin.*WE_thick"),
        ('"Rings"', '"white"', "'White' is taken"),
        ('name = "small"', 'name = "small"\nformat_version = 2', "format_version"),
        ('name = "small"', 'name = "my study"', "name: use up to 40 letters"),
        ('name = "small"', "", "name: it is required"),
        ("[session]", "[adjustment]\nrotations = 0\n[session]", "must be a list, in square"),
    ],
)
def test_errors_name_the_key(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        study_from(tmp_path, SMALL_STUDY.replace(old, new))


def test_too_many_pictures_are_refused_in_plain_words(tmp_path):
    with pytest.raises(InputError, match="has 201 pictures, and the limit is 200"):
        study_from(tmp_path, f"{SQUARES}vary = {{ size = {list(range(201))} }}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_study_file_as_notepad_saves_it(tmp_path, encoding):
    text = 'title = "Koffka’s Täuschung"' + SMALL_STUDY
    (tmp_path / "study.toml").write_text(text, encoding, newline="\r\n")
    assert load_study(tmp_path).settings.title == "Koffka’s Täuschung"


def test_choices_may_be_typed_in_any_case(tmp_path):
    text = f'task = "Adjustment"{SMALL_STUDY}\n[columns]\ntarget_values = {{ A = "LIGHTER" }}\n'
    settings = study_from(tmp_path, text).settings
    assert (settings.task, settings.columns.target_values) == ("adjustment", {"A": "lighter"})


@pytest.mark.parametrize(
    "names", [("Q1_1", "Q11"), ("0.5", "05"), ("1", "-1"), ("a=.5", "a=5"), ("कि", "की")]
)
def test_names_that_differ_in_a_number_stay_apart(names):
    assert len({name_key(stimulus_stem(name)) for name in names}) == 2


@pytest.mark.parametrize("names", [("WE_thick", "we thick"), ("Ring-1", "ring 1"), (".5", "0,5")])
def test_case_and_punctuation_do_not_count_in_names(names):
    assert len(set(map(name_key, names))) == 1


def test_vary_crosses_the_arguments(tmp_path):
    study = study_from(
        tmp_path,
        f"{SQUARES}arguments = {{ surround = {{ right = 1 }} }}\n"
        "vary = { size = [4, 8], surround.left = [0, 0.25] }",
    )
    assert study.conditions.to_numpy().tolist() == [
        ["Squares", size, left] for size in (4, 8) for left in (0, 0.25)
    ]
    stimulus = study.stimulus("Squares (size=4, surround.left=0.25)")
    assert (stimulus.lighter.sum(), *stimulus.luminance[0, [0, -1]]) == (16, 0.25, 1)


def test_a_level_may_set_several_arguments(tmp_path):
    level = "{ value = 0.2, size = 6, surround = { left = 0.4, right = 0.6 } }"
    study = study_from(tmp_path, f"{SQUARES}vary = {{ contrast = [{level}] }}")
    stimulus = study.stimulus("Squares (contrast=0.2)")
    assert (stimulus.lighter.sum(), stimulus.luminance.max()) == (36, 0.6)


@pytest.mark.parametrize(
    ("vary", "message"), [("size = 4", "give size a list"), ("size = [4, 4.0]", "a value twice")]
)
def test_a_wrong_vary_is_explained(tmp_path, vary, message):
    with pytest.raises(InputError, match=message):
        study_from(tmp_path, f"{SQUARES}vary = {{ {vary} }}")


def test_a_study_prints_on_one_line():
    assert repr(load_study("murray-2")).startswith("<Study 'murray-2': forced_choice, 5 stimuli")


def test_a_study_can_go_to_a_worker_process(small_study):
    small_study.stimulus("White")
    assert pickle.loads(pickle.dumps(small_study)).stimulus("White").lighter.any()


def test_the_hash_ignores_the_analysis_and_follows_the_pictures(tmp_path):
    path = lightness.new_study(tmp_path / "mine", EXAMPLE)
    before = load_study(path).content_hash
    path.write_text(path.read_text() + "\n[analysis]\noutlier_sd = 4\n")
    assert load_study(path).content_hash == before
    code = path.parent / "stimuli" / "my_illusion.py"
    code.write_text(code.read_text().replace("0.5,", "0.4,"))
    assert load_study(path).content_hash != before


@pytest.mark.parametrize("source", ["murray-2", "robinson-2007", EXAMPLE])
def test_new_copies_the_pictures_and_pins_the_scale_but_drops_the_title(tmp_path, source):
    original, copy = load_study(source), load_study(lightness.new_study(tmp_path / "mine", source))
    assert copy.picture_hash == original.picture_hash
    assert copy.task_settings.scale_deg == design_for(original).scale_deg
    assert (copy.name, copy.settings.title) == ("mine", "")


def test_new_keeps_a_title_of_ones_own(tmp_path):
    source = tmp_path / "design.toml"
    source.write_text('name = "a"\ntitle = "Rings"\n[[stimuli]]\nname = "b"\n')
    assert load_study(lightness.new_study(tmp_path / "mine", source)).settings.title == "Rings"


def test_new_copies_the_code_of_a_built_in_study(tmp_path):
    study = load_study(lightness.new_study(tmp_path / "mine", "betz-2015"))
    assert study.stimuli[0].lighter.any()


def test_new_keeps_vary_and_the_helpers_of_a_function(tmp_path):
    source = tmp_path / "source"
    study_from(source, f"{SQUARES}vary = {{ size = [4, 8] }}")
    (source / "squares.py").rename(source / "helper.py")
    (source / "squares.py").write_text("from helper import squares")
    path = lightness.new_study(tmp_path / "mine", source)
    assert "vary = { size = [4, 8] }" in path.read_text()
    assert (path.parent / "stimuli" / "helper.py").exists()


def test_new_copies_the_data_files_that_a_function_opens(tmp_path):
    source = tmp_path / "source"
    study_from(source, f"{SQUARES}vary = {{ size = [4, 8] }}")
    (source / "squares.py").rename(source / "helper.py")
    (source / "squares.py").write_text(
        "import pathlib, helper\n"
        "def squares(size):\n"
        "    file = pathlib.Path(__file__).with_name(f'{size}.txt')\n"
        "    return helper.squares(int(file.read_text()))"
    )
    for size in (4, 8, 12):
        (source / f"{size}.txt").write_text(str(size))
    path = lightness.new_study(tmp_path / "mine", source)
    assert {file.name for file in path.parent.rglob("*.txt")} == {"4.txt", "8.txt"}


def test_new_says_that_it_leaves_out_the_display_profile(tmp_path):
    study_from(tmp_path / "source", f'{SQUARES}[display]\nprofile = "lab.toml"')
    result = cli("new", tmp_path / "mine", "--from", tmp_path / "source")
    assert "lab.toml is left out" in result.stderr


def test_new_never_replaces_a_study(tmp_path):
    (tmp_path / "study.toml").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        lightness.new_study(tmp_path)
    assert (tmp_path / "study.toml").read_text() == "mine"


def test_markers_are_the_strongest_that_load_on_one_factor_alone():
    loadings = pd.DataFrame(
        [[0.7, 0.65], [0.5, 0], [-0.6, 0.1], [0.4, 0], [0.1, 0.8], [0, 0.2]], list("abcdef"), [1, 2]
    )
    assert best_markers(loadings, 2) == {"c": 1, "b": 1, "e": 2}


def test_new_starts_from_the_markers_in_results(tmp_path):
    table = REFERENCE / "sim_219x26.csv"
    result = lightness.analyze(table, out=tmp_path / "results", models="none", bootstrap=0)
    study = load_study(lightness.new_study(tmp_path / "next", tmp_path / "results", markers=2))
    strongest = result.solution.loadings.abs().idxmax()
    assert [study.groups[name] for name in strongest] == list(strongest.index)
    assert len(study.names("illusion")) == 2 * len(strongest)
    assert np.array_equal(study.names("filler"), ["Filler"])
