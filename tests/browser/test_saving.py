"""Real Chromium against stand-ins for PsychoJS and Pavlovia: no way of ending loses a trial."""

import http.client
import json

import pytest
from helpers import rows_of, until, write_rows
from online import PROLIFIC, answer, consent, next_trial, online_study, reads

import lightness
from lightness.data.schema import NAMES
from lightness.experiments.lab.session import LabSession
from lightness.experiments.layout import Layout
from lightness.experiments.machine import Event

WHO = "5f8a00000000000000000001"


def analysed(paths, study):
    return lightness.analyze(paths, study, factors=0, exclusions=False, models="none")


def lab_file(study, folder):
    session = LabSession(Layout(lightness.load_study(study), lightness.Display()), "lab-1", folder)
    for time_ms in range(0, 10**6, 1000):
        for kind in ("yes", "tick", "left", "space"):
            session.handle(Event(kind, time_ms))
    return session.file.path


def rows_saved_on_closing(page, server):
    page.close(run_before_unload=True)
    other = page.context.new_page()
    until(
        lambda: (
            other.wait_for_timeout(50) or any(path.stat().st_size for path in server.data.iterdir())
        ),
        20,
    )
    other.wait_for_timeout(500)  # for a second upload to show itself
    return rows_of(next(server.data.iterdir()))


@pytest.mark.parametrize("save_format", ["CSV", "DATABASE"])
def test_complete_adjustment_session_joins_lab_files(pavlovia, visit, tmp_path, save_format):
    study = online_study(tmp_path)
    server = pavlovia(study)
    server.save_format = save_format
    page = visit(server.address + PROLIFIC)
    consent(page)
    next_trial(page)
    page.mouse.move(500, 300)
    for delta in (-120, -100, -360, -30, -30, -30, -30, 120):  # notches, merged notches, a trackpad
        page.mouse.wheel(0, delta)
        page.wait_for_timeout(60)
    page.keyboard.press("Space")
    answer(page, 28)
    assert page.locator("#actions a").count() == 0 and not server.uploads
    answer(page, 1)
    reads(page, "are saved")
    assert page.get_attribute("#actions a", "href") == "https://example.invalid/done"

    (path,) = server.data.iterdir()
    first = rows_of(path)[0]
    assert float(first["match_luminance"]) - float(first["start_luminance"]) == pytest.approx(0.05)
    assert (first["prolific_session"], first["input_device"]) == (
        "6a1b00000000000000000003",
        "wheel",
    )
    assert save_format == "DATABASE" or tuple(first) == NAMES
    result = analysed([path, lab_file(study, tmp_path / "lab")], study)
    assert sorted(result.magnitudes.index) == [WHO, "lab-1"] and not result.exclusions
    assert not any("versions" in note for note in result.notes)

    page.reload()
    reads(page, "are saved")
    assert server.opened == 1 and "match_luminance" not in page.evaluate(
        "JSON.stringify(localStorage)"
    )


def test_complete_forced_choice_session_joins_lab_files(pavlovia, visit, tmp_path):
    server = pavlovia("murray-2")
    page = visit(server.address + "/?participant==1%2B1")
    consent(page)
    answer(page, 20, ["ArrowDown"])
    reads(page, "are saved")
    assert rows_of(next(server.data.iterdir()))[0]["participant"] == "'=1+1"
    people = analysed([server.data, lab_file("murray-2", tmp_path / "lab")], None).choices.by_person
    assert sorted(people.index) == ["=1+1", "lab-1"] and (people == 0.5).all(axis=None)


def test_a_pilot_downloads_and_is_marked(pavlovia, visit, tmp_path):
    server = pavlovia(online_study(tmp_path))
    page = visit(server.address + "/?__pilotToken=abc")
    consent(page)
    with page.expect_download() as download:
        answer(page, 30)
    assert [row["pilot"] for row in rows_of(download.value.path())] == [
        "1"
    ] * 30 and not server.uploads


def test_declining_stores_nothing(pavlovia, visit, tmp_path):
    server = pavlovia(online_study(tmp_path))
    page = visit(server.address + PROLIFIC)
    reads(page, "Do you agree")
    page.keyboard.press("n")
    reads(page, "Nothing was recorded")
    assert page.get_attribute("#actions a", "href") == "https://example.invalid/no"
    assert server.opened == 0 and page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("interruption", ["escape", "reload"])
def test_an_interrupted_session_resumes_and_counts_once(pavlovia, visit, tmp_path, interruption):
    study = online_study(tmp_path)
    server = pavlovia(study)
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 7)
    if interruption == "escape":
        page.keyboard.press("Escape")
        reads(page, "Stop the session?")
        page.keyboard.press("y")
        reads(page, "was stopped")
        assert page.get_attribute("#actions a", "href") == "https://example.invalid/no"
    page.reload()
    reads(page, "Welcome back")
    assert next_trial(page) == "6 / 28"
    answer(page, 23)
    reads(page, "are saved")
    assert sorted(len(rows_of(path)) for path in server.data.iterdir()) == [7, 30]
    result = analysed(server.data, study)
    assert result.people == 1 and [e.reason for e in result.exclusions] == ["saved twice"]


def test_a_failed_upload_is_retried_offered_and_kept(pavlovia, visit, tmp_path):
    study = online_study(tmp_path)
    server = pavlovia(study)
    server.failing = True
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 30)
    reads(page, "could not be uploaded")
    assert len(server.uploads) == 3 and page.locator("a[href*='example.invalid']").count() == 0
    with page.expect_download() as download:
        page.click("text=Download my answers")
    assert (
        analysed(write_rows(tmp_path / "sent.csv", rows_of(download.value.path())), study).people
        == 1
    )

    page.reload()
    reads(page, "could not be uploaded")
    server.failing = False
    page.click("#actions button")
    reads(page, "are saved")
    assert analysed(server.data, study).people == 1


def test_a_tab_closed_on_the_last_trial_of_experiment_1_loses_nothing(pavlovia, visit, tmp_path):
    study = lightness.new_study(tmp_path / "a-study-with-a-name-of-forty-characters")
    study.write_text(study.read_text().replace("blank_s = 0.5", "blank_s = 0.05"))
    assert lightness.export(study, tmp_path / "site").survives_closed_tab
    server = pavlovia(study)
    page = visit(server.address + PROLIFIC)
    consent(page)
    answer(page, 113, ["Space"])
    assert next_trial(page) == "112 / 112"
    assert len(rows_saved_on_closing(page, server)) == 113 and max(server.uploads) < 64_000


@pytest.mark.parametrize("may_unload", ["*", "()"], ids=["unload allowed", "unload denied"])
def test_a_closed_tab_uploads_once(pavlovia, visit, tmp_path, may_unload):
    server = pavlovia(online_study(tmp_path))
    server.may_unload = may_unload
    page = visit(server.address + PROLIFIC)
    assert page.evaluate("document.featurePolicy.allowsFeature('unload')") == (may_unload == "*")
    consent(page)
    answer(page, 5)
    next_trial(page)
    assert len(rows_saved_on_closing(page, server)) == 5 and len(server.uploads) == 1


def test_a_second_tab_is_turned_away(pavlovia, visit, tmp_path):
    server = pavlovia(online_study(tmp_path))
    page = visit(server.address + PROLIFIC)
    reads(page, "Do you agree")
    second = page.context.new_page()
    second.goto(page.url)
    reads(second, "another tab")
    assert server.opened == 0


def test_preview_saves_each_trial_as_it_comes(serving, visit, tmp_path):
    study = online_study(tmp_path)
    server = serving(lightness.preview(study, port=0))
    page = visit(server.address("../Zoë"))
    consent(page)
    answer(page, 3)
    until(lambda: [path for path in (tmp_path / "data").glob("*.csv") if len(rows_of(path)) == 3])
    page.reload()
    answer(page, 27)
    reads(page, "are saved")
    assert list(analysed(tmp_path / "data", None).magnitudes.index) == ["../Zoë"]


def test_preview_answers_only_its_own_page(serving, tmp_path):
    server = serving(lightness.preview("murray-2", tmp_path, port=0))

    def status(method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
        connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
        with connection.getresponse() as response:
            return response.status

    rows = json.dumps([dict.fromkeys(NAMES, "1")])
    assert status("GET", "/") == 200 and status("GET", "/../pyproject.toml") == 404
    assert status("GET", "/", Host="other.invalid:80") == 403
    assert status("POST", "/trials", rows, Origin="http://other.invalid") == 403
    assert status("POST", "/trials", "[{}]") == status("POST", "/trials", "{") == 400
    assert not list(tmp_path.glob("*.csv"))
