"""Compiled loops, each in a new process: without Numba, without a cache, and under Ctrl-C."""

import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from catalogue import ESTIMATORS
from numpy.testing import assert_allclose

pytest.importorskip("numba")

SUPPORT = Path(__file__).with_name("support")
FIT_EVERY_MODEL = """
import pickle, sys, warnings
if sys.argv[1] == "plain":
    sys.modules["numba"] = None
import numpy as np
from catalogue import ESTIMATORS, make, output
from mlalgos.exceptions import ConvergenceWarning

warnings.simplefilter("error")
warnings.simplefilter("ignore", ConvergenceWarning)
results = {}
for columns in (2, 14):
    rng = np.random.default_rng(columns)
    X = rng.normal(5, 1, (90, columns))
    X[:, 0], y = X[:, 0].round(), np.digitize(X[:, 1] + rng.normal(size=90), [4.5, 5.5])
    for kind in ESTIMATORS:
        model = make(kind)
        if kind.__name__ == "TSNE":  # Its later steps magnify rounding without limit.
            model.set_params(max_iter=5)
        results[kind.__name__, columns] = output(model.fit(X, y), X + 0.1)
assert (sys.modules.get("numba") is None) == (sys.argv[1] == "plain")
pickle.dump(results, sys.stdout.buffer)
"""


def python(program, *arguments, path=SUPPORT, **variables):
    paths = os.pathsep.join(filter(None, [str(path), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths} | variables
    command = [sys.executable, "-B", "-c", program, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, env=environment)


def printed(process):
    output, _ = process.communicate(timeout=600)
    assert process.returncode == 0
    return output


def test_every_estimator_gives_the_same_results_without_numba():
    plain, fast = (pickle.loads(printed(python(FIT_EVERY_MODEL, way))) for way in ("plain", "fast"))
    assert len(plain) == 2 * len(ESTIMATORS)
    for case, result in plain.items():
        size = np.abs(result).max()
        assert_allclose(fast[case], result, rtol=0, atol=1e-9 * size, err_msg=str(case))


def write_loops(folder, constant=1, factor=2):
    header = "from mlalgos._internal.compiled import compiled\n"
    (folder / "settings.py").write_text(f"ADDED = {constant}\n")
    callee = f"from settings import ADDED\n@compiled\ndef f(x):\n    return {factor} * x + ADDED\n"
    (folder / "callee.py").write_text(header + callee)
    if not (folder / "caller.py").exists():
        caller = "from callee import f\n@compiled\ndef g(x):\n    return f(x)\n"
        (folder / "caller.py").write_text(header + caller)


def call_loops(folder, **variables):
    """The result, and whether it came from the cache."""
    program = "from caller import g; print(g(10), len(g.dispatcher.stats.cache_hits))"
    return tuple(map(int, printed(python(program, path=folder, **variables)).split()))


def test_the_cache_is_used_but_notices_an_edit_in_another_file(tmp_path):
    write_loops(tmp_path)
    assert [call_loops(tmp_path), call_loops(tmp_path)] == [(21, False), (21, True)]
    write_loops(tmp_path, factor=3)
    assert call_loops(tmp_path) == (31, False)
    write_loops(tmp_path, factor=3, constant=5)
    assert call_loops(tmp_path) == (35, False)


@pytest.mark.skipif(sys.platform == "win32", reason="Its cache folder is not set by variables.")
def test_loops_compile_where_no_folder_can_be_written(tmp_path):
    write_loops(tmp_path)
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # A file in each folder's place stops even the administrator.
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert call_loops(tmp_path, **homes) == (21, False)
    assert not list(tmp_path.rglob("*.nbi"))


def test_numba_is_not_imported_until_a_loop_runs():
    assert (
        printed(python("import sys, catalogue; print('numba' in sys.modules)")).strip() == b"False"
    )


LONG_FIT = """
import signal, sys
import numpy as np
from mlalgos.ensemble import *
from mlalgos.svm import SVC
from mlalgos.tree import DecisionTreeClassifier

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts deaf to it.
X = np.random.default_rng(0).normal(size=(int(sys.argv[2]), 10))
y = np.arange(len(X)) % 2
model = eval(sys.argv[1]).fit(X[:50], y[:50])
before = model.predict(X[:500])
try:
    print("fitting", flush=True)
    model.fit(X, y)
    print("finished")
except KeyboardInterrupt:
    print("kept" if (model.predict(X[:500]) == before).all() else "changed")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It cannot send Ctrl-C to one process.")
@pytest.mark.parametrize(
    ("model", "rows"),
    [
        ("DecisionTreeClassifier()", 1_000_000),
        ("RandomForestClassifier(n_jobs=2)", 100_000),
        ("SVC()", 100_000),
    ],
)
def test_ctrl_c_stops_a_long_fit_and_leaves_the_earlier_one(model, rows):
    with python(LONG_FIT, model, str(rows)) as process:
        assert process.stdout.readline().strip() == b"fitting"
        time.sleep(1.5)  # Long enough to be inside the compiled loops.
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().split() == [b"kept"]
