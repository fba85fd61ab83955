"""Reviewing a game, and learning from its mistakes."""

import re

from driver import PHONE, SCHOLARS_MATE, analyse
from playwright.sync_api import expect

# Black can take the queen with the pawn or either rook, and makes a quiet move.
TWO_CAPTURES = '[FEN "3r2k1/5ppp/4p3/r2Q4/8/7P/5PP1/6K1 b - - 0 1"]\n1... Rf8 *'


def test_a_game_is_played_reviewed_explored_and_kept(player):
    player.begin()
    player.click("e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6", "h5f7")
    plain = player.download()
    player["#review-game"].click()
    player["#showsLines"].uncheck()
    expect(player["#learn"]).to_be_visible()
    assert player.download() == analyse(plain, "--nodes", "60000")

    player.page.reload()
    expect(player[".scores"]).to_contain_text("%")
    expect(player[".graph circle[data-mark='??']"].last).to_be_visible()
    player.main_line.nth(4).click()
    expect(player.arrow("yellow", "g8f6")).to_have_count(1)
    player["#next-mistake"].click()
    expect(player.current).to_have_text("Nf6??")
    expect(player.note).to_contain_text("Allows mate in 1")
    expect(player[".arrows *"]).to_have_count(1)
    expect(player.arrow("red", "h5f7")).to_have_count(1)

    player["#note .refutation .move"].click()
    expect(player.status).to_have_text("Checkmate, White wins.")
    player["#note .better .move"].first.click()
    expect(player.status).to_have_text("White to move.")
    player.press("ArrowRight")
    expect(player["#note .better .move"].nth(1)).to_have_attribute("aria-current", "step")
    player.press("ArrowLeft")
    player.type("a3")
    expect(player.current).to_have_text("4. a3")
    expect(player["#moves .variation .move"]).to_have_count(2)
    expect(player["#learn"]).to_be_visible()


def test_marks_come_during_the_review_and_edits_made_meanwhile_stay(player):
    pawns = "a3 a6 b3 b6 c3 c6 d3 d6 g3 g6 h3 h6 a4 a5 b4 b5"
    wait = "Kh1 Kh8 Kg1 Kg8 " * 40
    player.study(f"e4 e5 {pawns} Qh5 gxh5 Nf3 Nf6 Be2 Be7 O-O O-O Re1 Re8 {wait} *")
    player["#start-review"].click()
    expect(player.main_line.nth(18)).to_have_text("Qh5??")
    expect(player["#progress"]).to_have_attribute("max", "188")
    player.type("d4")
    expect(player.current).to_have_text("1. d4")
    player["#stop-review"].click()
    player["#undo"].click()
    expect(player["#moves .variation"]).to_have_count(0)
    player.page.reload()
    expect(player.main_line.nth(18)).to_have_text("Qh5??")
    expect(player["#start-review"]).to_be_visible()


def test_a_review_holds_only_as_far_as_the_main_line_does(player):
    player.study("1. f3 e5 2. g4 Qh4#")
    player.review()
    player.main_line.nth(1).click()
    expect(player.arrow("green")).to_have_count(1)
    player.press("ArrowRight Delete")
    expect(player["#start-review"]).to_be_visible()
    player.type("e4")
    expect(player.current).to_have_text("e4")
    assert "Accuracy" not in player.download()
    player.press("z z")
    expect(player.current).to_have_text("g4??")
    expect(player["#learn"]).to_be_visible()


def test_a_wrong_try_is_explained_and_any_good_move_is_accepted(player):
    player.resize(PHONE)
    player.study(TWO_CAPTURES)
    player.review()
    player["#learn"].tap()
    expect(player.message).to_have_text("1 of 1: 1… Rf8?? was played. Find a better move.")
    expect(player["#bottom"]).to_have_text("Black")
    for hidden in "#moves", "#engine", "#bar", ".arrows .green":
        expect(player[hidden]).to_be_hidden()

    player.type("Ke8")
    expect(player.message).to_contain_text("Invalid destination")
    player.square("e6").tap()
    player.square("e5").tap()
    expect(player.message).to_have_text("Not e5. Try again.")
    expect(player.note).to_contain_text("Allows mate in 1")
    assert "xd5" not in player.note.inner_text()
    player["#forward"].tap()
    expect(player.status).to_have_text("Checkmate, White wins.")
    for move, verdict in ("Rf8", "move of the game"), ("exd5", "^Yes"), ("Raxd5", "^Yes"):
        player["#try-again"].tap()
        player.type(move)
        expect(player.message).to_have_text(re.compile(verdict))
    player["#next-puzzle"].tap()
    expect(player.message).to_contain_text("You solved 1 of 1")
    expect(player.moves).to_have_count(1)


KEY_TOWARDS = """(control) => {
    const place = document.activeElement.compareDocumentPosition(control);
    return place === 0 ? "Enter" : place & Node.DOCUMENT_POSITION_PRECEDING ? "Shift+Tab" : "Tab";
}"""


def reach(player, selector):
    """Presses Tab or Shift+Tab until a control has the focus, and then Enter."""
    for _ in range(60):
        key = player[selector].first.evaluate(KEY_TOWARDS)
        player.press(key)
        if key == "Enter":
            return
    raise AssertionError(f"Tab does not lead to {selector}")


def test_studying_needs_only_the_keyboard(player):
    player["[value=engine]"].focus()
    player.press("ArrowRight ArrowRight Tab Tab")
    player.page.keyboard.insert_text(SCHOLARS_MATE)
    reach(player, "#begin")
    expect(player["#lines .move"].nth(6)).not_to_be_empty()
    reach(player, "#lines .score")
    expect(player["#undo"]).to_be_enabled()
    player.press("l z")
    expect(player.moves).to_have_count(7)
    reach(player, "#start-review")
    expect(player["#learn"]).to_be_visible()
    player.main_line.nth(4).press("Enter")
    player.press("j")
    reach(player, ".refutation .move")
    expect(player.status).to_have_text("Checkmate, White wins.")
    reach(player, "#learn")
    # Whether White has a mistake too depends on the network.
    if player["#question"].is_visible():
        reach(player, "#choices [value=black]")
    reach(player, "#give-up")
    expect(player.message).to_contain_text("was best")
    reach(player, "#end-lesson")
    with player.page.expect_download():
        reach(player, "#download")
