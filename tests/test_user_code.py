"""Users' Python files are imported as they would expect."""

import subprocess
import sys

import joblib
import pytest

from lightness import InputError
from lightness._util.user_code import load_function


def with_helper(folder, value, model="from utils import VALUE\ndef f():\n    return VALUE"):
    folder.mkdir(exist_ok=True)
    (folder / "model.py").write_text(model)
    (folder / "utils.py").write_text(f"VALUE = {value}")
    return load_function("model.py:f", folder)


def test_two_folders_never_share_a_helper(tmp_path):
    late = "def f():\n    import utils\n    return utils.VALUE"
    functions = [with_helper(tmp_path / name, i, late) for i, name in enumerate("ab")]
    assert [function() for function in functions] == [0, 1]


def test_an_edit_to_a_helper_is_seen(tmp_path):
    assert [with_helper(tmp_path, value)() for value in (1, 22)] == [1, 22]


def test_a_package_beside_the_file_is_found(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "inner.py").write_text("from utils import VALUE")
    model = "import parts.inner\ndef f():\n    return parts.inner.VALUE"
    assert with_helper(tmp_path, 3, model)() == 3


def test_a_function_runs_in_worker_processes(tmp_path):
    functions = [with_helper(tmp_path / name, i) for i, name in enumerate("ab")]
    assert joblib.Parallel(2)(joblib.delayed(function)() for function in functions) == [0, 1]


def test_numbas_cache_serves_later_runs_and_the_users_own_import(tmp_path):
    (tmp_path / "model.py").write_text(
        "from numba import njit\n@njit(cache=True)\ndef f():\n    return 7"
    )
    assert load_function("model.py:f", tmp_path)() == 7
    code = (
        "from lightness._util.user_code import load_function; f = load_function('model.py:f');"
        "import model; print(model.f(), f(), len(f.stats.cache_hits))"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "7 7 1\n", run.stderr


def test_an_error_on_import_names_the_users_line(tmp_path):
    with pytest.raises(InputError, match=r"(?s)utils.py\", line 1.*ZeroDivisionError"):
        with_helper(tmp_path, "1 / 0")
