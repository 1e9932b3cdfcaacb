"""The preview's server, and the folder that it saves into."""

import http.client
import json

import pytest
from helpers import until, write_rows
from online import (
    AS_VERSION_1_LEFT_IT,
    TRIALS,
    VERSION_1_STORAGE,
    WHO,
    answer,
    consent,
    reads,
    saved_rows,
    take_part,
)

from lightness.data.schema import NAMES
from lightness.data.writer import session_path


def test_each_trial_is_saved_as_it_comes_and_once(previewed, visit):
    server = previewed()
    page = visit(server.address("../Zoë"))
    consent(page)
    answer(page, 3)
    until(lambda: len(saved_rows(server.folder)) == 3)
    page.reload()
    answer(page, TRIALS - 3)
    reads(page, "are saved")
    rows = saved_rows(server.folder)
    assert [int(row["trial"]) for row in rows] == list(range(1, TRIALS + 1))
    assert {row["participant"] for row in rows} == {"../Zoë"}


def test_a_finished_id_is_run_again_into_an_empty_folder(previewed, visit, tmp_path):
    server = previewed()
    page = visit(server.address("p1"))
    take_part(page)
    server.folder.rename(tmp_path / "earlier")
    server.folder.mkdir()
    page.reload()
    take_part(page)
    assert len(saved_rows(server.folder)) == TRIALS


def test_the_folder_tells_another_browser_which_visit_is_next(previewed, visit):
    server = previewed(session={"count": 2})
    take_part(visit(server.address("p1")))
    page = visit(server.address("p1"))
    page.click("text=Start visit 2 now")
    take_part(page)
    assert sorted(row["visit"] for row in saved_rows(server.folder)) == ["1"] * 8 + ["2"] * 8


def test_a_session_of_version_1_goes_on_in_its_file(previewed, visit):
    server = previewed()
    (begun,) = (json.loads(stored)["rows"] for stored in VERSION_1_STORAGE.values())
    path = session_path(server.folder, WHO, f"{begun[0]['session']}_tiny")
    write_rows(path, begun, lineterminator="\n")
    page = visit(server.address(WHO), AS_VERSION_1_LEFT_IT)
    answer(page, TRIALS - 3)
    reads(page, "are saved")
    rows = saved_rows(server.folder)
    assert rows[:3] == begun
    assert len(rows) == TRIALS


def test_a_labs_profile_is_not_used(previewed, tmp_path):
    (tmp_path / "lab.toml").write_text('source = "measured"\ngamma = 1.8\n')
    facts = json.loads(previewed(display={"profile": "lab.toml"}).files["lightness/plan.json"])[
        "facts"
    ]
    assert (facts["display_source"], facts["gamma"]) == ("assumed", "2.2")


ROWS = json.dumps([dict.fromkeys(NAMES, "1")])


@pytest.mark.parametrize(
    ("method", "path", "body", "headers", "status"),
    [
        ("GET", "/", None, {}, 200),
        ("GET", "/../study.toml", None, {}, 404),
        ("GET", "/", None, {"Host": "other.invalid:80"}, 403),
        ("POST", "/trials", ROWS, {"Origin": "http://other.invalid"}, 403),
        ("POST", "/trials", "[{}]", {}, 400),
        ("POST", "/trials", "{", {}, 400),
    ],
)
def test_it_answers_only_its_own_page(previewed, method, path, body, headers, status):
    server = previewed()
    connection = http.client.HTTPConnection("127.0.0.1", server.server_port)
    connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
    with connection.getresponse() as response:
        assert response.status == status
    assert not saved_rows(server.folder)
