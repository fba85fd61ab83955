"""The analysis board: what it opens, its tree and its engine."""

import gzip
import os
import re
import subprocess
from pathlib import Path

import pytest
from driver import PHONE, public_data
from playwright.sync_api import expect


def test_a_move_makes_a_variation_that_can_be_promoted_deleted_and_brought_back(player):
    player.study("1. e4 e5 2. Nf3 *")
    player.press("ArrowRight")
    player.click("c7c5", "g1f3")
    player.press("ArrowLeft")
    player.type("Nc3")
    expect(player["#moves .variation"]).to_have_text(["1… c52. Nf3", "2. Nc3"])
    player["#promote"].click()
    assert player.movetext() == "1. e4 e5 (1... c5 2. Nc3 (2. Nf3)) 2. Nf3 *"
    player["#make-main"].click()
    whole = "1. e4 c5 (1... e5 2. Nf3) 2. Nc3 (2. Nf3) *"
    assert player.movetext() == whole
    player.press("ArrowLeft ArrowDown")
    expect(player.current).to_have_text("1… e5")
    player["#delete"].click()
    assert player.movetext() == "1. e4 c5 2. Nc3 (2. Nf3) *"
    player["#undo"].click()
    expect(player.current).to_have_text("1… e5")
    assert player.movetext() == whole
    player.page.reload()
    expect(player.current).to_have_text("1… e5")


def test_a_comment_is_typed_beside_the_clock_that_the_move_had(player):
    player.study("1. e4 { [%clk 0:03:00] old } e5")
    player.press("ArrowRight w")
    expect(player["#comment-text"]).to_have_value("old")
    player["#comment-text"].fill("best } by test")
    player.press("Enter")
    expect(player["#note .words"]).to_have_text("best ) by test")
    assert player.movetext() == "1. e4 { [%clk 0:03:00] best ) by test } 1... e5 *"


def test_analysis_is_one_step_from_a_game_and_leaves_its_moves_alone(player):
    player.begin()
    player.click("e2e4", "e7e5")
    player["#analyse"].click()
    player["#showsLines"].uncheck()
    player.type("Nf3", "Nc6")
    expect(player.current).to_have_text("Nc6")
    player["#back-to-game"].click()
    expect(player.current).to_have_text("e5")
    player.click("f1c4")
    assert player.movetext() == "1. e4 e5 (1... e5 2. Nf3 Nc6) 2. Bc4 *"


def test_a_move_after_the_last_leaves_a_finished_game_its_result(player):
    player.study("1. e4 e5 1-0")
    player.press("End")
    player.type("Qh5")
    assert player.movetext() == "1. e4 e5 (1... e5 2. Qh5) 1-0"


def test_lines_deepen_with_an_arrow_and_a_bar_and_one_can_be_clicked_in(player):
    player.begin("1. e4 e5 2. Nf3 Qh4 *", opponent="analyse")
    player.press("End")
    expect(player["#lines .score:visible"]).to_have_count(3)
    player["#line-count"].select_option("5")
    expect(player["#lines .score:visible"]).to_have_count(5)
    depth = int(player["#depth"].inner_text().split()[1])
    player.page.wait_for_function(f"() => byId('depth').textContent.slice(6) > {max(depth, 5)}")
    expect(player.arrow("blue", "f3h4")).to_have_count(1)
    expect(player["#score"]).to_have_text(re.compile(r"^\+"))
    expect(player["#bar"]).to_have_css("--share", re.compile(r"^([7-9]\d|100)"))
    player["#lines .score"].first.click()
    expect(player.current).to_have_text("Nxh4")
    assert player.moves.count() > 6
    player["#lines li"].first.locator(".move").nth(2).click()
    expect(player.current).not_to_have_text("Nxh4")
    expect(player.status).to_contain_text("Black to move")


HIDE_TAB = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


WATCH_SEARCHES = """() => {
    const [realFetch, signals] = [fetch, []];
    window.fetch = (path, options) => {
        if (path.endsWith("/lines")) signals.push([options.signal, JSON.parse(options.body)]);
        return realFetch(path, options);
    };
    window.running = () => signals.filter(([it]) => !it.aborted).map(([, it]) => it.spot.moves);
}"""


def test_the_search_stops_when_the_position_changes_or_the_tab_is_hidden(player):
    def searched():
        return {
            " ".join(moves)
            for moves in player.page.evaluate("pause(THINKING.stepMillis).then(running)")
        }

    player.page.evaluate(WATCH_SEARCHES)
    player.begin("1. e4 e5 *", opponent="analyse")
    assert searched() == {""}
    player.press("ArrowRight")
    assert searched() == {"e2e4"}
    player.page.evaluate(HIDE_TAB, True)
    player.press("ArrowRight")
    assert searched() == set()
    player.page.evaluate(HIDE_TAB, False)
    assert searched() == {"e2e4 e7e5"}


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="this test needs /proc")
def test_a_closed_tab_leaves_no_search_running(player, server):
    def seconds_used():
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def is_searching():
        states = subprocess.getoutput(f"cat /proc/{server.process.pid}/task/*/stat")
        return "(search) R" in states

    pawns = [f"{file}{white} {file}{black}" for white, black in ("36", "45") for file in "abgh"]
    player.begin(" ".join("Nf3 Nf6 Ng1 Ng8 " + pair for pair in pawns), opponent="analyse")
    watcher = player.page.context.new_page()
    player["#start-review"].click()
    expect(player["#progress"]).not_to_have_attribute("value", "0")
    player.press("ArrowRight")
    expect(player["#depth"]).not_to_be_empty()
    player.page.close()
    at_close, last = seconds_used(), None
    while last != (last := seconds_used()) or is_searching():
        assert last - at_close < 2
        watcher.wait_for_timeout(200)


def test_a_lichess_export_shows_scores_clocks_and_checkmate(player):
    player.choose(opponent="analyse")
    player["#file-input"].set_input_files(public_data("pgn/lichess-analysed.pgn"))
    player.wait_for_game()
    expect(player["#bottom"]).to_have_text("Gaponenko, Inna")
    expect(player["#start-review"]).to_be_enabled()
    player.press("j")
    expect(player.note).to_have_text("6… e6?!+1.21Inaccuracy. Bb7 was best.")
    assert "[%" not in player["#game"].inner_text()

    player["#leave"].click()
    player["#file-input"].set_input_files(public_data("pgn/lichess-clocks.pgn"))
    expect(player["#file-count"]).to_have_text("60 games")
    player["#filter"].fill("nilson2938")
    expect(player["#file-games .row"]).to_contain_text("matechees15 – Nilson29381-0Rapid swiss")
    player["#file-games .row"].click()
    player.main_line.nth(3).click()
    expect(player["#note .clock"]).to_have_text("9:51 left")
    expect(player["#bottom-clock"]).to_have_text("9:59")
    player.press("End")
    player["#line-count"].select_option("5")
    expect(player.current).to_be_in_viewport()


def test_a_mate_is_called_checkmate(player):
    player.study("1. f3 e5 2. g4 { [%eval #-1] [%clk 1:02:03] } Qh4# { [%eval #0] } 0-1")
    player.press("End")
    expect(player.note).to_have_text("2… Qh4#checkmate")
    player.press("ArrowLeft")
    expect(player.note).to_have_text("2. g4#-11:02:03 left")


def test_a_lichess_study_keeps_its_drawings(player):
    player.choose(opponent="analyse")
    player["#file-input"].set_input_files(public_data("pgn/lichess-study-queen-vs-pawn.pgn"))
    player["#file-games .row"].nth(1).click()
    expect(player.arrow("green", "b6d4")).to_have_count(1)
    expect(player["#board circle.red"]).to_have_count(4)


DROP = """(bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "club.pgn.gz"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_dropped_file_is_listed_and_a_bad_game_in_it_is_explained(player):
    games = [f'[White "Müller {number}"]\n\n1. e4 *\n\n' for number in range(150)]
    games[1] = '[White "Wrong"]\n\n1. e5 *\n\n'
    player.page.evaluate(DROP, list(gzip.compress("".join(games).encode("latin-1"))))
    expect(player["#file-count"]).to_have_text("150 games")
    player["#file-games .row"].nth(1).click()
    expect(player["#file-error"]).to_contain_text("Line 7, column 4: 1. e5 is illegal")
    player["#more-games"].click()
    player["#file-games .row"].last.click()
    expect(player["#bottom"]).to_have_text("Müller 149")
    player.type("d4")
    expect(player.moves).to_have_count(2)
    player["#back-to-file"].click()
    player["#file-games .row"].last.click()
    expect(player.moves).to_have_count(2)


def test_a_position_is_set_up_by_touch_and_judged_by_the_rules(player):
    player.resize(PHONE)
    player.choose(opponent="analyse", start="setup")
    player["#begin"].tap()
    player["#setup-clear"].tap()
    for tool, square in ("white king", "e1"), ("white rook", "a2"), ("black queen", "d4"):
        player.page.get_by_role("radio", name=tool).tap()
        player.square(square).tap()
    player["#setup-done"].tap()
    expect(player["#setup-error"]).to_have_text("The black king is missing.")
    for tool, squares in ("black king", "e8"), ("Erase pieces", "d4"), ("Move pieces", "a2 a1"):
        player.page.get_by_role("radio", name=tool).tap()
        for square in squares.split():
            player.square(square).tap()
    player.page.get_by_label("White O-O-O").tap()
    player.page.get_by_label("Black to move").tap()
    expect(player["#setup-fen"]).to_have_value("4k3/8/8/8/8/8/8/R3K3 b Q - 0 1")
    player["#setup-done"].tap()
    player.wait_for_game()
    player.type("Ke7", "O-O-O")
    expect(player.moves).to_have_text(["Ke7", "O-O-O"])


def test_a_fen_is_analysed_and_can_be_played_from(player):
    player.study("7k/8/5K2/8/8/8/8/6R1 w - -")
    player.type("Kf7")
    expect(player.moves).to_have_count(1)
    player["#play-here"].click()
    player["#begin"].click()
    expect(player["#bottom"]).to_have_text("You")
    player.sees("f7", "white king")
