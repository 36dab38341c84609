"""The performance page's tables and chart, from what ``nox -s bench -- --save`` recorded."""

import json

import caches
from docutils import nodes
from lessons import DOCS
from matplotlib import rc_context
from matplotlib.figure import Figure
from speed_ratios import mean_ratios, ratio
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from mlalgos.plotting import BLACK, BLUE, ORANGE, use_style

CALLS = ("fit", "apply", "one row")
AND = ",\N{NO-BREAK SPACE}"


def results(name: str = "performance") -> dict:
    return json.loads((DOCS / f"{name}.json").read_text(encoding="utf-8"))


def rows_of(size: str) -> list[dict]:
    """The races against scikit-learn's default on one size of table, or the "extra" races."""
    return [row for row in results()["rows"] if ("extra" if row["extra"] else row["size"]) == size]


def label(row: dict) -> str:
    return f"{row['estimator']}, {row['note']}" if row["note"] else row["estimator"]


def times(value: float) -> str:
    return f"{value:.0f}×" if value >= 10 else f"{value:.2g}×"


def markdown(header: list[str], lines: list[list[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *lines])


def size_table(size: str) -> str:
    lines = []
    for row in rows_of(size):
        name = label(row)
        if row["reference"] != row["estimator"]:
            name += f" against {row['reference']}"
        if size in ("large", "awkward", "extra"):
            name += " ({:,} × {:,})".format(*row["shape"])
        ratios = [times(ratio(row, call)) if call in row["seconds"] else "" for call in CALLS]
        quality = AND.join(f"{value:.3g}" for value in row["quality"])
        lines.append([name, *ratios, quality, AND.join(f"{mb:g}" for mb in row["megabytes"])])
    return markdown(["estimator", *CALLS, "quality", "MB"], lines)


def means_table() -> str:
    means = mean_ratios(results()["rows"])
    sizes = ("small", "large", "wide", "classes", "real", "awkward")
    lines = [[size, *(times(means[size][call]) for call in CALLS)] for size in sizes]
    return markdown(["table", *CALLS], lines)


def first_use_table() -> str:
    rows = [row for row in results("performance_first_use")["rows"] if row["compiles"]]
    lines = [[row["estimator"], f"{row['first']:.1f}", f"{row['later']:.1f}"] for row in rows]
    return markdown(["estimator", "first process", "each later process"], lines)


def pinn_table() -> str:
    lines = []
    for row in results("performance_pinn")["rows"]:
        errors, target = row["error by seed"], f"{row['target']:.0e}" if row["target"] else ""
        figures = f"{row['error']:.1e}", f"{min(errors):.1e} to {max(errors):.1e}"
        lines.append([row["problem"], target, *figures, f"{row['seconds']:.3g}"])
    return markdown(["problem", "aim", "median error", "range", "seconds"], lines)


def pinn_race() -> str:
    ours, theirs = (row["seconds"] for row in results("performance_pinn")["rows"][:2])
    return f"At κ = 0.4, DeepXDE's time over ours is **{times(theirs / ours)}**."


def machine() -> str:
    return f"Measured on {results()['machine']}."


class BenchmarkTable(SphinxDirective):
    """The table for one size of data, or one of the special ones."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        special = {"means": means_table, "machine": machine, "pinn": pinn_table, "race": pinn_race}
        special["first-use"] = first_use_table
        return self.parse_text_to_nodes(special[name]() if name in special else size_table(name))


def chart() -> Figure:
    fits = {label(row): ratio(row, "fit") for size in ("large", "small") for row in rows_of(size)}
    names = sorted(fits, key=fits.get)
    figure = Figure(figsize=(7, 1.2 + 0.24 * len(names)))
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for ax, call, title in zip(panels, CALLS, ["fit", "predict or transform"], strict=False):
        for size, color, marker in [("small", BLUE, "o"), ("large", ORANGE, "D")]:
            rows = [r for r in rows_of(size) if call in r["seconds"]]
            heights = [names.index(label(row)) for row in rows]
            ax.plot([ratio(r, call) for r in rows], heights, marker, ms=5, color=color, label=size)
        ax.axvline(1, color=BLACK, linewidth=1)
        ax.axvline(2.5, color=BLACK, linewidth=1, linestyle=":")
        ax.set(title=title, xscale="log", ylim=(-0.7, len(names) - 0.3))
        ax.set_xticks([0.5, 1, 2, 5, 20], ["½×", "1×", "2×", "5×", "20×"])
    panels[0].set_yticks(range(len(names)), names, fontsize=9.5)
    figure.supxlabel("scikit-learn's time over ours (right of the solid line is faster)", size=11)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


class BenchmarkChart(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        file = caches.folder("benchmarks", "chart") / "performance.png"
        with rc_context():
            use_style()
            chart().savefig(file)
        alt = (
            "A dot for each estimator shows how many times faster it is than scikit-learn's, on a "
            "small and a large table. The tables below give the same figures."
        )
        uri = f"/{file.relative_to(DOCS).as_posix()}"
        return [nodes.image(uri=uri, alt=alt, classes=["dark-light"])]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("benchmark-table", BenchmarkTable)
    app.add_directive("benchmark-chart", BenchmarkChart)
    return {"parallel_read_safe": True}
