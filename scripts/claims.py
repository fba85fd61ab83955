#!/usr/bin/env python3
"""Replay every line of `kouprey analyse --format json`, and check every claim in its reasons.

It uses only python-chess. A clause that it cannot read counts as false. Mates in one or two are
proved against every defence; longer ones are only replayed. Exit status 1 if any claim is false.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import chess
from claims_board import (
    DRAWS,
    MOTIFS,
    PIECE,
    VALUES,
    Line,
    best_exchange,
    can_mate,
    lead,
    passed_pawns,
    predicate_holds,
    read_spoils,
    shelter,
    square_of,
    value_on,
)

SAN = r"(?:O-O(?:-O)?|[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?)[+#]?"
SANS = rf"{SAN}(?: {SAN})*"
THREATENED = r"(?P<threat>, which was already threatened)?"
BACK_RANK = r"(?P<back_rank>, a back-rank mate)?"
TACTIC = rf": (?:after (?P<lead_up>{SANS}), )?(?P<blow>{SAN}) (?P<tactic>.+)"

STANDINGS = {
    "leaves OTHER winning": range(-(10**6), -249),
    "leaves OTHER clearly better": range(-249, -99),
    "leaves OTHER a little better": range(-99, -39),
    "leaves the game about level": range(-39, 40),
    "gives up part of the advantage": range(40, 10**6),
}


@dataclass
class Marked:
    """A marked move. `played` starts with it, and goes on with its refutation or continuation."""

    data: dict[str, Any]
    played: Line
    better: Line
    threat: Line | None

    @property
    def mover(self) -> chess.Color:
        return self.played.boards[0].turn

    @property
    def centipawns(self) -> int:
        score = self.data["eval"]
        white: int = score["cp"] if score["mate"] is None else score["mate"] * 5000
        return white if self.mover else -white

    def shortfall(self) -> int:
        return lead(self.better.end, self.mover) - lead(self.played.end, self.mover)


Check = Callable[[Marked, re.Match[str]], bool]
CLAUSES: list[tuple[str, re.Pattern[str], Check]] = []
"""Each with its kind, which is `tactical`, `board` or `other`."""


def clause(kind: str, pattern: str) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        CLAUSES.append((kind, re.compile(pattern), check))
        return check

    return register


def mates(line: Line, winner: chess.Color, moves: int) -> bool:
    """Whether a line that starts with the winner's move mates in time."""
    is_shown = line.end.is_checkmate() and line.end.turn != winner and len(line.sans) < 2 * moves
    return is_shown and (moves > 2 or can_mate(line.boards[0], line.moves[0], moves))


def wins(line: Line, winner: chess.Color, spoils: str | None) -> bool:
    """Whether a line wins just this, or with `None` promotes, and ends where that is safe."""
    start, end = line.boards[0], line.end
    gain = lead(end, winner) - lead(start, winner)
    if gain <= 0 or end.is_check() or end.turn != winner and best_exchange(end) > min(gain // 2, 2):
        return False
    if spoils is None:
        return MOTIFS["promotion"](line if start.turn == winner else line.after(1))
    is_misnamed = line.names_wrong_piece(not winner, spoils.split(" for ")[0])
    return read_spoils(spoils) == line.material_change(winner) and not is_misnamed


def tactic_holds(attack: Line, match: re.Match[str]) -> bool:
    if not match["tactic"]:
        return True
    moves = [*(match["lead_up"] or "").split(), match["blow"]]
    at = len(moves) - 1
    return attack.sans[: at + 1] == moves and predicate_holds(attack, at, match["tactic"])


def shows_threat(move: Marked) -> bool:
    threat = move.threat
    if not threat or threat.sans[:1] != move.played.sans[1:2]:
        return False
    if threat.end.is_checkmate() or move.played.end.is_checkmate():
        return threat.end.is_checkmate()
    return lead(threat.end, move.mover) < lead(threat.boards[0], move.mover)


@clause("other", rf"(?P<reply>{SAN}) was already threatened")
def was_threatened(move: Marked, match: re.Match[str]) -> bool:
    return shows_threat(move) and move.played.sans[1] == match["reply"]


@clause("tactical", rf"allows mate in (?P<n>\d+) with (?P<reply>{SAN}){BACK_RANK}{THREATENED}")
def allows_mate(move: Marked, match: re.Match[str]) -> bool:
    attack = move.played.after(1)
    return (
        attack.sans[0] == match["reply"]
        and mates(attack, not move.mover, int(match["n"]))
        and (not match["back_rank"] or MOTIFS["backRankMate"](attack))
        and (not match["threat"] or was_threatened(move, match))
    )


@clause("tactical", rf"misses mate in (?P<n>\d+) with (?P<best>{SAN}){BACK_RANK}")
def misses_mate(move: Marked, match: re.Match[str]) -> bool:
    return (
        move.better.sans[0] == match["best"]
        and mates(move.better, move.mover, int(match["n"]))
        and (not match["back_rank"] or MOTIFS["backRankMate"](move.better))
    )


@clause("tactical", "gives stalemate")
def gives_stalemate(move: Marked, _: re.Match[str]) -> bool:
    return move.played.boards[1].is_stalemate()


@clause("tactical", rf"(allows|misses) a draw by ({'|'.join(DRAWS)})(?: with ({SAN}))?")
def draws(move: Marked, match: re.Match[str]) -> bool:
    line = move.played.after(1) if match[1] == "allows" else move.better
    return line.sans[:1] == [match[3]][: bool(match[3])] and DRAWS[match[2]](line)


def takes_undefended(attack: Line, piece: str) -> bool:
    square = square_of(attack.boards[0], piece, not attack.boards[0].turn)
    return square == attack.moves[0].to_square and MOTIFS["hangingPiece"](attack)


@clause(
    "tactical",
    r"(?:takes a (?P<taken>\w+) but )?"
    r"(?:loses (?P<spoils>.+?)|lets (?P<side>White|Black) promote a pawn)"
    rf"(?:(?P<link> to| after) (?P<reply>{SAN})(?P<more>(?: {SAN})*){THREATENED}|{TACTIC})",
)
def loses(move: Marked, match: re.Match[str]) -> bool:
    attack, spoils, winner = move.played.after(1), match["spoils"], not move.mover
    if spoils and spoils.startswith("the undefended"):
        if not takes_undefended(attack, spoils.replace("undefended ", "")):
            return False
        spoils = f"a {spoils.split()[2]}"
    named = f"{match['reply']}{match['more']}".split() if match["reply"] else []
    taken, retaken = move.played.victim(0), attack.victim(0)
    is_victim_named = retaken is not None and read_spoils(spoils or "")[VALUES[retaken]] > 0
    return (
        wins(attack if match["taken"] else move.played, winner, spoils)
        and move.shortfall() > 0
        and attack.sans[: len(named)] == named
        and (match["link"] != " to" or is_victim_named)
        and (not match["taken"] or taken == chess.PIECE_NAMES.index(match["taken"]))
        and (not match["side"] or (match["side"] == "White") == winner)
        and (not match["threat"] or was_threatened(move, match))
        and tactic_holds(attack, match)
    )


@clause(
    "tactical",
    rf"misses (?P<best>{SAN}), which (?:(?P<first>(?!wins).+) and )?"
    rf"(?:wins (?P<back>back )?(?P<spoils>[^:]+?)|promotes a pawn)"
    rf"(?: after (?P<moves>{SANS})|{TACTIC})?",
)
def misses(move: Marked, match: re.Match[str]) -> bool:
    line, spoils = move.better, match["spoils"]
    if spoils and spoils.startswith("the undefended"):
        if not takes_undefended(line, spoils.replace("undefended ", "")):
            return False
        spoils = f"a {spoils.split()[2]}"
    named, before = (match["moves"] or match["best"]).split(), line.boards[0].copy()
    if match["back"]:
        taken_on = before.pop().to_square
        dearest = max(value for value, count in read_spoils(spoils).items() if count > 0)
        if taken_on != line.moves[0].to_square or dearest > max(value_on(before, taken_on), 1):
            return False
    return (
        line.sans[0] == match["best"]
        and line.sans[: len(named)] == named
        and wins(line, move.mover, spoils)
        and move.shortfall() > 0
        and (not match["first"] or predicate_holds(line, 0, match["first"]))
        and tactic_holds(line, match)
    )


@clause("other", rf"({SAN}) gives up only (.+)")
def gives_up_only(move: Marked, match: re.Match[str]) -> bool:
    return move.better.sans[0] == match[1] and wins(move.better, not move.mover, match[2])


@clause("other", rf"({SAN}) gives up less")
def gives_up_less(move: Marked, match: re.Match[str]) -> bool:
    return move.better.sans[0] == match[1] and move.shortfall() > 0


@clause("other", "the move played wins only (.+)")
def wins_less(move: Marked, match: re.Match[str]) -> bool:
    return read_spoils(match[1]) == move.played.material_change(move.mover)


@clause("tactical", rf"takes a (\w+) but allows ({SAN})")
def gives_back(move: Marked, match: re.Match[str]) -> bool:
    line, role = move.played, chess.PIECE_NAMES.index(match[1])
    kept = lead(line.end, move.mover) - lead(line.boards[0], move.mover)
    return line.victim(0) == role and line.sans[1] == match[2] and kept < VALUES[role]


@clause("other", rf"({SAN}) wins (.+) and keeps it")
def wins_more(move: Marked, match: re.Match[str]) -> bool:
    return move.better.sans[0] == match[1] and wins(move.better, move.mover, match[2])


@clause("tactical", "gives up ((?:a|two|the) .+)")
def trades_badly(move: Marked, match: re.Match[str]) -> bool:
    lost = read_spoils(match[1])
    is_lost_anyway = lost == move.better.material_change(not move.mover)
    return lost == move.played.material_change(not move.mover) and not is_lost_anyway


@clause("board", rf"allows ({SAN}), which threatens ({SAN})")
def allows_threat(move: Marked, match: re.Match[str]) -> bool:
    passed = move.played.boards[2].copy()
    passed.push(chess.Move.null())
    threat = passed.parse_san(match[2])
    gains = bool(threat.promotion) or best_exchange(passed, threat.to_square) > 0
    does_harm = gains or can_mate(passed, threat, 1)
    return move.played.sans[1] == match[1] and passed.san(threat) == match[2] and does_harm


@clause("board", rf"allows ({SAN}), which drives ({PIECE}) back to (..)")
def drives_back(move: Marked, match: re.Match[str]) -> bool:
    line, (reply, answer) = move.played, move.played.moves[1:3]
    return (
        line.sans[1] == match[1]
        and square_of(line.boards[2], match[2], move.mover) == answer.from_square
        and answer.from_square in line.boards[2].attacks(reply.to_square)
        and answer.to_square == chess.parse_square(match[3])
        and (answer.to_square // 8 - answer.from_square // 8) * (1 if move.mover else -1) < 0
    )


@clause("other", rf"({SAN}) was better")
def was_better(move: Marked, match: re.Match[str]) -> bool:
    return move.better.sans[0] == match[1] != move.played.sans[0]


@clause(
    "other",
    r"(the loss is positional: )?(?:it )?(trades into a pawn ending and )?"
    r"(leaves (?:White|Black|the game) .+|gives up part of the advantage)",
)
def stands(move: Marked, match: re.Match[str]) -> bool:
    if match[2] and not pawn_ending(move, match):
        return False
    words = match[3].replace("Black" if move.mover else "White", "OTHER")
    return move.centipawns in STANDINGS.get(words, ()) and not (match[1] and move.shortfall() > 0)


@clause("tactical", "leads to a tablebase loss|misses a tablebase win")
def by_tables(move: Marked, match: re.Match[str]) -> bool:
    return move.centipawns < (-10_000 if "loss" in match[0] else 10_000)


def is_new(move: Marked, holds: Callable[[chess.Board], object]) -> bool:
    before, played, better = move.played.boards[0], move.played.end, move.better.end
    return bool(holds(played)) and not holds(before) and not holds(better)


@clause("board", "trades into a pawn ending")
def pawn_ending(move: Marked, _: re.Match[str]) -> bool:
    return is_new(move, lambda board: board.occupied == board.pawns | board.kings)


@clause("board", "leaves only (White|Black) with the bishop pair")
def bishop_pair(move: Marked, match: re.Match[str]) -> bool:
    side = match[1] == "White"
    has_pair = side != move.mover and len(move.played.end.pieces(chess.BISHOP, side)) > 1
    return has_pair and is_new(move, lambda board: len(board.pieces(chess.BISHOP, not side)) < 2)


@clause("board", r"leaves the king on (..) with (no|one) pawn for shelter")
def bare_king(move: Marked, match: re.Match[str]) -> bool:
    pawns, end = int(match[2] == "one"), move.played.end
    is_there = end.king(move.mover) == chess.parse_square(match[1])
    is_bare = is_new(move, lambda board: shelter(board, move.mover) <= pawns)
    return is_there and is_bare and shelter(end, move.mover) == pawns


@clause("board", r"gives (White|Black) a passed pawn on (..)")
def passed_pawn(move: Marked, match: re.Match[str]) -> bool:
    side, pawn = match[1] == "White", chess.parse_square(match[2])
    file = chess.BB_FILES[chess.square_file(pawn)]
    is_there = side != move.mover and pawn in passed_pawns(move.played.end, side)
    return is_there and is_new(move, lambda board: passed_pawns(board, side) & file)


@clause("board", r"leaves the king on (..), unable to castle")
def cannot_castle(move: Marked, match: re.Match[str]) -> bool:
    end, side = move.played.end, move.mover
    had_right = move.played.boards[0].has_castling_rights(side)
    is_there = end.king(side) == chess.parse_square(match[1])
    return is_there and had_right and not end.has_castling_rights(side)


@clause("board", rf"leaves ({PIECE}) shut in")
def shut_in(move: Marked, match: re.Match[str]) -> bool:
    end, side = move.played.end, move.mover
    square, own_pawns = square_of(end, match[1], side), end.pieces(chess.PAWN, side)
    return square is not None and all(
        end.attackers(not side, to) & end.pawns for to in end.attacks(square) - own_pawns
    )


@clause("other", rf"offers ({PIECE}): after ({SAN}), (White|Black) (.+)")
def sacrifices(move: Marked, match: re.Match[str]) -> bool:
    line, side, outcome = move.played, move.mover, match[4]
    is_taken = square_of(line.boards[1], match[1], side) == line.moves[1].to_square
    if not is_taken or line.sans[1] != match[2] or (match[3] == "White") != side:
        return False
    if outcome.startswith("mates in "):
        return mates(line.after(2), side, int(outcome.split()[-1]))
    if outcome.startswith("ends up winning "):
        return wins(line, side, outcome.removeprefix("ends up winning "))
    return {
        "promotes a pawn": wins(line, side, None),
        "forces a draw": any(is_drawn(line) for is_drawn in DRAWS.values()),
        "has full compensation": move.centipawns > -100,
    }[outcome]


@clause("other", r"the only move that (keeps a clear|holds the) \w+|far better than any other move")
def only_move(move: Marked, match: re.Match[str]) -> bool:
    least = 100 if match[1] == "keeps a clear" else -100
    return move.data["best"] == move.data["san"] and move.centipawns >= least


def claims(move: Marked) -> Iterator[tuple[str, str, bool]]:
    """Each claim's kind, its words, and whether it is true."""
    for words in move.data["reason"].split("; "):
        read = ((kind, pattern.fullmatch(words), check) for kind, pattern, check in CLAUSES)
        found = next(((kind, check(move, match)) for kind, match, check in read if match), None)
        kind, is_true = found or ("unreadable", False)
        yield kind, words, is_true
    for field, line in ("motifs", move.played.after(1)), ("missed_motifs", move.better):
        for motif in move.data[field]:
            is_threat = motif == "ignoredThreat"
            yield "motif", motif, shows_threat(move) if is_threat else MOTIFS[motif](line)


def marked_moves(game: dict[str, Any]) -> Iterator[Marked]:
    board = chess.Board(game["start"]["fen"], chess960="960" in game["tags"].get("Variant", ""))
    for data in game["moves"]:
        if data["mark"]:
            played = Line.replay(board, [data, *data["refutation"], *data["continuation"]])
            passed = board.copy()
            passed.push(chess.Move.null())
            threat = Line.replay(passed, data["threat"]) if data["threat"] else None
            yield Marked(data, played, Line.replay(board, data["better"]), threat)
        board.push_san(data["san"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analysis", type=argparse.FileType(), help="JSON lines; - for stdin")
    games = [game for game in map(json.loads, parser.parse_args().analysis) if "white" in game]
    marks, blunders, verdicts = Counter[str](), Counter[str](), Counter[bool]()
    for game in games:
        for move in marked_moves(game):
            checked = list(claims(move))
            for _, words, is_true in checked:
                verdicts[is_true] += 1
                if not is_true:
                    print(f"false: {move.played.boards[0].fen()} {move.data['san']}: {words}")
            kinds = {kind for kind, _, _ in checked}
            marks[move.data["mark"]] += 1
            if move.data["mark"] == "??":
                blunders[next((it for it in ("tactical", "board") if it in kinds), "other")] += 1
    moves = sum(len(game["moves"]) for game in games)
    print(f"{len(games)} games, {moves} half-moves, marks {dict(marks.most_common())}")
    print(f"{verdicts.total()} claims, {verdicts[False]} false")
    print(
        f"of {blunders.total()} blunders, {blunders['tactical']} name a mate, a draw or material "
        f"and {blunders['board']} a change on the board"
    )
    print(f"{(marks['!'] + marks['!!']) / max(moves, 1):.2%} of the moves are praised")
    sys.exit(verdicts[False] > 0)


if __name__ == "__main__":
    main()
