"""Other threads, other processes and a Dask cluster all give the serial result."""

import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

import dask
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

from mlalgos._internal import executors
from mlalgos.datasets import load_iris
from mlalgos.exceptions import FitFailedWarning
from mlalgos.linear_model import Ridge
from mlalgos.model_selection import GridSearchCV, cross_val_score, learning_curve, validation_curve
from mlalgos.tree import DecisionTreeClassifier

X, y = load_iris(return_X_y=True)
TREE = DecisionTreeClassifier()


@contextmanager
def local_client(workers, **scheduler):
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            # The scheduler still opens a status port: any free one, where 8787 may be taken.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", **scheduler},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with local_client(2) as client:
        yield client


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    make = {
        "threads": lambda: ThreadPoolExecutor(2),
        "processes": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
        "dask": lambda: request.getfixturevalue("client").get_executor(),
    }
    with make[request.param]() as pool:
        yield pool


def test_scores_and_curves_are_the_serial_ones(executor):
    for function, options in [
        (cross_val_score, {"scoring": "f1_macro"}),
        (validation_curve, {"param_name": "max_depth", "param_range": [1, 3]}),
        (learning_curve, {"train_sizes": [20, 90], "shuffle": True, "random_state": 0}),
    ]:
        serial = function(TREE, X, y, **options)
        for pair in zip(function(TREE, X, y, executor=executor, **options), serial, strict=True):
            assert_allclose(*pair, rtol=0)


def test_a_search_is_the_serial_one_failures_and_all(executor, capsys):
    grid = {"max_depth": [1, -1, 2, 3]}
    searches = [GridSearchCV(TREE, grid, executor=pool, verbose=True) for pool in (None, executor)]
    for search in searches:
        with pytest.warns(FitFailedWarning, match="5 of 20 fits failed.*max_depth must be"):
            search.fit(X, y)
        assert "20 of 20 fits" in capsys.readouterr().out
    serial, parallel = searches
    assert_allclose(*(search.cv_results_["mean_test_score"] for search in searches), rtol=0)
    assert parallel.cv_results_["error"] == serial.cv_results_["error"]
    assert_allclose(pickle.loads(pickle.dumps(parallel)).predict(X), serial.predict(X))
    assert parallel.executor is executor


def test_either_loop_of_nested_validation_can_have_the_executor(executor):
    search = GridSearchCV(TREE, {"max_depth": [1, 2]}, cv=2)
    serial = cross_val_score(search, X, y, cv=2)
    assert_allclose(cross_val_score(search, X, y, cv=2, executor=executor), serial)
    assert_allclose(cross_val_score(search.set_params(executor=executor), X, y, cv=2), serial)


def test_a_workers_error_comes_home(executor):
    with pytest.raises(ValueError, match=r"(?s)max_depth must be.*failed on fold 0"):
        cross_val_score(DecisionTreeClassifier(max_depth=-1), X, y, executor=executor)


def test_fits_that_fail_only_on_the_workers_are_an_error(client):
    here = os.getpid()
    search = GridSearchCV(TREE, {}, scoring=lambda *_: 1 / (os.getpid() == here))
    with pytest.raises(ValueError, match=r"5 of 5 fits failed.*ZeroDivisionError"):
        search.set_params(executor=client.get_executor()).fit(X, y)


def test_the_fits_run_in_the_clusters_own_processes(client):
    workers = set(client.run(os.getpid).values())
    used = cross_val_score(
        TREE, X, y, cv=10, scoring=lambda *_: os.getpid(), executor=client.get_executor()
    )
    assert set(used) <= workers and os.getpid() not in workers


def test_a_client_is_not_mistaken_for_its_executor(client):
    with pytest.raises(ValueError, match="executor must be"):
        cross_val_score(TREE, X, y, executor=client)


@pytest.mark.parametrize(
    ("retries", "lost_after", "message"),
    [(0, "1h", "kept dying during the fit of"), (99, "1ms", "All Dask's workers died")],
    ids=["Dask gives up on the fit", "the cluster closes its workers"],
)
def test_a_scorer_that_ends_its_process_ends_the_search(retries, lost_after, message, monkeypatch):
    monkeypatch.setattr(executors, "PATIENCE", 1 if retries else 60)
    before = set(multiprocessing.active_children())
    with (
        ThreadPoolExecutor(1) as thread,  # Closing the client frees it, even if the search hangs.
        dask.config.set({"distributed.deploy.lost-worker-timeout": lost_after}),
        local_client(2, allowed_failures=retries) as client,
    ):
        search = GridSearchCV(
            Ridge(),
            {"alpha": [1, 2, 3]},
            scoring=lambda model, X, y: os._exit(1) if model.alpha == 2 else 0,
            executor=client.get_executor(),
        )
        with pytest.raises(RuntimeError, match=message):
            thread.submit(search.fit, X, y).result(timeout=120)
    for process in set(multiprocessing.active_children()) - before:
        process.join(30)
        assert not process.is_alive()
