"""Run the pages' code cells, two pages at a time, and leave the outputs in myst-nb's cache.

myst-nb alone runs one page after another, and misses a warning in a hidden cell.
"""

import tempfile
from importlib import import_module
from pathlib import Path

import caches
from joblib import Parallel, delayed
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from lessons import ROOT
from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util import logging
from sphinx.util.console import strip_escape_sequences

logger = logging.getLogger(__name__)


def run_cells(
    page: Path, notebook: NotebookNode, timeout: int, tries: int = 3
) -> tuple[Path, NotebookNode | str]:
    """The page, with its executed notebook or with the report of its first fault."""

    def report(cell_index: int, fault: str) -> tuple[Path, str]:
        line = notebook.metadata.source_map[cell_index]
        return page, f"{page.relative_to(ROOT)}:{line}: {strip_escape_sequences(fault)}"

    started: list[int] = [0]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        client = NotebookClient(
            notebook,
            timeout=timeout,
            startup_timeout=timeout,
            force_raise_errors=True,
            record_timing=False,
            coalesce_streams=True,  # myst-nb would end a line wherever the kernel had flushed.
            on_cell_start=lambda cell, cell_index: started.append(cell_index),
        )
        try:
            client.execute(cwd=scratch, transport_encryption="auto")
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            return report(started[-1], str(error))
        except RuntimeError:  # Two kernels that start together can choose the same port.
            if len(started) > 1 or tries == 1:
                raise
            return run_cells(page, notebook, timeout, tries - 1)
    for index, cell in enumerate(notebook.cells):
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                return report(index, f"This cell wrote to stderr:\n{output.text}")
    return page, notebook


def choose_cache(app: Sphinx, config: Config) -> None:
    config.nb_execution_cache_path = str(caches.folder("cells", caches.code_digest()))


def fill_cache(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    cache = get_cache(app.config.nb_execution_cache_path)
    markdown = env.myst_config  # type: ignore[attr-defined]
    waiting = {}
    for docname in docnames:
        page = Path(env.doc2path(docname))
        text = page.read_text(encoding="utf-8")
        if is_myst_markdown_notebook(text):
            notebook = read_myst_markdown_notebook(
                text, config=markdown, add_source_map=True, path=page
            )
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                waiting[page] = notebook

    for record in cache.list_cache_records():
        if Path(record.uri) in waiting or not Path(record.uri).exists():
            cache.remove_cache(record.pk)

    # Matplotlib's first import on a machine may say on stderr that it is listing the fonts.
    import_module("matplotlib.font_manager")
    faults = []
    for page, outcome in Parallel(n_jobs=2, batch_size=1, return_as="generator_unordered")(
        delayed(run_cells)(page, notebook, app.config.nb_execution_timeout)
        for page, notebook in waiting.items()
    ):
        if isinstance(outcome, str):
            faults.append(outcome)
        else:
            logger.info("ran the cells of %s", page.relative_to(ROOT))
            bundle = CacheBundleIn(outcome, str(page))
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    if faults:
        raise SphinxError("\n\n".join(faults))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", choose_cache)
    app.connect("env-before-read-docs", fill_cache)
    return {"parallel_read_safe": True}
