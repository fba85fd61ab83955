"""Games in the browser's storage: reloads, tabs, old formats and failures."""

import json
import re

from driver import PHONE, Player
from playwright.sync_api import expect

# As version 0.1.0 wrote it.
FIRST_FORMAT = {
    "format": 1,
    "id": "0a1b2c3d",
    "record": {
        "start": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "moves": ["e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "g8f6", "e1g1", "f6e4"],
        "comments": ["[%clk 0:05:00] my opening", ""],
        "tags": [["Date", "2026.12.01"], ["Black", "Kouprey (500)"], ["White", "You"]],
        "rules": {"noEnPassant": True, "noPromotion": False},
        "ending": "whiteResigned",
    },
    "engine": "black",
    "elo": 500,
    "seed": 7,
    "hints": 1,
    "flipped": True,
    "showsBar": True,
    "turnsBoard": False,
    "status": "White resigned, Black wins.",
    "revision": "4e5f6a7b",
    "saved": 1796083200000,
}


def store(player, name, text):
    player.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [name, text])
    player.page.reload()


def test_a_game_saved_in_the_first_format_opens_whole_and_can_go_on(player):
    store(player, "kouprey.game.0a1b2c3d", json.dumps(FIRST_FORMAT))
    expect(player.saved_games).to_contain_text("You – Kouprey (500)2026.12.01e2e4 e7e5")
    player.saved_games.click()
    expect(player.status).to_have_text("White resigned, Black wins.")
    expect(player["#top"]).to_have_text("You")
    expect(player["#noEnPassant"]).to_be_checked()
    expect(player["#bar"]).to_be_visible()
    moves = "1. e4 { [%clk 0:05:00] my opening } 1... e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O Nxe4"
    assert player.movetext() == f"{moves} 0-1"
    player["#undo"].click()
    player.type("Re1")
    expect(player.main_line).to_have_count(10)
    player.page.reload()
    expect(player["#hint"]).to_have_text("Hint (1)")
    assert player.movetext().startswith(f"{moves} 5. Re1")


def test_a_game_that_cannot_be_read_is_listed_and_can_be_downloaded(player):
    store(player, "kouprey.game.cut", '{"format": 1, "rec')
    expect(player.saved_games).to_contain_text("cannot be read")
    assert player.download("#saved-games .row") == '{"format": 1, "rec'
    player.page.get_by_role("button", name="Delete").click()
    player.answer("Delete")
    expect(player.saved_games).to_have_count(0)

    illegal = json.dumps(FIRST_FORMAT).replace("b8c6", "b8b6")
    store(player, "kouprey.game.0a1b2c3d", illegal)
    player.saved_games.click()
    expect(player.message).to_contain_text("Half-move 4 is wrong")
    assert player.download() == illegal


FILL_STORAGE = """() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
        try { localStorage.setItem(key, "x".repeat(size)) } catch { size >>= 1 }
    }
}"""


def test_a_game_that_cannot_be_saved_says_so_until_it_is(player):
    player.page.evaluate(FILL_STORAGE)
    player.begin()
    player.click("e2e4")
    expect(player["#unsaved"]).to_be_visible()
    player["#leave"].click()
    expect(player.saved_games).to_contain_text("Not saved")
    player.saved_games.click()
    expect(player.moves).to_have_count(1)
    player.page.evaluate("localStorage.clear()")
    player.click("e7e5")
    expect(player["#unsaved"]).to_be_hidden()
    player.page.reload()
    expect(player.moves).to_have_count(2)


def test_a_game_survives_a_restart_and_is_never_shown_as_another(player, server):
    player.begin("1. d4")
    player["#leave"].click()
    player.begin("1. e4")
    server.stop()
    player.type("e5")
    expect(player.message).to_contain_text("not answering")
    player["#leave"].click()
    player.saved_games.filter(has_text="1. d4").click()
    expect(player.message).to_contain_text("not answering")
    expect(player["#board > .piece, #moves .move"]).to_have_count(0)
    server.start_again()
    expect(player.moves).to_have_text(["d4"])
    expect(player.message).to_be_empty()


DEAF_TO_OTHER_TABS = "addEventListener('storage', (event) => event.stopImmediatePropagation())"


def test_a_second_tab_catches_up_and_makes_no_copy(player, context, server):
    player.begin()
    player.click("e2e4")
    other = Player(context, server.address)
    expect(other.moves).to_have_text(["e4"])
    other.click("c7c5")
    expect(player.moves).to_have_text(["e4", "c5"])

    # A tab that was frozen hears nothing of the others.
    other.page.add_init_script(DEAF_TO_OTHER_TABS)
    other.page.reload()
    other.wait_for_game()
    player.click("g1f3")
    other["#flip"].click()
    expect(other.moves).to_have_count(3)
    player.click("d7d6")
    other.type("a6")
    expect(other.moves).to_have_text(["e4", "c5", "Nf3", "d6"])
    player["#leave"].click()
    expect(player.saved_games).to_have_count(1)


def test_a_double_click_starts_one_game(player):
    player.choose()
    player["#begin"].evaluate("(button) => { button.click(); button.click() }")
    player.wait_for_game()
    player.click("e2e4")
    player["#leave"].click()
    expect(player.saved_games).to_have_count(1)


def test_the_list_tells_games_apart_on_a_phone(player):
    player.resize(PHONE)
    player.begin(f'[White "{"Long" * 20}"]\n[Date "1999.01.20"]\n1. e4 d6 2. d4 Nf6 1-0')
    player["#leave"].click()
    expect(player.saved_games).to_contain_text(re.compile(r"1999.01.201\. e4 d6 2\. d4 Nf6.*Saved"))
    for box in player.saved_games, player["html"]:
        assert box.evaluate("(box) => box.scrollWidth <= box.clientWidth")


def test_pictures_are_kept_through_a_reload(player):
    player.begin()
    player["#pictures summary"].click()
    picture = {"mimeType": "image/png", "buffer": player.square("a1").screenshot()}
    player["#pictures input"].set_input_files([{"name": name, **picture} for name in "ab"])
    expect(player.page.get_by_alt_text("a", exact=True)).to_be_visible()
    player.page.reload()
    player["#pictures summary"].click()
    player.page.get_by_alt_text("a", exact=True).click()
    expect(player.page.get_by_alt_text("b", exact=True)).to_be_visible()
