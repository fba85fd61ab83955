"""Times the page in a headless browser, up to the painted frame. It needs python-chess too."""

import random
import statistics
import tempfile
from pathlib import Path

import chess
import chess.pgn
from driver import Player, Server, launch, public_data
from playwright.sync_api import expect, sync_playwright

HELPERS = """() => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    window.time = async (act, isDone) => {
        const started = performance.now();
        act();
        do await painted(); while (!isDone());
        return performance.now() - started;
    };
    window.move = (isDone) => {
        const quiet = boardInput.offers.filter((offer) => offer.uci.length === 4);
        const { node } = state, { from, to } = quiet[(node.ply * 7) % quiet.length];
        const act = () => [from, to[0]].forEach((square) => boardInput.choose(square));
        return time(act, () => state.node.fen !== node.fen && isDone());
    };
}"""
MOVE = "move(() => true)"
FIRST_LINE = "move(() => byId('depth').textContent)"
TYPED = """() => {
    const { node } = state;
    const type = () => makeMove(["Nf3", "Nf6", "Ng1", "Ng8"][node.ply % 4]);
    return time(type, () => state.node.fen !== node.fen && byId("depth").textContent);
}"""
STEP = "time(() => byId('forward').click(), () => true)"
LIST = """() => {
    const [file] = byId("file-input").files;
    navigate("new");
    return time(() => openFile(file), () => state.screen === "files");
}"""


def bushy_game():
    """Random moves: 60 of each side in the main line, and 2,000 in variations."""
    rng, game = random.Random(1), chess.pgn.Game()
    nodes = [(game, game.board())]
    while len(nodes) <= 120 + 4000:
        node, board = rng.choice(nodes)
        for _ in range(120 if len(nodes) == 1 else 10):
            if board.is_game_over():
                break
            move, board = rng.choice(list(board.legal_moves)), board.copy(stack=False)
            board.push(move)
            node = node.add_variation(move)
            nodes.append((node, board))
    return str(game)


def report(name, player, script, times=20):
    player.page.evaluate(HELPERS)
    taken = []
    for _ in range(times):
        taken.append(player.page.evaluate(script))
        player.page.wait_for_timeout(100)
    print(f"{name}: median {statistics.median(taken):.0f} ms, worst {max(taken):.0f} ms")


def main():
    pawns = [f"{file}{white} {file}{black}" for white, black in ("36", "45") for file in "abcdgh"]
    long_game = " ".join("Nf3 Nf6 Ng1 Ng8 " * 12 + pair for pair in pawns)
    games = public_data("pgn/large.pgn").read_bytes().split(b"[Event ")[1:]
    server = Server()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        player = Player(launch(playwright).new_context(), server.address)
        for name, pasted in ("from move 1", None), ("from move 301", long_game):
            player.begin(pasted)
            report(f"a move in play, {name}", player, MOVE)
            player["#leave"].click()
        player.begin(" ", opponent="analyse")
        expect(player["#depth"]).not_to_be_empty()
        report("a typed move to its first engine line", player, TYPED, 12)
        player["#leave"].click()
        for name, pasted in ("a new game", " "), ("2,000 moves of variations", bushy_game()):
            player.begin(pasted, opponent="analyse")
            expect(player["#depth"]).not_to_be_empty()
            if pasted.strip():
                report(f"a step, {name}", player, STEP, 50)
            report(f"a move to its first engine line, {name}", player, FIRST_LINE)
            player["#leave"].click()

        path = Path(folder) / "games.pgn"
        path.write_bytes(b"".join(b"[Event " + games[n % len(games)] for n in range(10_000)))
        player.page.evaluate("byId('file-input').onchange = null")
        player["#file-input"].set_input_files(path)
        report(f"listing 10,000 games, {path.stat().st_size / 1e6:.0f} MB", player, LIST, 5)
        expect(player["#file-count"]).to_have_text("10,000 games")
    server.stop()


if __name__ == "__main__":
    main()
