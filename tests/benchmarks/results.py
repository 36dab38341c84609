"""Record a benchmark's results, with the machine that gave them, for the performance page."""

import json
import os
import platform
from pathlib import Path

import numba
import numpy as np
import sklearn
from threadpoolctl import threadpool_info


def machine():
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    return (
        f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}, {blas['internal_api']} "
        f"({blas.get('architecture')} kernels, {blas['num_threads']} threads), Python "
        f"{platform.python_version()}, NumPy {np.__version__}, Numba {numba.__version__}, "
        f"scikit-learn {sklearn.__version__}"
    )


def save(name, rows):
    lines = ",\n".join(json.dumps(row) for row in rows)
    path = Path(__file__).parents[2] / "docs" / name
    path.write_text(f'{{"machine": {json.dumps(machine())}, "rows": [\n{lines}\n]}}\n')
