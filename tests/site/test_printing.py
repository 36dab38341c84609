"""A lesson prints as a handout, whatever the reader did before."""

import re
from html import unescape

import pytest
from hosting import SITE
from lessons import all_lessons
from playwright.sync_api import expect

A4 = {"width": 680, "height": 1009}  # Inside the margins of print.css.

# What the page holds while the browser prints it. This listener runs after the book's own.
WATCH_PRINTING = """() => addEventListener("beforeprint", () => {
    const all = (selector) => [...document.querySelectorAll(`article ${selector}`)];
    const image = document.querySelector(".player:has(button) img");
    window.printed = {
        colours: all("pre span").map((token) => getComputedStyle(token).color),
        shut: all("details:not([open])").length,
        frame: image.complete && image.getAttribute("src"),
        readout: image.closest(".player").querySelector(".player-readout").textContent,
    };
})"""

# The text of whatever runs off the paper or is cut by its own box, and of any control.
FAULTS = """() => {
    const shown = (selector) =>
        [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
    const cut = shown("article :is(pre, .pce-line, table, img, mjx-math, .player)").filter(
        (each) =>
            each.getBoundingClientRect().right > innerWidth + 1 ||
            (each.matches("pre, .pce-line") && each.scrollWidth > each.clientWidth + 1),
    );
    const controls = shown("button, input, textarea, nav, a[download]:not(.lesson-scripts *)");
    return [...cut, ...controls].map((each) => each.outerHTML.slice(0, 200));
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_printing_after_scrolling_past_an_animation(theme, page, site_url):
    page.add_init_script(f"localStorage.mode = localStorage.theme = '{theme}'")
    page.route("**/_exhibits/**/2.png", lambda route: None)  # It cannot get past frame 1.
    page.goto(f"{site_url}lessons/unsupervised/k-means.html")
    player = page.locator(".player:has(button)").first
    data = player.evaluate("player => JSON.parse(player.dataset.player)")
    image = player.locator("img")
    page.evaluate("MathJax.startup.promise")
    image.evaluate("image => image.scrollIntoView({block: 'center', behavior: 'instant'})")
    expect(player.locator(".player-readout")).to_have_text(data["readouts"][1])
    page.evaluate("scrollTo({top: document.body.scrollHeight, behavior: 'instant'})")
    expect(player.locator("button")).to_have_text("Play")
    page.unroute_all()
    page.wait_for_function(
        "url => Object.assign(new Image(), {src: url}).complete", arg=f"{data['url']}.png"
    )
    shut = page.locator("article details:not([open])").count()

    page.evaluate(WATCH_PRINTING)
    assert page.pdf(page_ranges="1").startswith(b"%PDF")
    printed = page.evaluate("printed")
    assert printed["frame"] == f"{data['url']}.png"
    assert printed["readout"] == data["readouts"][-1]
    assert printed["shut"] == 0 < shut
    for colour in set(printed["colours"]):
        assert sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) < 400

    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    expect(page.locator("article details:not([open])")).to_have_count(shut)
    expect(player.locator(".player-readout")).not_to_have_text(data["readouts"][-1])


def longest_line(lesson):
    html = (SITE / f"{lesson.docname}.html").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"<pre>(.*?)</pre>", html, re.DOTALL))
    return max(map(len, unescape(re.sub(r"<[^>]*>", "", code)).split("\n")))


@pytest.mark.parametrize("rank", range(4))
def test_nothing_is_cut_and_no_control_is_printed(rank, new_page, site_url):
    name = sorted(all_lessons(), key=longest_line, reverse=True)[rank].docname
    page = new_page(viewport=A4)
    page.emulate_media(media="print")
    page.goto(f"{site_url}{name}.html")
    page.evaluate("window.MathJax?.startup?.promise")
    expect(page.locator(".exercise-code:not(:has(.pce-line))")).to_have_count(0, timeout=30_000)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(FAULTS) == []
