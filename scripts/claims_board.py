"""Material, tactics and draws on python-chess's board, for claims.py."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import chess

VALUES = dict(zip(chess.PIECE_TYPES, [1, 3, 3, 5, 9, 100], strict=True))
NUMBERS = {"the": 1, "a": 1} | {
    word: count for count, word in enumerate("two three four five six seven eight".split(), 2)
}
PIECE = r"the (?:king|\w+ on [a-h][1-8])"


@dataclass
class Line:
    """`boards` has the position before each move, and the last one."""

    boards: list[chess.Board]
    moves: list[chess.Move]
    sans: list[str]

    @classmethod
    def replay(cls, start: chess.Board, steps: list[dict[str, Any]]) -> Self:
        """Raises if a move is illegal, or its check sign or its position is wrong."""
        line = cls([start.copy()], [], [])
        for step in steps:
            board = line.end.copy()
            move = board.parse_san(step["san"])
            if (board.san_and_push(move), board.board_fen(), board.is_check()) != (
                step["san"],
                step["fen"].split()[0],
                bool(step["check"]),
            ):
                raise ValueError(f"{step} does not follow from {line.end.fen()}")
            line = cls([*line.boards, board], [*line.moves, move], [*line.sans, step["san"]])
        return line

    @property
    def end(self) -> chess.Board:
        return self.boards[-1]

    def after(self, plies: int) -> Self:
        return type(self)(self.boards[plies:], self.moves[plies:], self.sans[plies:])

    def victim(self, at: int) -> chess.PieceType | None:
        if at >= len(self.moves) or not self.boards[at].is_capture(self.moves[at]):
            return None
        return self.boards[at].piece_type_at(self.moves[at].to_square) or chess.PAWN

    def names_wrong_piece(self, side: chess.Color, spoils: str) -> bool:
        """Whether the words name a knight or a bishop of which a side has lost none."""
        first, last = self.boards[0], self.end
        roles = [it for it in (chess.KNIGHT, chess.BISHOP) if chess.piece_name(it) in spoils]
        return any(len(last.pieces(it, side)) >= len(first.pieces(it, side)) for it in roles)

    def material_change(self, winner: chess.Color) -> Counter[int]:
        """How many more pieces of each value the winner is ahead by than at the start."""
        change = Counter[int]()
        for board, sign in (self.end, 1), (self.boards[0], -1):
            for piece in board.piece_map().values():
                change[VALUES[piece.piece_type]] += sign if piece.color == winner else -sign
        return change


def read_spoils(words: str) -> Counter[int]:
    """Such as `a knight for two pawns`, in the form of `Line.material_change`."""
    change = Counter[int]({5: 1, 3: -1} if "the exchange" in words else {})
    for part, sign in zip(words.split(" for "), (1, -1), strict=False):
        for number, role in re.findall(r"(\w+) (pawn|knight|bishop|piece|rook|queen)", part):
            role = role.replace("piece", "knight")
            change[VALUES[chess.PIECE_NAMES.index(role)]] += sign * NUMBERS[number]
    return change


def value_on(board: chess.Board, square: chess.Square) -> int:
    return VALUES.get(board.piece_type_at(square) or 0, 0)


def lead(board: chess.Board, side: chess.Color) -> int:
    pieces = board.piece_map().values()
    return sum(VALUES[it.piece_type] * (1 if it.color == side else -1) for it in pieces)


def best_exchange(board: chess.Board, square: chess.Square | None = None) -> int:
    """The most that the side to move wins by captures on one square, cheapest piece first."""
    captures = list(board.generate_legal_captures())
    if square is None:
        return max((best_exchange(board, move.to_square) for move in captures), default=0)
    captures = [move for move in captures if move.to_square == square]
    if not captures:
        return 0
    after = board.copy(stack=False)
    after.push(min(captures, key=lambda move: value_on(board, move.from_square)))
    gain = lead(after, board.turn) - lead(board, board.turn)
    return max(0, gain - best_exchange(after, square))


def can_mate(board: chess.Board, first: chess.Move, moves: int) -> bool:
    """Whether a move mates in so many moves against every defence."""
    after = board.copy(stack=False)
    after.push(first)
    if moves == 1 or not any(after.legal_moves):
        return after.is_checkmate()
    for defence in list(after.legal_moves):
        after.push(defence)
        if not any(can_mate(after, move, moves - 1) for move in after.legal_moves):
            return False
        after.pop()
    return True


def shelter(board: chess.Board, side: chess.Color) -> int:
    king, forwards = board.pieces(chess.KING, side).pop(), 1 if side else -1
    return sum(
        abs(pawn % 8 - king % 8) <= 1 and 0 <= (pawn // 8 - king // 8) * forwards <= 2
        for pawn in board.pieces(chess.PAWN, side)
    )


def passed_pawns(board: chess.Board, side: chess.Color) -> chess.SquareSet:
    enemies, forwards = board.pieces(chess.PAWN, not side), 1 if side else -1
    return chess.SquareSet(
        pawn
        for pawn in board.pieces(chess.PAWN, side)
        if not any(
            abs(it % 8 - pawn % 8) < 2 and (it // 8 - pawn // 8) * forwards > 0 for it in enemies
        )
    )


def square_of(board: chess.Board, words: str, side: chess.Color) -> chess.Square | None:
    """The square of `the rook on a8` or `the king`, if that side has it."""
    if words == "the king":
        return board.king(side)
    _, role, _, name = words.split()
    square = chess.parse_square(name)
    return square if square in board.pieces(chess.PIECE_NAMES.index(role), side) else None


def without(board: chess.Board, square: chess.Square) -> chess.Board:
    emptied = board.copy(stack=False)
    emptied.remove_piece_at(square)
    return emptied


# A tactic is a test of the move `at` of a line, and of the squares that its words name.


def forks(line: Line, at: int, *targets: chess.Square) -> bool:
    board, forker = line.boards[at + 1], line.moves[at].to_square
    return len(set(targets)) > 1 and all(
        target in board.attacks(forker)
        and (value_on(board, target) > value_on(board, forker) or not is_defended(board, target))
        for target in targets
    )


def is_defended(board: chess.Board, square: chess.Square) -> bool:
    return board.is_attacked_by(bool(board.color_at(square)), square)


def x_rays(board: chess.Board, front: chess.Square, back: chess.Square) -> chess.SquareSet:
    """The pieces of the side that has just moved which attack `back` through `front`."""
    side = not board.turn
    return without(board, front).attackers(side, back) - board.attackers(side, back)


def is_pinned(line: Line, at: int, front: chess.Square, back: chess.Square) -> bool:
    board = line.boards[at + 1]
    return bool(x_rays(board, front, back)) and value_on(board, back) > value_on(board, front)


def pins(line: Line, at: int, front: chess.Square, back: chess.Square) -> bool:
    is_pinner = line.moves[at].to_square in x_rays(line.boards[at + 1], front, back)
    return is_pinner and is_pinned(line, at, front, back)


def attacks_pinned(line: Line, at: int, front: chess.Square, back: chess.Square) -> bool:
    is_attacked = front in line.boards[at + 1].attacks(line.moves[at].to_square)
    return is_attacked and is_pinned(line, at, front, back)


def relies_on_pin(line: Line, at: int, front: chess.Square, back: chess.Square) -> bool:
    is_in_reach = line.moves[at].to_square in line.boards[at + 1].attacks(front)
    return is_in_reach and is_pinned(line, at, front, back)


def takes_next(line: Line, at: int, square: chess.Square) -> bool:
    return bool(line.victim(at + 2)) and line.moves[at + 2].to_square == square


def skewers(line: Line, at: int, front: chess.Square, back: chess.Square) -> bool:
    board = line.boards[at + 1]
    return (
        takes_next(line, at, back)
        and line.moves[at + 2].from_square in x_rays(board, front, back)
        and value_on(board, front) > value_on(board, back)
    )


def uncovers(line: Line, at: int, piece: chess.Square, target: chess.Square | None = None) -> bool:
    """With no target, it is the king."""
    before, after = line.boards[at], line.boards[at + 1]
    target = after.pieces(chess.KING, after.turn).pop() if target is None else target
    has_stayed = before.color_at(piece) == before.turn
    return has_stayed and target in after.attacks(piece) - before.attacks(piece)


def traps(line: Line, at: int, square: chess.Square) -> bool:
    board = line.boards[at + 1]
    if board.is_check() or not board.is_attacked_by(not board.turn, square):
        return False
    for move in board.generate_legal_moves(chess.BB_SQUARES[square]):
        after = board.copy(stack=False)
        after.push(move)
        if best_exchange(after, move.to_square) <= value_on(board, move.to_square):
            return False
    return value_on(board, square) > 1


def loses_guard(line: Line, at: int, guard: chess.Square, ward: chess.Square) -> bool:
    was_guarded = ward in line.boards[at].attacks(guard)
    return was_guarded and takes_next(line, at, ward) and not is_defended(line.boards[at + 2], ward)


def takes_defender(line: Line, at: int, ward: chess.Square) -> bool:
    return bool(line.victim(at)) and loses_guard(line, at, line.moves[at].to_square, ward)


def deflects(line: Line, at: int, guard: chess.Square, ward: chess.Square) -> bool:
    return loses_guard(line, at, guard, ward) and line.moves[at + 1].from_square == guard


PREDICATES: dict[str, Callable[..., bool]] = {
    r"forks (P, )*P and P": forks,
    "pins P to P": pins,
    "attacks P, which is pinned to P": attacks_pinned,
    "works because P is pinned to P": relies_on_pin,
    "skewers P and P": skewers,
    "uncovers check from P|uncovers an attack by P on P": uncovers,
    "traps P|leaves P trapped": traps,
    "removes the defender of P": takes_defender,
    "deflects P from the defence of P": deflects,
}


def predicate_holds(line: Line, at: int, words: str) -> bool:
    form, board = re.sub(PIECE, "P", words), line.boards[at + 1]
    test = next((test for pattern, test in PREDICATES.items() if re.fullmatch(pattern, form)), None)
    squares = [
        square_of(board, piece, board.turn != (test is uncovers and nth == 0))
        for nth, piece in enumerate(re.findall(PIECE, words))
    ]
    return test is not None and None not in squares and test(line, at, *squares)


def shows(test: Callable[..., bool], count: int, own: bool = False) -> Callable[[Line], bool]:
    """Whether a tactic fits some move of a line and `count` enemy pieces, after an own if `own`."""

    def cases(line: Line) -> Iterator[tuple[int, ...]]:
        for at in range(0, len(line.moves), 2):
            board = line.boards[at + 1]
            sides = [not board.turn] * own + [board.turn] * count
            yield from product([at], *(chess.SquareSet(board.occupied_co[it]) for it in sides))

    return lambda line: any(test(line, *case) for case in cases(line))


def takes_hanging_piece(line: Line) -> bool:
    return (line.victim(0) or 0) > chess.PAWN and not is_defended(
        line.boards[0], line.moves[0].to_square
    )


def is_back_rank_mate(line: Line) -> bool:
    end = line.end
    rank = chess.SquareSet(chess.BB_RANK_1 if end.turn else chess.BB_RANK_8)
    king = end.pieces(chess.KING, end.turn).pop()
    is_shut_in = all(end.color_at(exit) == end.turn for exit in end.attacks(king) - rank)
    return end.is_checkmate() and king in rank and bool(end.checkers() & rank) and is_shut_in


def is_perpetual_check(line: Line) -> bool:
    keys = [board.epd() for board in line.boards]
    cycle = line.boards[keys.index(keys[-1]) :]
    return len(cycle) > 1 and any(
        all(board.is_check() for board in cycle[first::2]) for first in (0, 1)
    )


DRAWS: dict[str, Callable[[Line], bool]] = {
    "perpetual check": is_perpetual_check,
    "repetition": lambda line: line.end.is_repetition(3),
    "stalemate": lambda line: line.end.is_stalemate(),
    "insufficient material": lambda line: line.end.is_insufficient_material(),
    "the fifty-move rule": lambda line: line.end.halfmove_clock >= 100,
}

MOTIFS: dict[str, Callable[[Line], bool]] = {
    "fork": shows(forks, 2),
    "pin": shows(is_pinned, 2),
    "skewer": shows(skewers, 2),
    "discoveredAttack": shows(uncovers, 1, own=True),
    "hangingPiece": takes_hanging_piece,
    "trappedPiece": shows(traps, 1),
    "backRankMate": is_back_rank_mate,
    "capturingDefender": shows(takes_defender, 1),
    "deflection": shows(deflects, 2),
    "promotion": lambda line: any(move.promotion for move in line.moves[::2]),
    "repetition": lambda line: line.end.is_repetition(2),
    "stalemate": DRAWS["stalemate"],
}
