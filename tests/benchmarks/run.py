"""Time each estimator beside scikit-learn's: ``nox -s bench -- [NAME ...] [--save]``."""

import argparse
import importlib
import statistics
import sys
import time
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from results import machine, save
from threadpoolctl import threadpool_limits

sys.path.insert(0, str(Path(__file__).parents[2] / "docs/_ext"))

from speed_ratios import mean_ratios, ratio

ROUNDS = 3
SECONDS_PER_ROUND = 0.05
SECONDS_FOR_ONE_ROUND_ONLY = 1.5
# NumPy and SciPy each bring a thread pool that spins for a while after use, slowing the other.
SECONDS_TO_SETTLE = 0.1


def all_cases():
    modules = sorted(path.stem for path in Path(__file__).parent.glob("cases_*.py"))
    return [case for module in modules for case in importlib.import_module(module).CASES]


def name_of(case):
    return type(case.ours()).__name__


def seconds_per_call(call, clock):
    """The median time of as many calls as fit into a round."""
    time.sleep(SECONDS_TO_SETTLE)
    times, end = [], clock() + SECONDS_PER_ROUND
    while not times or clock() < end:
        start = clock()
        call()
        times.append(clock() - start)
    return statistics.median(times)


def race(calls, clock):
    """The best round of each call. They take turns, so that a busy moment hits both."""
    rounds = []
    while not rounds or (len(rounds) < ROUNDS and max(rounds[0]) < SECONDS_FOR_ONE_ROUND_ONLY):
        rounds.append([seconds_per_call(call, clock) for call in calls])
    return [float(f"{seconds:.3g}") for seconds in np.min(rounds, axis=0)]


def peak_megabytes(calls):
    """The most that Python and NumPy hold at once. What C code allocates for itself is unseen."""
    tracemalloc.start()
    for call in calls:
        call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return float(f"{peak / 1e6:.2g}")


def measure(case, size, clock, memory):
    X, y, X_test, y_test = case.data(size)
    models = case.ours(), case.theirs()
    calls = {"fit": [partial(model.fit, X, y) for model in models]}
    if case.method:
        for call, rows in {"apply": X_test, "one row": X_test[:1]}.items():
            calls[call] = [partial(getattr(model, case.method), rows) for model in models]
    for ours, _ in calls.values():
        ours()  # Compiling has a table of its own.
    return {
        "estimator": type(models[0]).__name__,
        "reference": type(models[1]).__name__,
        "extra": case.extra,
        "note": case.note,
        "size": "large" if size == "medium" else size,
        "shape": X.shape,
        "seconds": {name: race(pair, clock) for name, pair in calls.items()},
        "measure": case.quality.__name__,
        "quality": [round(float(case.quality(model, X_test, y_test)), 4) for model in models],
        "megabytes": [peak_megabytes(own) for own in zip(*calls.values(), strict=True) if memory],
    }


def describe(row):
    ratios = "".join(f"  {call} {ratio(row, call):6.2f}x" for call in row["seconds"])
    rival = "" if row["reference"] == row["estimator"] else f"  against {row['reference']}"
    memory = f"  MB {row['megabytes']}" if row["megabytes"] else ""
    return (
        f"{row['estimator']:27} {row['size']:7} {row['seconds']['fit'][0] * 1000:9.2f} ms{ratios}"
        f"  {row['measure']} {row['quality']}{memory}{rival}  {row['note']}"
    )


def print_means(rows):
    for size, calls in mean_ratios(rows).items():
        means = (f"{call} {mean:.2f}x" for call, mean in calls.items())
        print(f"geometric mean, {size}:", ", ".join(means))


def main():
    cases = all_cases()
    known = dict.fromkeys(map(name_of, cases))
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these estimators")
    parser.add_argument("--size", action="append", help="only this size, such as small")
    parser.add_argument(
        "--quick", action="store_true", help="for a busy machine: processor time, and no memory"
    )
    parser.add_argument("--save", action="store_true", help="write docs/performance.json")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no case for {', '.join(unknown)}; choose from {', '.join(known)}")
    if options.save and (options.names or options.size or options.quick):
        parser.error("--save needs the whole benchmark, since its figures come from one run")

    warnings.simplefilter("once")
    clock = time.process_time if options.quick else time.perf_counter
    print(f"{machine()}\nOur time to fit, then their time over ours: above 1 is faster.")
    print("Pairs in brackets are ours, then theirs.")
    rows = []
    for case in (case for case in cases if name_of(case) in (options.names or known)):
        for size in (size for size in case.sizes if size in (options.size or case.sizes)):
            with threadpool_limits(case.threads):
                rows.append(measure(case, size, clock, memory=not options.quick))
            print(describe(rows[-1]), flush=True)
    print_means(rows)
    if options.save:
        save("performance.json", rows)


if __name__ == "__main__":
    main()
