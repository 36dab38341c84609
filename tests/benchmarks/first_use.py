"""How long an estimator's first use takes, compiling included: ``nox -s bench -- first-use``."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from results import save

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from catalogue import ESTIMATORS

# Few columns and many, since some estimators choose their method by the shape of the table.
PROGRAM = """
import sys
import numpy as np
from {module} import {name}

for columns in (3, 30):
    X = np.random.default_rng(0).integers(0, 50, (300, columns)).astype(float)
    model = {name}().fit(X, X[:, 0] // 20)
    for method in ("predict", "transform"):
        getattr(model, method, len)(X)
print("numba" in sys.modules)
"""


def run(kind, cache):
    """The seconds that a new process takes from start to end, and whether it compiles anything."""
    program = PROGRAM.format(module=kind.__module__, name=kind.__name__)
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-W", "ignore", "-c", program], env=os.environ | {"NUMBA_CACHE_DIR": cache}
    )
    return round(time.perf_counter() - start, 2), b"True" in output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="nox -s bench -- first-use", description=__doc__)
    parser.add_argument("--save", action="store_true", help="write the performance page's figures")
    options, rows = parser.parse_args(), []
    for kind in ESTIMATORS:
        with tempfile.TemporaryDirectory() as cache:
            (first, compiles), (later, _) = run(kind, cache), run(kind, cache)
        rows.append(
            {"estimator": kind.__name__, "compiles": compiles, "first": first, "later": later}
        )
        print(f"{kind.__name__:31} first {first:5.2f} s   later {later:5.2f} s", flush=True)
    if options.save:
        save("performance_first_use.json", rows)
