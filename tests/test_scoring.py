"""``score``, ``leaderboard`` and ``apply`` as their users meet them."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, bare_analysis
from scipy.io import loadmat, savemat
from scipy.ndimage import uniform_filter

import lightness
from lightness import CannotRun, InputError
from lightness.datasets import DATASETS
from lightness.report import model_tables
from lightness.scoring import cache, running
from lightness.scoring.against_data import Viewing, score_against_data
from lightness.scoring.named_models import named_models

NAMES = [f"s{k}" for k in range(6)]
PICTURES = """
import numpy as np

def contrast(step):
    luminance = np.full((48, 96), 0.5 - step)
    luminance[:, 48:] = 0.5 + step
    labels = np.zeros(luminance.shape, int)
    labels[20:28, 20:28], labels[20:28, 68:76] = 1, 2
    luminance[labels > 0] = 0.5
    return luminance, labels
"""
OWN_MODEL = """
from scipy.ndimage import uniform_filter
import utils

def model(luminance, pixels_per_degree, size=15):
    return luminance + utils.GAIN * uniform_filter(luminance, size)
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "cache")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Six small contrast figures of rising strength, in two groups."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "pictures.py").write_text(PICTURES)
    entries = [
        f'[[stimuli]]\nname = "{name}"\nfunction = "pictures.py:contrast"\nwidth_deg = 8\n'
        f'group = "{"weak" if k < 3 else "strong"}"\narguments = {{ step = {(k + 1) / 12} }}\n'
        for k, name in enumerate(NAMES)
    ]
    (folder / "study.toml").write_text("".join(['name = "tiny"\n', *entries]))
    return lightness.load_study(folder)


@pytest.fixture(scope="module")
def analysis(study):
    """Two clear factors. People have no direction on s0, and s1 is reversed."""
    rng = np.random.default_rng(0)
    values = 4 * np.repeat(rng.normal(size=(80, 2)), 3, axis=1) + rng.normal(0, 2, (80, 6))
    table = pd.DataFrame(values - values.mean(axis=0) + [0.1, -5, 6, 8, 10, 12], columns=NAMES)
    return lightness.analyze(table, study, models="highpass", bootstrap=40, exclusions=False)


def blur(luminance, pixels_per_degree):
    return luminance - uniform_filter(luminance, round(3 * pixels_per_degree))


def own_model(folder, gain):
    folder.mkdir(exist_ok=True)
    (folder / "model.py").write_text(OWN_MODEL)
    (folder / "utils.py").write_text(f"GAIN = {gain}")
    return f"{folder}/model.py:model"


def shown(result, name):
    return next(table for table in result.document().tables if table.name == name).shown


# Naming models


@pytest.mark.parametrize(
    ("model", "fix"),
    [
        (lambda image, ppd: image.T, "Transpose"),
        (lambda image, ppd: image[1:], "Crop, pad"),
        (lambda image, ppd: image * np.nan, "NaN"),
        (lambda image, ppd: np.subtract(image, 1, out=image), "changed its input"),
        (lambda image, ppd: None, "NoneType"),
        (lambda image: image, "called as"),
    ],
)
def test_the_checker_names_the_fix(model, fix):
    with pytest.raises(InputError, match=fix):
        lightness.check_model(model)


def test_parameters_on_the_command_line():
    models = named_models("odog(preset=multyscale, exact=true), mir(twist=100)")
    assert [model.source for model in models] == [
        lightness.get_model("odog", preset="multyscale", exact=True),
        lightness.get_model("mir", twist=100),
    ]


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("mir(twsit=1)", "no parameter 'twsit'"),
        ("mir(100)", "NAME=VALUE"),
        ("highpass(box_deg=wide)", "wide"),
        ("highpass(box_deg=361)", "at most 360"),
        ("mir-bp(highest_lux=3, lowest_lux=3)", "highest_lux above its lowest_lux"),
        ("always-contrast(a=1)", "takes no parameters"),
        ("mir(twist=1", "Unknown model"),
    ],
)
def test_wrong_parameters_are_named(word, cause):
    with pytest.raises(InputError, match=cause):
        named_models(word)


def test_a_list_may_mix_names_and_callables(study):
    models = [
        "highpass",
        blur,
        lightness.get_model("retinex"),
        partial(lambda image, ppd, gain: gain * image, gain=2),
    ]
    names = ["highpass", "blur", "retinex", "<lambda>"]
    assert list(lightness.score(study, models).table.index) == names


def test_a_users_function_takes_parameters_too(study, tmp_path):
    scores = lightness.score(study, f"{own_model(tmp_path, -1)}(size=1)")
    assert scores.table["count"].to_dict() == {"model(size=1)": 0}


def test_a_fitted_result_is_scored_by_its_folder_and_marked(study, tmp_path):
    fit = {"model": "highpass", "parameters": {"box_deg": 3}, "fitted_to": ["tiny"]}
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "fit.json").write_text(json.dumps(fit))
    scores = lightness.score(study, [tmp_path / "mine", "highpass(box_deg=3)"])
    effects = scores.effects["effect"]
    assert list(effects["mine"]) == list(effects["highpass(box_deg=3)"])
    assert scores.fitted == ["mine"]


def test_a_function_and_its_saved_maps_score_alike(study, tmp_path):
    lightness.draw_stimuli(study, tmp_path)
    (maps := tmp_path / "maps").mkdir()
    for path in sorted((tmp_path / "model-inputs").iterdir())[:5]:
        given = loadmat(path)
        output = blur(given["luminance"], given["pixels_per_degree"].item())
        savemat(maps / path.name, {"out": output, "version": 2})
    effects = lightness.score(study, [maps, blur]).effects["effect"]
    assert list(effects["maps"]) == pytest.approx([*effects["blur"][:5], np.nan], nan_ok=True)


def test_two_models_each_keep_their_own_helper(study, tmp_path):
    models = {"a": own_model(tmp_path / "a", -1), "b": own_model(tmp_path / "b", 1)}
    assert list(lightness.score(study, models).table["count"]) == [6, 0]


# Right and wrong


def test_a_tie_is_not_right(study):
    table = lightness.score(study, {"photometer": lambda image, ppd: image * 0.1}).table
    assert list(table.loc["photometer", ["count", "of"]]) == [0, 6]


def test_a_model_that_declines_is_not_wrong(study):
    def refusing(luminance, pixels_per_degree):
        raise CannotRun("too large")

    assert (
        lightness.score(study, refusing)
        .findings[0]
        .startswith("Directions predicted: refusing cannot run.")
    )


def test_the_baselines_are_opposite(study):
    table = lightness.score(study, "always-contrast,always-assimilation").table
    assert list(table["count"]) == [6, 0]


def test_no_model_is_right_or_wrong_where_people_are_undetermined(analysis):
    assert list(analysis.scores.effects["correct"]) == [pd.NA, False, True, True, True, True]


def test_the_headline_counts_only_determined_illusions(analysis):
    assert any("highpass 4 of 5. This leaves out 1 illusion" in line for line in analysis.findings)


def test_fbm_is_explained_where_it_first_appears(analysis):
    first = next(line for line in analysis.findings if "FBM" in line)
    assert "factor-based model (FBM) score is" in first


def test_one_person_establishes_no_direction(study):
    table = pd.DataFrame([range(1, 7)], columns=NAMES, dtype=float)
    scores = score_against_data(study, "highpass", bare_analysis(table))
    assert scores.table.at["highpass", "of"] == 0


def test_sizes_stand_beside_baselines_and_ceiling(analysis):
    rows = ["highpass", "always-contrast", "always-assimilation", "constant", "noise ceiling"]
    assert list(analysis.scores.sizes.index) == rows


# Forced choice


def choice_scores(**shares):
    study = lightness.load_study("murray-2")
    proportions = DATASETS["murray-2"].proportions.to_frame()
    proportions.loc[list(shares), "proportion"] = list(shares.values())
    share = proportions["proportion"]
    proportions = proportions.assign(low=share - 0.1, high=share + 0.1)
    proportions["direction"] = np.sign(share - 0.5).where(abs(share - 0.5) > 0.1, 0)
    return score_against_data(study, "mir", bare_analysis(proportions=proportions))


def test_a_control_follows_peoples_own_answers():
    scores = choice_scores(argyle_control=0.0)  # mir's effect on it is slightly positive
    assert scores.tests.at["argyle_control", "mir"] == 0
    assert not scores.effects.at[("mir", "argyle_control"), "correct"]


def test_a_control_at_chance_gives_no_verdict():
    assert np.isnan(choice_scores().tests.at["argyle_control", "mir"])


def test_peoples_column_is_their_labelled_share():
    cell = model_tables.tests_table(choice_scores()).shown.at["argyle", "Share of expected answers"]
    assert cell.startswith("0.84")


@pytest.fixture(scope="module")
def murray():
    return lightness.score("murray-1", "highpass,mir", samples=2)


def test_murrays_table_1_for_the_high_pass_model(murray):
    paper = DATASETS["murray-1"].model_tests["highpass"]
    assert murray.tests["highpass"].to_dict() == paper.to_dict()


def test_no_table_ticks_what_another_crosses(murray):
    correct = murray.effects["correct"].dropna().astype(float)
    assert correct.to_dict() == murray.tests.T.stack()[correct.index].to_dict()


def test_mir_shows_the_four_phenomena(murray):
    assert list(murray.phenomena.shown.loc["mir"]) == [1, 1, 1, 1]


def test_a_crossed_phenomenon_shows_the_change_that_fell_short(murray):
    assert shown(murray, "phenomena").at["highpass", "Codetermination"] == "+0.0% ✗"


# What the models see


def seen_by_a_model(study, viewing):
    seen = []

    def spy(luminance, pixels_per_degree):
        seen.append((luminance.min(), luminance.max(), luminance.shape[1] / pixels_per_degree))
        return luminance

    table = pd.DataFrame(np.eye(6) + 1, columns=NAMES)
    scores = score_against_data(study, spy, bare_analysis(table, viewing=viewing))
    return scores.what_models_saw, seen[-1]


def test_models_get_the_recorded_size_and_luminance(study):
    text, seen = seen_by_a_model(study, Viewing(dict.fromkeys(NAMES, 23.7), 0.3, 160))
    assert seen == pytest.approx((0.3, 160, 23.7))
    assert "23.7° wide (as the sessions recorded)" in text


def test_with_nothing_recorded_models_get_the_studys_own(study):
    text, seen = seen_by_a_model(study, None)
    assert seen == pytest.approx((3, 89, 8))
    assert "recorded" not in text


# People's numbers from files and objects


@pytest.mark.parametrize("saved", [False, True])
def test_an_analysis_as_loadings_gives_that_analysiss_scores(study, analysis, tmp_path, saved):
    loadings = analysis.save(tmp_path / "results").parent if saved else analysis
    scores = lightness.score(study, "highpass", loadings=loadings)
    pd.testing.assert_frame_equal(scores.table, analysis.scores.table, atol=1e-5)
    assert scores.human.score_labels == analysis.scores.human.score_labels


def test_factors_from_a_table_are_named_after_the_groups_that_they_match(study, analysis):
    scores = lightness.score(study, "highpass", loadings=analysis.solution.loadings)
    assert sorted(scores.human.factor_names.values()) == ["strong", "weak"]


def test_means_as_a_series(study):
    scores = lightness.score(study, blur, means=pd.Series(range(1, 7), NAMES))
    assert list(scores.table.loc["blur", ["tau", "r", "error"]]) == pytest.approx(
        [1, 1, 0], abs=1e-9
    )


def test_means_that_lack_an_illusion_are_refused(study):
    with pytest.raises(InputError, match="s5"):
        lightness.score(study, blur, means=pd.Series(range(1, 6), NAMES[:5]))


def test_a_pasted_table_of_loadings(study, tmp_path):
    path = tmp_path / "loadings.csv"
    text = "Table 3\n\nIllusion;F1;Uniqueness\nS0 ;0,5;0,7\ns1;0,3;0,9\ns2;0,2;0,8\ns3;−0,0;0,5\n"
    path.write_text(text, "utf-8")
    means = pd.Series([-1, 1, 1, 1], NAMES[:4])
    table = lightness.score(study, "always-contrast", loadings=path, means=means).table
    assert list(table.iloc[0, :4]) == pytest.approx([3, 4, 0.5, 2.2])


# The cache


@pytest.fixture
def runs(monkeypatch):
    """The name of the model in each run that did not come from the cache."""
    names, run = [], running.outcome_of
    monkeypatch.setattr(running, "outcome_of", lambda m, job: names.append(m.name) or run(m, job))
    return names


def test_a_built_in_model_is_not_run_twice(study, runs):
    first = lightness.score(study, "highpass")
    second = lightness.score(study, "highpass,retinex")
    assert runs == ["highpass"] * 6 + ["retinex"] * 6
    pd.testing.assert_frame_equal(first.effects, second.effects.loc[["highpass"]])


def test_other_parameters_under_the_same_name_are_run(study, runs):
    for box_deg in (1, 2):
        lightness.score(study, {"m": lightness.get_model("highpass", box_deg=box_deg)})
    assert len(runs) == 12


def test_a_damaged_cache_is_not_used(study, runs, tmp_path):
    lightness.score(study, "highpass")
    for file in (tmp_path / "cache").glob("*/*/*"):
        file.write_bytes(file.read_bytes()[:-9])
    lightness.score(study, "highpass")
    assert len(runs) == 12


def test_an_unwritable_cache_only_costs_time(study, tmp_path):
    (tmp_path / "file").touch()
    assert lightness.score(study, "highpass", cache=tmp_path / "file").table["count"].item() == 6


def test_a_sweep_sees_an_edited_helper(study, tmp_path):
    def share_right(gain):
        scores = lightness.score(study, own_model(tmp_path, gain), robustness={"contrast": [0.5]})
        return scores.robustness["correct"].mean()

    assert [share_right(-1), share_right(1)] == [1, 0]


def test_a_sweep_sees_a_changed_variable(study):
    def model(luminance, pixels_per_degree):
        return gain * blur(luminance, pixels_per_degree)

    variants = {"size_deg": [4], "rotation_deg": [45, 90], "noise": [0.1]}
    shares = []
    for gain in (1, -1):  # noqa: B007
        shares.append(
            lightness.score(study, model, robustness=variants).robustness["correct"].mean()
        )
    assert shares == [1, 0]


def test_half_the_contrast_halves_a_linear_models_effect(study):
    scores = lightness.score(study, blur, robustness={"contrast": [0.5]})
    assert list(scores.robustness["effect"]) == pytest.approx(list(scores.effects["effect"] / 2))


@pytest.mark.filterwarnings("ignore")  # Dask leaves sockets and loops for the collector
def test_a_sweep_on_a_dask_cluster(study, tmp_path):
    import joblib
    from distributed import Client, LocalCluster

    def run(**options):
        models = f"highpass,{ROOT}/models/my_model.py:local_ratio"
        return lightness.score(study, models, robustness={"contrast": [0.5]}, **options).robustness

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        remote = run(cache=tmp_path / "theirs", workers=2)
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 0
    pd.testing.assert_frame_equal(remote, run())


# Reports and files


def test_scores_print_briefly(murray):
    assert len(repr(murray)) < 1000


def test_the_report_shows_why_a_model_fails(study):
    scores = lightness.score(study, "highpass", means=pd.Series(range(1, 7), NAMES))
    texts = {text.get_text() for text in scores.plot("panels").axes[0].texts}
    assert {*NAMES, "group: weak", "highpass"} <= texts
    assert "sizes" in scores.plots


def test_the_profile_passes_through_both_targets(murray):
    for name, stimulus in murray.predictions.stimuli.items():
        assert stimulus.on_targets.any(axis=1).all(), name


def test_score_does_not_replace_an_analysis(study, analysis, tmp_path):
    analysis.save(tmp_path / "results")
    with pytest.raises(InputError, match="written by lightness analyze"):
        lightness.score(study, "highpass", tmp_path / "results")


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    def fitted(luminance, pixels_per_degree):
        return uniform_filter(luminance, 9)

    fitted.fitted_to = ("betz-2015",)
    studies = ["kobayashi-shapiro-2", "murray-2", "betz-2015"]
    out = tmp_path_factory.mktemp("board")
    board = lightness.leaderboard(["highpass", fitted], out, studies=studies, samples=0)
    return board, pd.read_csv(out / "leaderboard.csv")


def test_the_leaderboard_gives_scores_by_study(board):
    assert board[0]["kobayashi-shapiro-2"].table.at["highpass", "of"] == 14


def test_the_leaderboard_has_baselines_chance_and_ceiling(board):
    rows = board[1].query("study == 'kobayashi-shapiro-2' and measure == 'r'")
    others = {"always-contrast", "always-assimilation", "chance", "noise ceiling"}
    assert set(rows["model"]) == {"highpass", "fitted", *others}


def test_the_leaderboard_marks_only_the_fitted_cells(board):
    marked = board[1][board[1]["fitted"]]
    assert set(zip(marked["model"], marked["study"], strict=True)) == {("fitted", "betz-2015")}


def test_apply_takes_an_array_and_a_callable():
    image = np.random.default_rng(0).uniform(1, 80, (20, 40))
    assert np.array_equal(lightness.apply_model(blur, image, width_deg=10), blur(image, 4))


def test_apply_takes_a_stimulus_by_name_and_its_mat_file_alike(study, tmp_path):
    lightness.draw_stimuli(study, tmp_path)
    by_name = lightness.apply_model("highpass", "s2", study=study)
    assert np.array_equal(
        by_name, lightness.apply_model("highpass", tmp_path / "model-inputs/s2.mat")
    )


def test_apply_shows_a_grid_as_score_does(murray):
    output, snake = lightness.apply_model("highpass", "snake"), murray.study.stimulus("snake")
    effect = output[snake.lighter].mean() - output[snake.darker].mean()
    assert effect == pytest.approx(murray.effects.at[("highpass", "snake"), "effect"])


def test_apply_keeps_earlier_outputs_and_the_users_files(study, tmp_path):
    for name in ("s1", "s2"):
        lightness.apply_model("highpass", name, tmp_path, study=study)
    (tmp_path / "s1_highpass.npy").write_text("mine")
    with pytest.raises(InputError, match="edited"):
        lightness.apply_model("highpass", "s1", tmp_path, study=study)
    assert len(list(tmp_path.glob("s?_highpass.*"))) == 4


def test_the_example_model_blurs_as_scipy_does():
    from scipy.ndimage import gaussian_filter

    (model,) = named_models(f"{ROOT}/models/my_model.py:local_ratio")
    image = np.random.default_rng(0).uniform(3, 89, (40, 61))
    for pixels_per_degree in (1, 8, 64):  # the last kernel is wider than the image
        expected = image / (gaussian_filter(image, pixels_per_degree / 2) + 1e-6)
        assert model.source(image, pixels_per_degree) == pytest.approx(expected, rel=1e-10)


def test_a_fit_is_scored_beside_the_model_that_it_came_from(study):
    def model(luminance, pixels_per_degree, gain=1.0):
        return gain * blur(luminance, pixels_per_degree)

    means = pd.Series(np.arange(1.0, 7), lightness.load_study(study).names("illusion"))
    fit = lightness.fit(study, model, {"gain": (0.5, 2)}, means=means)
    assert list(lightness.score(study, [fit, model]).table.index) == ["model (fitted)", "model"]


def test_a_model_that_takes_one_argument_is_not_blamed_on_our_files(study):
    with pytest.raises(lightness.InputError, match="is called as model") as error:
        lightness.score(study, lambda image: image)
    assert "checker.py" not in str(error.value)
