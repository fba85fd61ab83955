"""The play page and the review page, end to end in headless Chromium.

Run with pytest; it needs playwright, and chromium on PATH. KOUPREY names the binary.
"""

import os
import re
import shutil
import statistics
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

BINARY = os.environ.get("KOUPREY", str(Path(__file__).parent.parent / "target/release/kouprey"))
expect.set_options(timeout=30_000)


class Server:
    def __init__(self, port=0):
        command = [BINARY, "play", "--port", str(port), "--no-open"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def start_again(self):
        self.__init__(self.address.rsplit(":", 1)[1].strip("/"))


class Player:
    """Someone at the page."""

    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.goto(address)
        self.status, self.message = self.page.locator("#status"), self.page.locator("#message")
        self.moves = self.page.locator("#moves .move")

    def begin(self, pasted=None, opponent="friend", **choices):
        self.page.check(f"[value={opponent}]")
        if pasted:
            self.page.check("[value=pasted]")
            self.page.fill("textarea", pasted)
        for name, value in choices.items():
            if name == "level":
                self.page.select_option("[name=level]", value)
            else:
                self.page.check(f"[name={name}][value={value}]")
        self.page.click("#begin")
        expect(self.page.locator("#board > .piece").first).to_be_visible()

    def square(self, name):
        return self.page.locator(f"[data-square={name}]")

    def click(self, *moves):
        """Plays moves such as "e2e4" by two clicks, and waits for each."""
        for move in moves:
            count = self.moves.count()
            self.attempt(move)
            expect(self.moves.nth(count)).to_be_attached()

    def attempt(self, move):
        self.square(move[:2]).click()
        self.square(move[2:]).click()

    def type(self, *moves):
        for move in moves:
            self.page.fill("#typed", move)
            self.page.press("#typed", "Enter")

    def sees(self, name, piece):
        label = f"{name}, {piece}" if piece else name
        expect(self.square(name)).to_have_attribute("aria-label", label)

    def switch(self, setting):
        self.page.evaluate("document.getElementById('settings').open = true")
        self.page.click(f"#{setting}")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def context(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 800}, has_touch=True)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    context.close()
    assert errors == []


@pytest.fixture
def player(context, server):
    return Player(context, server.address)


def test_two_players_play_to_mate_and_review_the_game(player):
    player.begin()
    player.square("e2").click()
    expect(player.page.locator(".target")).to_have_count(2)
    player.square("e4").click()
    expect(player.status).to_have_text("Black to move.")
    player.square("e7").drag_to(player.square("e5"))
    expect(player.status).to_have_text("White to move.")
    player.square("d1").tap()
    player.square("h5").tap()
    player.type("Nc6", "Bf1-c4", "g8f6", "Qxf7")
    expect(player.status).to_have_text("Checkmate, White wins.")
    expect(player.square("e8")).to_have_class(re.compile("check"))
    expect(player.page.locator("#bottom-captured .piece")).to_have_count(1)

    player.page.click("#start-review")
    expect(player.page.locator(".graph")).to_be_visible()
    expect(player.moves.nth(5)).to_have_text("Nf6??")
    player.moves.nth(5).click()
    expect(player.page.locator("#note")).to_contain_text(re.compile("allows mate in 1.*Better"))
    with player.page.expect_download() as download:
        player.page.click("#download")
    assert "4. Qxf7# 1-0" in Path(download.value.path()).read_text()


def test_a_pasted_game_shows_its_warning_and_keeps_its_notes_through_a_reload(player):
    player.begin("{Start} 1. e4! (1. d4 $1) e5 3. Nf3 Nc6")
    expect(player.message).to_contain_text("moves may be missing")
    player.click("f1b5")
    player.page.reload()
    expect(player.moves).to_have_count(5)
    with player.page.expect_download() as download:
        player.page.click("#download")
    expected = "{ Start } 1. e4 $1 (1. d4 $1) 1... e5 2. Nf3 Nc6 3. Bb5 *"
    assert expected in Path(download.value.path()).read_text()


def test_castling_en_passant_underpromotion_and_undo(player):
    player.begin("r3k3/1P1p4/8/4P3/8/8/8/4K2R w Kq - 0 1")
    player.click("e1g1", "d7d5", "e5d6", "e8d7")
    player.sees("f1", "white rook")
    player.sees("d5", None)
    player.attempt("b7a8")
    player.page.get_by_role("button", name="knight", exact=True).click()
    expect(player.moves).to_have_text(["O-O", "d5", "exd6", "Kd7", "bxa8=N"])
    player.page.keyboard.press("z")
    expect(player.message).to_have_text("Move undone.")
    player.sees("a8", "black rook")
    player.page.click("#undo")
    expect(player.moves).to_have_count(3)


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


def test_a_game_against_the_engine_with_three_hints(player):
    player.begin(opponent="engine", colour="black", level="2800")
    for left in (2, 1, 0):
        expect(player.status).to_contain_text("Black to move")
        player.page.click("#hint")
        expect(player.page.locator("#hint")).to_have_text(f"Hint ({left})")
        expect(player.page.locator(".arrows path")).to_have_count(1)
        player.type(player.message.inner_text().removeprefix("Hint: ").rstrip("."))
        expect(player.moves).to_have_count(7 - 2 * left)
    expect(player.page.locator("#hint")).to_be_disabled()
    player.page.click("#undo")
    expect(player.moves).to_have_count(5)

    # Walking the king forward soon loses.
    while "wins" not in player.status.inner_text():
        offers = player.page.evaluate("table.view.offers")
        king = player.page.locator("[aria-label$='black king']").get_attribute("data-square")
        count = player.moves.count()
        player.type(min(offers, key=lambda o: (o["from"] != king, o["to"][0][1]))["uci"])
        expect(player.moves).to_have_count(count + 2)
    expect(player.status).to_have_text("Checkmate, White wins.")


def test_undo_cancels_the_search(player):
    player.begin(opponent="engine", level="")
    player.click("e2e4")
    expect(player.status).to_contain_text("Thinking")
    with player.page.expect_event("requestfailed"):
        player.page.click("#undo")
    player.type("d4")
    expect(player.moves).to_have_count(2)
    expect(player.moves.first).to_have_text("d4")


def test_draws_and_resignation(player):
    player.begin("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    expect(player.page.locator("#claim")).to_be_hidden()
    player.click("f6g8")
    player.page.click("#claim")
    expect(player.status).to_have_text("Draw by threefold repetition.")
    player.page.click("#undo")
    player.page.click("#resign")
    player.page.click("#resigning [value=yes]")
    expect(player.status).to_have_text("White resigned, Black wins.")
    player.page.click("#leave")
    player.begin("7k/8/6K1/8/8/8/8/5Q2 w - -")
    player.type("Qf7")
    expect(player.status).to_have_text("Draw by stalemate.")


def test_a_game_survives_a_reload_a_restart_and_a_second_tab(player, context, server):
    player.begin()
    player.click("e2e4")
    player.page.reload()
    expect(player.moves).to_have_text(["e4"])
    server.stop()
    player.type("e5")
    expect(player.message).to_contain_text("not answering")
    server.start_again()
    expect(player.message).to_be_empty()

    other = Player(context, server.address)
    expect(other.moves).to_have_text(["e4"])
    other.click("c7c5")
    player.click("e7e5")
    for each, moves in (player, ["e4", "e5"]), (other, ["e4", "c5"]):
        each.page.reload()
        expect(each.moves).to_have_text(moves)


def test_the_keyboard_alone_is_enough_and_the_status_is_announced(player):
    expect(player.page.locator("#begin")).to_be_focused()
    player.page.keyboard.press("Enter")
    expect(player.status).to_have_text("White to move.")
    for key in "b Enter ArrowUp ArrowUp Enter".split():
        player.page.keyboard.press(key)
    expect(player.moves).to_have_count(2)
    player.page.keyboard.type("mNf3\n")
    expect(player.moves).to_have_count(4)
    expect(player.page.get_by_role("status")).to_contain_text(
        re.compile("black played [^$]*White to")
    )
    for key in "Escape Home ArrowRight".split():
        player.page.keyboard.press(key)
    player.sees("e4", "white pawn")
    player.sees("f3", None)


def test_flipping_the_bar_chess960_and_pictures(player):
    player.begin(start="chess960")
    player.switch("turnsBoard")
    player.switch("showsBar")
    expect(player.page.locator("#score")).to_have_text(re.compile(r"\d\.\d\d"))
    player.click("e2e4")
    expect(player.page.locator("#bottom")).to_have_text("Black")
    player.page.click("#flip")
    expect(player.page.locator("#bottom")).to_have_text("White")

    player.page.click("#pictures summary")
    picture = {"mimeType": "image/png", "buffer": player.square("a1").screenshot()}
    player.page.set_input_files("#pictures input", [{"name": n, **picture} for n in "ab"])
    player.page.get_by_alt_text("a", exact=True).click()
    expect(player.page.get_by_alt_text("b", exact=True)).to_be_visible()


MARKUP = "<img src=x onerror=alert(1)></script>"
HOSTILE = f'[White "{MARKUP}"]\n1. f3 e5 2. g4 {{{MARKUP}}} *'


def test_names_and_comments_stay_text(player):
    player.begin(HOSTILE)
    expect(player.page.locator("#bottom")).to_have_text(MARKUP)
    expect(player.page.locator("#note")).to_have_text(MARKUP)


def test_the_review_page_stands_alone(context, tmp_path):
    command = [BINARY, "analyse", "-", "--nodes", "5000", "--format", "html"]
    path = tmp_path / "review.html"
    path.write_bytes(subprocess.run(command, input=HOSTILE.encode(), capture_output=True).stdout)
    reader = Player(context, path.as_uri())
    expect(reader.page.locator("#bottom")).to_have_text(MARKUP)
    reader.page.keyboard.press("End")
    reader.sees("g4", "white pawn")
    expect(reader.page.locator("#note")).to_contain_text(f"{MARKUP}")
    expect(reader.page.locator("#note")).to_contain_text("allows mate in 1")
    expect(reader.page.locator(".graph circle[data-mark='??']")).to_have_count(1)


TIME_A_MOVE = """async () => {
    const quiet = table.view.offers.filter((offer) => !offer.promotion);
    const before = table.view.moves.length, started = performance.now();
    table.input.choose(quiet[before * 7 % quiet.length].from);
    table.input.choose(quiet[before * 7 % quiet.length].to[0]);
    await table.queue;
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    if (table.view.moves.length !== before + 1) throw Error("no move was made");
    return performance.now() - started;
}"""


def benchmark():
    """Prints the time from choosing a move to its first painted frame, early and at move 300."""
    pawns = [f"{file}{white} {file}{black}" for white, black in ("36", "45") for file in "abcdgh"]
    long_game = " ".join("Nf3 Nf6 Ng1 Ng8 " * 12 + pair for pair in pawns)
    server = Server()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for pasted in (None, long_game):
            player = Player(browser.new_context(), server.address)
            player.begin(pasted)
            number = player.moves.count() // 2 + 1
            times = [player.page.evaluate(TIME_A_MOVE) for _ in range(20)]
            middle = statistics.median(times)
            print(f"from move {number}: median {middle:.0f} ms, worst {max(times):.0f} ms")
    server.stop()


if __name__ == "__main__":
    benchmark()
