"""Playing a game, against a friend or the engine."""

import re

from driver import MARKUP, PHONE
from playwright.sync_api import expect


def test_two_players_click_drag_tap_and_type_their_way_to_mate(player):
    player.begin()
    player.square("e2").click()
    expect(player[".target"]).to_have_count(2)
    player.square("e4").click()
    expect(player.status).to_have_text("Black to move.")
    player.square("e7").drag_to(player.square("e5"))
    expect(player.status).to_have_text("White to move.")
    player.square("d1").tap()
    player.square("h5").tap()
    player.type("Nc6", "Bf1-c4", "g8f6", "Qxf7")
    expect(player.status).to_have_text("Checkmate, White wins.")
    expect(player.square("e8")).to_have_class(re.compile("check"))
    expect(player["#bottom-captured .piece"]).to_have_count(1)
    assert player.movetext().endswith("4. Qxf7# 1-0")


def test_castling_en_passant_underpromotion_and_undo(player):
    player.begin("r3k3/1P1p4/8/4P3/8/8/8/4K2R w Kq - 0 1")
    player.click("e1g1", "d7d5", "e5d6", "e8d7")
    player.sees("f1", "white rook")
    player.sees("d5", None)
    player.attempt("b7a8")
    player.answer("knight")
    expect(player.moves).to_have_text(["O-O", "d5", "exd6", "Kd7", "bxa8=N"])
    player.press("z")
    expect(player.message).to_have_text("Move undone.")
    player.sees("a8", "black rook")
    player["#undo"].click()
    expect(player.moves).to_have_count(3)


def test_the_tap_that_promotes_does_not_also_pick_the_piece(player):
    player.resize(PHONE)
    player.begin("7K/8/8/8/7k/8/3p3P/8 b - -")
    player.square("d2").tap()
    player.square("d1").tap()
    # A tap's click may come late, so one is sent that no press in the dialog has led up to.
    player["#choices button"].nth(1).dispatch_event("click", {"detail": 1})
    player["#choices"].get_by_role("button", name="queen").tap()
    expect(player.moves).to_have_text(["d1=Q"])


def test_chess960_castles_by_the_kings_own_square(player):
    start = "nrbbkqrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBKQRN w KQkq - 0 1"
    player.begin(f'[Variant "Chess960"]\n[FEN "{start}"]\ne3 e6 d3 d6 Bd2 Bd7 Be2 Be7')
    player.click("e1c1", "e8b8")
    expect(player.moves.nth(8)).to_have_text("O-O-O")
    player.sees("c8", "black king")


def test_each_refusal_says_why(player):
    player.begin("1. e4 f5 2. Qh5+")
    expect(player.status).to_have_text("Check! Black to move.")
    player.square("a2").click()
    expect(player.message).to_contain_text("Not your piece")
    player.attempt("a7a6")
    expect(player.message).to_contain_text("must escape check")
    player.attempt("g8g6")
    expect(player.message).to_contain_text("Invalid destination")
    player.type("hello")
    expect(player.message).to_contain_text("Not a move")
    expect(player.moves).to_have_count(3)


def test_king_then_rook_says_why_castling_is_illegal(player):
    player.begin("4kr2/8/8/8/8/8/8/4K2R w K - 0 1")
    player.attempt("e1h1")
    expect(player.message).to_contain_text("cannot castle through or into check, and f1")


def test_a_move_can_be_typed_straight_after_one_with_the_mouse(player):
    player.begin()
    player.click("e2e4")
    for count, move in enumerate(["f6", "Nf3", "h6", "h3"], start=2):
        player.page.keyboard.type(f"{move}\n")
        expect(player.moves).to_have_count(count)
        player.press("Escape")
    expect(player["#bottom"]).to_have_text("White")
    expect(player["#hint"]).to_have_text("Hint (3)")


def test_house_rules_can_be_switched_mid_game(player):
    player.begin("7k/1P6/8/3pP3/8/8/8/4K3 w - d6 0 1")
    player.switch("noEnPassant")
    player.switch("noPromotion")
    expect(player.square("b7")).not_to_have_class(re.compile("movable"))
    player.attempt("e5d6")
    expect(player.message).to_contain_text("no en passant")
    player.attempt("b7b8")
    expect(player.message).to_contain_text("no promotion")
    player.switch("noEnPassant")
    player.type("exd6")
    expect(player.moves).to_have_text(["exd6"])


def test_house_rules_from_the_home_screen_bind_the_first_move_and_the_bar(player):
    choices = {"opponent": "engine", "colour": "black", "level": "2400", "rules": ["noPromotion"]}
    player.begin("7k/P7/8/8/8/8/8/K7 w - -", **choices)
    expect(player.moves).to_have_text([re.compile("^K")])
    player.switch("showsBar")
    expect(player["#score"]).to_have_text(re.compile(r"^[+-]?0\.[0-2]\d$"))


def test_hints_are_paid_for_once_and_outlast_a_flip(player):
    player.begin()
    for left in (2, 1, 0):
        player["#hint"].click()
        expect(player["#hint"]).to_have_text(f"Hint ({left})")
        hint = player.message.inner_text()
        player.press("? x")
        expect(player.arrow("green")).to_have_count(1)
        expect(player.message).to_have_text(hint)
        player.type(hint.removeprefix("Hint: ").rstrip("."))
        expect(player.moves).to_have_count(3 - left)
        expect(player["#hint"]).to_have_text(f"Hint ({left})")
        expect(player.arrow("green")).to_have_count(0)
    player["#hint"].click()
    expect(player.message).to_contain_text("No hints are left")


def test_the_engine_replies_and_mates_and_undo_takes_back_both_moves(player):
    player.begin("7k/8/5K2/8/8/8/8/6R1 w - -", opponent="engine", colour="black", level="2400")
    expect(player.moves).to_have_text(["Kf7"])
    player.type("Kh7")
    expect(player.status).to_have_text("Checkmate, White wins.")
    expect(player["#top"]).to_have_text("Kouprey (2400)")
    player["#undo"].click()
    expect(player.moves).to_have_text(["Kf7"])


def test_undo_cancels_the_search(player):
    player.begin(opponent="engine", level="")
    held = []
    player.page.route("**/api/think", lambda route: held.append(route), times=1)
    with player.page.expect_request("**/api/think"):
        player.click("e2e4")
    expect(player.status).to_contain_text("Thinking")
    with player.page.expect_event("requestfailed"):
        player["#undo"].click()
    held[0].abort()
    player.type("d4")
    expect(player.moves).to_have_count(2)
    expect(player.moves.first).to_have_text("d4")


def test_draws_by_claim_and_by_stalemate(player):
    player.begin("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    expect(player["#claim"]).to_be_hidden()
    player.click("f6g8")
    player["#claim"].click()
    expect(player.status).to_have_text("Draw by threefold repetition.")
    player["#leave"].click()
    player.begin("7k/8/6K1/8/8/8/8/5Q2 w - -")
    player.type("Qf7")
    expect(player.status).to_have_text("Draw by stalemate.")


def test_the_dialog_asks_who_resigns_and_a_bare_king_only_draws(player):
    player.begin("1. e4 e5 2. Qh5 Nc6 3. Qxf7+")
    player["#resign"].click()
    player.answer("White resigns")
    expect(player.status).to_have_text("White resigned, Black wins.")
    player["#leave"].click()
    player.begin("7k/8/8/8/8/8/8/KQ6 w - -")
    player["#resign"].click()
    player.answer("White resigns")
    expect(player.status).to_contain_text("Black cannot mate: a draw")
    assert player.movetext() == "1/2-1/2"


def test_all_that_is_shown_belongs_to_the_position_on_the_board(player, context):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    player.begin("1. e4 d5 2. exd5 f6 3. Be2 g5 4. Bh5+ Kd7 5. Bg4+")
    expect(player.status).to_have_text("Check! Black to move.")
    player.press("ArrowLeft")
    expect(player.status).to_have_text("White to move.")
    expect(player["#bottom-captured"]).to_have_attribute("aria-label", re.compile("black pawn$"))
    player.press("Home ArrowRight")
    expect(player["#bottom-captured"]).to_be_hidden()
    player["#copy-fen"].click()
    expect(player.message).to_have_text("FEN copied.")
    fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    assert player.page.evaluate("navigator.clipboard.readText()") == fen

    player["#leave"].click()
    player.begin("1. f3 e5 2. g4 Qh4#")
    player.switch("showsBar")
    expect(player["#score"]).to_have_text("checkmate")
    player.press("ArrowLeft")
    expect(player["#score"]).to_have_text("#-1")
    player.page.route("**/api/lines", lambda route: route.abort())
    player.press("ArrowLeft")
    expect(player["#score"]).to_be_empty()
    expect(player["#bar div"]).to_be_hidden()


WON_ON_TIME = """[White "Ann"]\n[Black "Ben"]\n[Result "1-0"]\n[Termination "Time forfeit"]
[WhiteRatingDiff "+6"]\n\n1. e4 e5 {solid} 2. Nf3 (2. f4) 1-0"""


def test_undo_in_a_pasted_game_has_a_way_back_and_stale_tags_go(player):
    player.begin(WON_ON_TIME)
    expect(player.status).to_have_text("White won (Time forfeit).")
    whole = player.download()
    player.press("z z")
    expect(player.moves).to_have_count(2)
    player.press("y y")
    expect(player.status).to_have_text("White won (Time forfeit).")
    assert player.download() == whole

    player.press("z z")
    player.type("Bc4")
    expect(player.current).to_have_text("Bc4")
    played_on = player.download()
    assert '[White "Ann"]' in played_on and '[Result "*"]' in played_on
    assert "Termination" not in played_on and "RatingDiff" not in played_on
    player["#leave"].click()
    player.page.reload()
    player.saved_games.filter(has_text="1-0").click()
    player.wait_for_game()
    assert player.download() == whole


def test_the_engine_waits_in_a_pasted_game_and_renames_nobody(player):
    player.begin('[White "Ann"]\n[Black "Ben"]\n1. e4 *', opponent="engine", level="500")
    expect(player.status).to_contain_text("Press Play on")
    assert player.movetext() == "1. e4 *"
    player["#play-on"].click()
    expect(player.moves).to_have_count(2)
    pgn = player.download()
    assert '[Black "Ben"]' in pgn and "Kouprey (500) plays Black from here" in pgn


def test_a_pasted_game_shows_its_warning_and_keeps_its_notes_through_a_reload(player):
    player.begin("{Start} 1. e4! (1. d4 $1) e5 3. Nf3 Nc6")
    expect(player.message).to_contain_text("moves may be missing")
    player.click("f1b5")
    player.page.reload()
    expect(player.main_line).to_have_count(5)
    assert player.movetext() == "{ Start } 1. e4 $1 (1. d4 $1) 1... e5 2. Nf3 Nc6 3. Bb5 *"


def test_the_keyboard_alone_is_enough_and_the_status_is_announced(player):
    expect(player["#begin"]).to_be_focused()
    player.press("Enter")
    expect(player.status).to_have_text("White to move.")
    player.press("s Enter ArrowUp ArrowUp Enter")
    expect(player.moves).to_have_count(2)
    player.page.keyboard.type("Nf3\n")
    expect(player.moves).to_have_count(4)
    expect(player.page.get_by_role("status")).to_contain_text(
        re.compile("black played [^$]*White to")
    )
    player.press("Home ArrowRight")
    player.sees("e4", "white pawn")
    player.sees("f3", None)


def test_the_board_can_turn_to_the_side_to_move(player):
    player.begin(start="chess960")
    player.switch("turnsBoard")
    player.click("e2e4")
    expect(player["#bottom"]).to_have_text("Black")
    player["#flip"].click()
    expect(player["#bottom"]).to_have_text("White")


def test_names_and_comments_stay_text(player):
    player.begin(f'[White "{MARKUP}"]\n1. f3 e5 2. g4 {{{MARKUP}}} *')
    expect(player["#bottom"]).to_have_text(MARKUP)
    expect(player["#note .words"]).to_have_text(MARKUP)
    expect(player["#moves .words"]).to_have_text(MARKUP)
    player["#leave"].click()
    expect(player.saved_games).to_contain_text(MARKUP)
