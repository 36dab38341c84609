"""Every player of every page works, and the first of each kind survives bad conditions."""

import json
import re
from functools import partial
from html import unescape

import pytest
from hosting import SITE
from PIL import Image
from playwright.sync_api import expect

PLAYERS = {
    path.relative_to(SITE).as_posix(): [json.loads(unescape(data)) for data in found]
    for path in sorted(SITE.rglob("*.html"))
    if (found := re.findall(r'data-player="([^"]*)"', path.read_text(encoding="utf-8")))
}
FRAME = re.compile(r"/_exhibits/.*/\d+\.png$")
PHONE = {"width": 375, "height": 700}
LAPTOP = {"width": 1366, "height": 657}
CALM = {"reduced_motion": "reduce"}


def first(wanted):
    """The page, the place on it and the data of a lesson's first such player."""
    return next(
        (name, place, data)
        for name, players in PLAYERS.items()
        for place, data in enumerate(players)
        if name.startswith("lessons/") and len(data["readouts"]) >= 6 and wanted(data)
    )


@pytest.fixture
def animation():
    return first(lambda data: data["fps"])


def visit(page, base, which):
    name, place, data = which
    page.goto(base + name)
    return page.locator(".player").nth(place), data


def expect_frame(player, data, frame):
    expect(player.locator("img")).to_have_attribute("src", re.compile(rf"/{frame}\.png$"))
    expect(player.locator("img")).to_have_js_property("complete", True)
    assert player.locator(".player-readout").text_content() == data["readouts"][frame]


def watch_frames(player):
    """From now on, list each frame shown in `window.shown`."""
    player.locator("img").evaluate(
        """image => {
            window.shown = [];
            new MutationObserver(() => shown.push(parseInt(image.src.split("/").pop())))
                .observe(image, {attributeFilter: ["src"]});
        }"""
    )


def centre(player):
    player.locator("img").evaluate(
        "image => image.scrollIntoView({block: 'center', behavior: 'instant'})"
    )


@pytest.mark.parametrize("name", PLAYERS)
def test_every_player_by_keyboard_on_a_phone(name, new_page, site_dir, site_url):
    page = new_page(viewport=PHONE, **CALM)
    page.goto(site_url + name)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for player, data in zip(page.locator(".player").all(), PLAYERS[name], strict=True):
        count = len(data["readouts"])
        folder = (site_dir / name).parent / data["url"]
        assert {path.name for path in folder.iterdir()} == {f"{i}.png" for i in range(count)}
        with Image.open(f"{folder}.gif") as gif:
            assert gif.is_animated, f"Nothing moves in {data['url']}"

        sliders = player.get_by_role("slider").all()
        heights = set()
        # The still is a file of its own, so leave it before looking for numbered frames.
        for key in ("Home", "End"):
            sliders[0].press(key)
            expect(player).not_to_contain_class("player-waiting")
        for key, frame, end in [("Home", 0, 0), ("End", count - 1, -1)]:
            for slider in sliders:
                slider.press(key)
            expect_frame(player, data, frame)
            values = player.locator(".player-value").all_text_contents()
            assert values == [each[end] for each in data["values"]]
            heights.add(round(player.bounding_box()["height"]))
        assert len(heights) == 1, f"The controls of {data['url']} jump"
        if len(sliders) == 2:
            sliders[0].press("ArrowLeft")
            expect_frame(player, data, count - 1 - len(data["values"][1]))
        for slider in sliders:
            box = slider.bounding_box()
            assert box["height"] >= 44 and box["width"] >= 80
            assert box["x"] + box["width"] <= PHONE["width"]


def test_a_tap_moves_a_slider(new_page, site_url):
    page = new_page(viewport=PHONE, has_touch=True, **CALM)
    player, data = visit(page, site_url, first(lambda data: data["values"]))
    for end in (0.01, 0.99):
        for slider in player.get_by_role("slider").all():
            slider.tap(position={"x": end * slider.bounding_box()["width"], "y": 22})
        expect(player).not_to_contain_class("player-waiting")
    expect_frame(player, data, len(data["readouts"]) - 1)


def swipe(page, slider, across, down):
    """Put a finger on a slider, a fifth of the way along, move it and lift it."""
    slider.evaluate("slider => slider.scrollIntoView({block: 'center', behavior: 'instant'})")
    slider.hover(trial=True)  # Waits until it has stopped moving.
    box = slider.bounding_box()
    x, y = box["x"] + box["width"] / 5, box["y"] + box["height"] / 2
    path = [{"x": x + across * step / 5, "y": y + down * step / 5} for step in range(6)]
    send = partial(page.context.new_cdp_session(page).send, "Input.dispatchTouchEvent")
    send({"type": "touchStart", "touchPoints": path[:1]})
    for point in path[1:]:
        send({"type": "touchMove", "touchPoints": [point]})
    send({"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("across, down", [(6, -150), (250, 6)], ids=["up", "sideways"])
def test_only_a_sideways_swipe_moves_a_slider(across, down, new_page, site_url, animation):
    page = new_page(viewport=PHONE, has_touch=True, is_mobile=True, **CALM)
    player, data = visit(page, site_url, animation)
    page.evaluate("MathJax.startup.promise")
    slider, last = player.get_by_role("slider"), len(data["readouts"]) - 1
    start = last - 1
    slider.fill(str(start))
    expect_frame(player, data, start)
    watch_frames(player)
    page.evaluate("addEventListener('touchend', () => window.lifted = true)")
    swipe(page, slider, across, down)
    page.wait_for_function("window.lifted")
    if across > abs(down):
        expect_frame(player, data, last)
    else:
        assert slider.input_value() == str(start) and page.evaluate("shown") == []


def tallest_picture(name):
    folder = (SITE / name).parent
    heights = []
    for data in PLAYERS[name]:
        with Image.open(folder / f"{data['url']}.png") as still:
            heights.append(still.height)
    return max(heights)


@pytest.mark.parametrize("sliders", [0, 1, 2])
def test_a_focused_player_is_all_in_view_on_a_laptop(sliders, new_page, site_url):
    names = [name for name in PLAYERS if sliders in [len(data["values"]) for data in PLAYERS[name]]]
    name = max(names, key=tallest_picture)
    page = new_page(viewport=LAPTOP, **CALM)
    page.goto(site_url + name)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    header = page.locator(".bd-header").bounding_box()["height"]
    # Upwards, so that the picture is on the far side of the control.
    for player in reversed(page.locator(".player").all()):
        top, bottom, overflow = player.evaluate(
            """player => {
                player.querySelector("input").focus();
                const { top, bottom } = player.getBoundingClientRect();
                return [top, bottom, player.scrollHeight - player.clientHeight];
            }"""
        )
        assert header <= top < bottom <= LAPTOP["height"] + 1 and overflow <= 1


def test_it_plays_once_in_order_when_scrolled_to(page, site_url, animation):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    player, data = visit(page, site_url, animation)
    page.wait_for_timeout(300)
    assert not [url for url in requests if FRAME.search(url)]
    watch_frames(player)
    page.evaluate("const wait = setTimeout; setTimeout = (then) => wait(then, 1); undefined")
    centre(player)
    last = len(data["readouts"]) - 1
    page.wait_for_function(f"shown.at(-1) === {last}")
    expect(player.get_by_role("button")).to_have_text("Play")
    assert page.evaluate("shown") == list(range(last + 1))


def test_with_reduced_motion_it_waits_for_play_and_can_pause(new_page, site_url, animation):
    page = new_page(**CALM)
    player, _ = visit(page, site_url, animation)
    watch_frames(player)
    centre(player)
    page.wait_for_timeout(400)
    assert page.evaluate("shown") == []
    player.get_by_role("button", name="Play").press("Enter")
    page.wait_for_function("shown.length > 0")
    player.get_by_role("button", name="Pause").press("Enter")
    shown = page.evaluate("shown")
    page.wait_for_timeout(400)
    assert page.evaluate("shown") == shown
    with page.expect_download() as download:
        player.get_by_role("link", name="Download as a GIF").click()
    assert download.value.path().read_bytes().startswith(b"GIF89a")
    assert download.value.suggested_filename.startswith(page.url.split("/")[-1].split(".")[0])


def test_a_late_frame_is_never_shown(new_page, site_url, animation):
    page, held = new_page(**CALM), []
    page.route("**/_exhibits/**/1.png", lambda route: held.append(route))
    player, data = visit(page, site_url, animation)
    slider = player.get_by_role("slider")
    slider.fill("0")
    expect_frame(player, data, 0)
    watch_frames(player)
    slider.fill("1")
    expect(player).to_contain_class("player-waiting")
    expect_frame(player, data, 0)
    slider.fill("2")
    expect_frame(player, data, 2)
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    page.wait_for_timeout(100)
    assert page.evaluate("shown") == [2]


def test_a_lost_frame_is_reported_and_tried_again(new_page, site_url, animation):
    page = new_page(**CALM)
    page.route("**/_exhibits/**/1.png", lambda route: route.abort())
    player, data = visit(page, site_url, animation)
    player.get_by_role("button", name="Play").click()
    expect(player.get_by_role("alert")).to_contain_text("did not load")
    expect_frame(player, data, 0)
    page.unroute_all()
    watch_frames(player)
    player.get_by_role("button", name="Play").click()
    page.wait_for_function("shown.includes(1)")
    expect(player.locator(".player-error")).to_be_empty()


def test_without_javascript_there_is_the_still(new_page, site_url, animation):
    player, data = visit(new_page(java_script_enabled=False), site_url, animation)
    expect(player.locator("img")).to_be_visible()
    expect(player.locator("img")).to_have_attribute("src", f"{data['url']}.png")
    assert player.locator(".player-readout").text_content() == data["readouts"][-1]
    expect(player.locator("button")).to_be_hidden()
    expect(player.get_by_role("link", name="Download as a GIF")).to_be_visible()


def test_it_works_from_a_file(new_page, site_dir, animation):
    player, data = visit(new_page(**CALM), f"{site_dir.as_uri()}/", animation)
    player.get_by_role("slider").fill("1")
    expect_frame(player, data, 1)
