"""Work on several threads gives what one gives, in bounded memory."""

import threading
import time

import numpy as np
import pytest
from scipy import ndimage

import lightness
from lightness._util import threads
from lightness._util.threads import cores, thread_map
from lightness.scoring.named_models import named_models
from lightness.scoring.presentation import View
from lightness.scoring.robustness import vary
from lightness.scoring.running import Job
from lightness.scoring.spreading import spread


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(threads, "cpu_count", lambda: 4)


def test_results_come_in_order_when_later_items_finish_first():
    def slow(item):
        time.sleep(0.002 * (10 - item))
        return item

    assert thread_map(slow, range(10)) == list(range(10))


def test_only_a_few_items_are_held_at_once():
    finished, held = [], []

    def items():
        for item in range(30):
            held.append(item + 1 - len(finished))
            yield item

    thread_map(lambda item: (time.sleep(0.002), finished.append(item)), items(), workers=2)
    assert max(held) <= 3


def test_an_error_ends_the_work_before_the_last_item():
    items = iter(range(1000))
    with pytest.raises(ZeroDivisionError):
        thread_map(lambda item: 1 / 0, items)
    assert len(list(items)) > 990


def test_threads_share_out_the_cores():
    assert thread_map(lambda _: cores(), range(2), workers=2) == [2, 2]


@pytest.mark.parametrize(
    ("model", "pixels", "stays"),
    [("odog", 1024**2, False), ("odog", 3240**2, True), (lambda image, _: image, 1024**2, True)],
)
def test_large_pictures_and_users_models_stay_on_the_callers_thread(model, pixels, stays):
    view = View(np.broadcast_to(0.5, (1, pixels)), 32, None, None)
    works = [(Job(key, view), None) for key in range(4)]
    used = spread(lambda job, _: threading.get_ident(), works, named_models(model), None)
    assert (set(used) == {threading.get_ident()}) == stays


def test_two_pictures_at_once_give_exactly_the_effects_of_one_at_a_time(tmp_path):
    def effects(workers):
        models, cache = "odog,flodog,mir,hybrid,retinex", tmp_path / str(workers)
        return lightness.score("murray-2", models, samples=0, cache=cache, workers=workers).effects

    assert effects(None).equals(effects(1))


def test_a_turned_picture_is_scipys_on_the_mean_of_its_border():
    luminance = np.pad(np.random.default_rng(0).random((300, 520)), 1, constant_values=0.25)
    view = View(luminance, 32, luminance > 0.9, luminance < 0.1)
    turned = vary(view, "rotation_deg", 30)
    assert np.array_equal(turned.luminance, ndimage.rotate(luminance, 30, order=0, cval=0.25))
    assert np.array_equal(turned.lighter, turned.luminance > 0.9)
