import io
import itertools
import os
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from PIL import Image, ImageColor, ImageSequence

from mlalgos.plotting import (
    BLUE,
    _window,
    report,
    show_animation,
    show_figure,
    show_slider,
    show_table,
)

ALT = "A bar that grows"


def test_tables_and_results_print_where_the_output_has_no_greek(monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\n")
    monkeypatch.setattr(sys, "stdout", output)
    show_table("scores", ["λ", "R²"], [[1, 2]])
    report(name="κ")
    output.seek(0)
    assert output.read().split() == ["\\u03bb", "R²", "1", "2", "name", "=", "\\u03ba"]


@pytest.fixture
def scene():
    fig, ax = plt.subplots()
    ax.set(xlim=(0, 5), ylim=(0, 5))

    def draw(height, place=1):
        ax.bar([place], [height], color=BLUE)
        return f"{height} at {place}"

    return fig, draw


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def gif_frames(path):
    with Image.open(path) as gif:
        return [
            (np.asarray(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(gif)
        ]


def blue_area(picture):
    return (picture == ImageColor.getrgb(BLUE)).all(axis=2).sum()


def run(code, **environment):
    Path("plot_it.py").write_text(code)
    return subprocess.run(
        [sys.executable, "plot_it.py"],
        capture_output=True,
        text=True,
        env=os.environ | environment,
        check=False,
    )


def test_a_script_with_no_display_saves_and_says_where(tmp_path):
    done = run(
        "import matplotlib.pyplot as plt\n"
        "from mlalgos.plotting import *\n"
        "fig, ax = plt.subplots(figsize=(2, 2))\n"
        "show_figure(fig, 'a', alt='x')\n"
        "show_animation(fig, 'b', str, [1, 2], alt='x')\n"
        "show_slider(fig, 'c', str, {'k': [1, 2]}, alt='x')\n",
        MPLBACKEND="agg",
    )
    folder = tmp_path.resolve() / "figures" / "plot_it"
    assert [line.endswith(str(folder)) for line in done.stdout.splitlines()] == [True] * 3
    assert {path.name for path in folder.iterdir()} == {"a.png", "b.png", "b.gif", "c.png", "c.gif"}


def test_without_matplotlib_the_error_gives_the_command():
    done = run("import sys; sys.modules['matplotlib'] = None; import mlalgos.plotting")
    assert 'pip install ".[plot]"' in done.stderr


def test_the_gif_is_the_frames_with_a_pause_at_the_end(scene, recorded, capsys):
    show_animation(scene[0], "bar", scene[1], iter([1, 3, 2]), alt=ALT, fps=10)
    (entry,) = recorded()
    assert entry["readouts"] == ["1 at 1", "3 at 1", "2 at 1"]
    assert capsys.readouterr().out == ""
    frames = [pixels(f"bar/{i}.png") for i in range(3)]
    areas = np.array([*map(blue_area, frames)])
    assert areas / areas[0] == pytest.approx([1, 3, 2], rel=0.05)
    assert np.array_equal(pixels("bar.png"), frames[-1])
    gif, height = gif_frames("bar.gif"), entry["size"][1]
    assert [duration for _, duration in gif] == [100, 100, 1500]
    for (picture, _), frame in zip(gif, frames, strict=True):
        assert np.array_equal(picture[:height], frame)
        assert (frame[0] == 255).all()
    assert not np.array_equal(gif[0][0][height:], gif[1][0][height:])  # The readouts.


def test_a_colourful_background_is_true_and_does_not_flicker(recorded):
    fig, (left, right) = plt.subplots(1, 2)
    ramp = np.linspace(0, 1, 400).reshape(20, 20)
    left.imshow(ramp)
    show_figure(fig, "exact", alt=ALT)
    show_animation(
        fig, "maps", lambda name: str(right.imshow(ramp, cmap=name)), ["Reds", "cool"], alt=ALT
    )
    first, second = (picture[:400, :280] for picture, _ in gif_frames("maps.gif"))
    assert np.array_equal(first, second)
    colors = np.unique(first.reshape(-1, 3), axis=0).astype(int)
    for exact in plt.get_cmap("viridis")(ramp.ravel(), bytes=True)[:, :3]:
        assert np.abs(colors - exact).max(axis=1).min() <= 12


@pytest.mark.parametrize("states", [[1], [1, 1, 1]])
def test_an_animation_that_stands_still(scene, recorded, states):
    show_animation(scene[0], "bar", scene[1], states, alt=ALT)
    assert all(blue_area(picture) for picture, _ in gif_frames("bar.gif"))


def test_a_long_readout_is_not_clipped(scene, recorded):
    show_animation(scene[0], "bar", lambda n: "Wide " * n, [1, 30], alt=ALT)
    strip = gif_frames("bar.gif")[-1][0][recorded()[0]["size"][1] :]
    assert strip.min() < 200
    assert (strip[:, :5] == 255).all() and (strip[:, -5:] == 255).all()


def test_two_sliders_number_their_frames_row_by_row(scene, recorded):
    settings = {"height": np.array([0.1 + 0.2, 2]), "place": range(1, 4)}
    show_slider(scene[0], "bar", scene[1], settings, start=(0.3, 3), alt=ALT)
    (entry,) = recorded()
    assert entry["settings"] == {"height": ["0.3", "2"], "place": ["1", "2", "3"]}
    assert entry["readouts"][3:] == ["2.0 at 1", "2.0 at 2", "2.0 at 3"]
    assert entry["start"] == 2
    assert np.array_equal(pixels("bar.png"), pixels("bar/2.png"))


@pytest.mark.parametrize(
    ("values", "start", "texts", "position"),
    [
        (np.arange(-0.3, 0.15, 0.1), 0, ["-0.3", "-0.2", "-0.1", "0", "0.1"], 3),
        ([1e-12, 1e-6, 1e4], 1e-6, ["1e-12", "1e-06", "10000"], 1),
        ([0.99999, 1.00001], None, ["0.99999", "1"], 0),
        ([1, None, "rbf"], (None,), ["1", "None", "rbf"], 1),
        (["linear", "rbf"], "rbf", ["linear", "rbf"], 1),
    ],
)
def test_slider_values_read_well(scene, recorded, values, start, texts, position):
    show_slider(scene[0], "bar", str, {"k": values}, start=start, alt=ALT)
    assert recorded()[0]["settings"] == {"k": texts}
    assert recorded()[0]["start"] == position


def test_tables_and_results_are_recorded(recorded):
    show_table("scores", ["model", "R²"], [["ridge", np.float32(0.5)]])
    report(r2=np.float64(0.123456789), steps=np.int64(3), best="ridge")
    table, *results = recorded()
    assert table["rows"] == [["ridge", "0.5"]]
    assert [entry["value"] for entry in results] == [0.123456789, 3, "ridge"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: show_figure(f, "a", alt=" "), "needs alt text"),
        (lambda f: show_figure(f, "My figure", alt=ALT), "A name is made of"),
        (lambda f: show_animation(f, "a", str, [], alt=ALT), "no states"),
        (lambda f: show_animation(f, "a", str, itertools.count(), alt=ALT), "more than 500"),
        (lambda f: show_animation(f, "a", str, [1], alt=ALT, fps=0), "fps must be"),
        (lambda f: show_animation(f, "a", lambda _: None, [1], alt=ALT), "return the frame's"),
        (lambda f: show_slider(f, "a", str, dict.fromkeys("abc", "xy"), alt=ALT), "one or two"),
        (lambda f: show_slider(f, "a", str, {"k": []}, alt=ALT), "'k' needs at least two"),
        (lambda f: show_slider(f, "a", str, {"k": range(501)}, alt=ALT), "limit is 500"),
        (lambda f: show_slider(f, "a", str, {"k": [1, 2]}, start=3, alt=ALT), "3 .* 'k': 1, 2"),
        (lambda f: show_slider(f, "a", str, {"k": [1, 2]}, start=(1, 1), alt=ALT), "one value"),
        (lambda f: show_table("a", ["x", "y"], [[1]]), "has 2 columns"),
        (lambda f: report(w=np.ones(2)), "one number or a string"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(scene, tmp_path, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(scene[0])
    assert not list(tmp_path.iterdir())


def test_the_windows_sliders_choose_the_frame(scene, monkeypatch):
    def move_the_second_slider():
        window = plt.gcf()
        window.canvas.draw()
        assert window.texts[0].get_text() == "2 at 1"
        x, y = window.axes[2].transAxes.transform((0.99, 0.5))
        event = MouseEvent("button_press_event", window.canvas, x, y, button=1)
        window.canvas.callbacks.process(event.name, event)
        seen.append(window.texts[0].get_text())

    seen = []
    monkeypatch.setattr(_window, "has_display", lambda: True)
    monkeypatch.setattr(plt, "show", move_the_second_slider)
    show_slider(scene[0], "bar", scene[1], {"h": [1, 2], "p": [1, 2, 3]}, start=(2, 1), alt=ALT)
    assert seen == ["2 at 3"]
