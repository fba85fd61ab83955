"""Every screen at every size.

KOUPREY_AXE names axe-core's axe.min.js, and KOUPREY_SHOTS a folder for screenshots.
"""

import os
from pathlib import Path

import pytest
from driver import DESK, SIZES
from playwright.sync_api import expect

GAME = """[White "Ann"]\n[Black "Ben"]\n[Event "Club night"]\n[Date "2001.02.03"]
[Result "1-0"]
1. e4 { [%clk 0:05:00] } e5 { A long comment. WORDS } 2. Bc4 (2. Nf3 { The usual move. } Nc6
(2... d6 3. d4) 3. Bb5 $14) 2... Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
""".replace("WORDS", "It goes on and on. " * 20)


def assert_the_controls_stay_in_view_and_in_place(player, size):
    player.resize(size)
    player["#first"].tap()
    player.page.evaluate("scrollTo(0, 0)")
    together = [player[name] for name in ("#board", "#note", "#back", "#forward")]
    boxes = [each.bounding_box() for each in together]
    assert boxes[0]["width"] >= 0.65 * min(size)
    button = boxes[-1]
    for move in player.main_line.all():
        player.page.touchscreen.tap(button["x"] + 5, button["y"] + 5)
        expect(move).to_have_attribute("aria-current", "step")
        # A button sinks by two pixels while it is pressed.
        assert [each.bounding_box() for each in together] == [
            pytest.approx(it, abs=2) for it in boxes
        ]
    for each in together:
        expect(each).to_be_in_viewport(ratio=1)
    assert player["html"].evaluate("(page) => page.scrollWidth <= page.clientWidth")


@pytest.mark.parametrize("opponent", ["friend", "analyse"])
def test_the_board_its_note_and_the_buttons_are_in_view_and_stay_put(player, opponent):
    player.begin(GAME, opponent=opponent)
    for size in SIZES:
        assert_the_controls_stay_in_view_and_in_place(player, size)


def test_they_are_in_the_report_too(read_report):
    reader = read_report(GAME + "\n1. e5 *")
    for size in SIZES:
        assert_the_controls_stay_in_view_and_in_place(reader, size)


def screens(player, read_report):
    """Goes to each screen in turn, and gives its name and its page."""
    player.begin("7k/1P6/8/8/8/8/5r2/K7 w - -", opponent="engine")
    player["#hint"].click()
    expect(player.message).to_contain_text("Hint")
    yield "play", player
    player.attempt("b7b8")
    yield "promotion", player
    player.press("Escape")
    player["#leave"].click()
    player.choose(GAME * 3, opponent="analyse")
    yield "home", player
    player["#begin"].click()
    expect(player["#file-games .row"]).to_have_count(3)
    yield "file", player
    player["#file-games .row"].first.click()
    player.review()
    player.main_line.nth(5).click()
    expect(player["#depth"]).not_to_be_empty()
    yield "analysis", player
    player.press("l w")
    yield "comment", player
    player.press("Escape")
    player["#learn"].click()
    if player["#question"].is_visible():
        player["#choices [value=black]"].click()
    player.type("Qg5")
    expect(player.message).to_contain_text("Try again")
    yield "lesson", player
    player["#leave"].click()
    player.choose(start="setup")
    player["#begin"].click()
    yield "setup", player
    reader = read_report(GAME * 2 + "\n1. e5 *", "--player", "Ben")
    reader.main_line.nth(5).click()
    yield "report", reader


def test_no_screen_has_a_serious_fault_of_accessibility(player, read_report):
    if "KOUPREY_AXE" not in os.environ:
        pytest.skip("this test needs KOUPREY_AXE")
    axe, faults = Path(os.environ["KOUPREY_AXE"]).read_text(), []
    for name, at in screens(player, read_report):
        at.page.evaluate(f"() => {{ if (!window.axe) {{ {axe}\n }} }}")
        for width, height in SIZES:
            at.resize((width, height))
            at.page.evaluate("scrollTo(0, 0)")
            if "KOUPREY_SHOTS" in os.environ:
                at.page.screenshot(path=f"{os.environ['KOUPREY_SHOTS']}/{name}-{width}.png")
            for fault in at.page.evaluate("axe.run()")["violations"]:
                places = [node["target"] for node in fault["nodes"]]
                faults.append((fault["impact"], name, width, fault["id"], places))
        at.resize(DESK)
    print(*faults, sep="\n")
    assert [fault for fault in faults if fault[0] in ("serious", "critical")] == []
