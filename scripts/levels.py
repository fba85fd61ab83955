#!/usr/bin/env python3
"""Measure how much Kouprey's levels play like people. Needs python-chess.

Each level plays itself, to count its first moves and its castling. Then it and Stockfish at the
same UCI_Elo are given the positions of rated Lichess games, to count how often each makes the
move that a person near that rating made.
"""

import argparse
import math
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.pgn
from chess.engine import Limit, SimpleEngine

USUAL = ("e4", "d4", "Nf3", "c4")
NEAR = 200
"""How far a person's rating may be from the level's."""


def play(engine: SimpleEngine, board: chess.Board, depth: int, game: object) -> chess.Move:
    return engine.play(board, Limit(depth=depth), game=game).move or chess.Move.null()


def openings(kouprey: SimpleEngine, games: int) -> str:
    first: Counter[str] = Counter()
    castled, lines = 0, set()
    for game in range(games):
        kouprey.configure({"Seed": game + 1})
        board = chess.Board()
        while board.ply() < 30 and not board.is_game_over():
            move = play(kouprey, board, 99, game)
            castled += board.is_castling(move)
            board.push(move)
        first[chess.Board().san(board.move_stack[0])] += 1
        lines.add(tuple(board.move_stack[:6]))
    shares = ", ".join(f"{san} {count / games:.0%}" for san, count in first.most_common())
    return (
        f"{sum(first[san] for san in USUAL) / games:.1%} of first moves are usual ({shares}); "
        f"{castled / (2 * games):.1%} of sides have castled by move 15; "
        f"{len(lines)} different openings of three moves in {games} games"
    )


def lichess_games(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8", errors="replace") as file:
        while True:
            start = file.tell()
            headers = chess.pgn.read_headers(file)
            if headers is None:
                return
            if "lichess.org" in headers.get("Site", "") and "Rated" in headers.get("Event", ""):
                file.seek(start)
                if game := chess.pgn.read_game(file):
                    yield game


def choices(games: list[chess.pgn.Game], elo: int) -> Iterator[tuple[chess.Board, chess.Move]]:
    """The positions in which a person near a rating had a choice, and the move played."""
    for game in games:
        board = game.board()
        for move in game.mainline_moves():
            rating = game.headers.get("WhiteElo" if board.turn else "BlackElo", "")
            if (
                rating.isdigit()
                and abs(int(rating) - elo) <= NEAR
                and board.legal_moves.count() > 1
            ):
                yield board.copy(), move
            board.push(move)


def stockfish_depth(elo: int) -> int:
    """Stockfish chooses a limited move at a depth fixed by the rating, so deeper is wasted."""
    return next(depth for top, depth in ((1400, 1), (1500, 2), (2000, 5), (9999, 20)) if elo <= top)


def agreement(
    kouprey: SimpleEngine, stockfish: SimpleEngine, games: list[chess.pgn.Game], elo: int
) -> str:
    least = stockfish.options["UCI_Elo"].min or elo
    stockfish.configure({"UCI_LimitStrength": True, "UCI_Elo": max(elo, least)})
    kouprey.configure({"Seed": 1})
    hits = [
        (
            play(kouprey, board, 99, elo) == move,
            play(stockfish, board, stockfish_depth(elo), elo) == move,
        )
        for board, move in choices(games, elo)
    ]
    if len(hits) < 2:
        return "too few positions of people at this rating"
    leads = [ours - theirs for ours, theirs in hits]
    ours, theirs = (statistics.mean(column) for column in zip(*hits, strict=True))
    error = 1.96 * statistics.stdev(leads) / math.sqrt(len(leads))
    return (
        f"the person's move in {ours:.1%} of {len(hits)} positions, and Stockfish at "
        f"{max(elo, least)} in {theirs:.1%}: a lead of {ours - theirs:+.1%} ± {error:.1%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, help="games that the levels were not fitted to")
    parser.add_argument("--kouprey", default="target/release/kouprey")
    parser.add_argument("--stockfish", default="stockfish")
    parser.add_argument("--elo", type=int, nargs="+", default=[1000, 1500, 2000])
    parser.add_argument("--games", type=int, default=200)
    args = parser.parse_args()
    games = list(lichess_games(args.pgn))
    with (
        SimpleEngine.popen_uci(args.kouprey) as kouprey,
        SimpleEngine.popen_uci(args.stockfish) as stockfish,
    ):
        for elo in args.elo:
            kouprey.configure({"Hash": 1, "UCI_LimitStrength": True, "UCI_Elo": elo})
            print(f"{elo}: {openings(kouprey, args.games)}", flush=True)
            print(f"{elo}: {agreement(kouprey, stockfish, games, elo)}", flush=True)


if __name__ == "__main__":
    main()
