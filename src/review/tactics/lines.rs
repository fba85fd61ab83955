//! Tactics along a rank, file or diagonal: pins, skewers and discovered attacks.

use super::{Attack, Profit, Tactic, attackers, is_en_prise, is_worth_taking};
use crate::chess::{Board, Color, Role, Square, SquareSet, attacks};
use crate::review::Motif;
use crate::review::course::{Step, is_captured};
use crate::review::material::{named, value_on};

/// A bishop, rook or queen that attacks one enemy piece, with another behind it.
struct XRay {
    slider: Square,
    front: Square,
    back: Square,
}

impl XRay {
    fn all(board: &Board, attacker: Color) -> impl Iterator<Item = Self> {
        let sliders = (board.diagonal_sliders() | board.straight_sliders()) & board.side(attacker);
        let enemies = board.side(!attacker);
        board.pieces_on(sliders).flat_map(move |(slider, piece)| {
            let seen = board.attacks_from(slider);
            (seen & enemies).filter_map(move |front| {
                let beyond = attacks::of(piece, slider, board.occupied() ^ SquareSet::of(front));
                Some(Self { slider, front, back: (beyond & !seen & enemies).first()? })
            })
        })
    }

    fn is_absolute(&self, board: &Board) -> bool {
        board.role(Role::King).contains(self.back)
    }

    fn is_pin(&self, board: &Board) -> bool {
        value_on(board, self.back) > value_on(board, self.front)
            && value_on(board, self.back) > value_on(board, self.slider)
    }

    fn line(&self) -> SquareSet {
        attacks::ray(self.back, self.slider)
    }
}

impl Attack<'_> {
    fn pins(&self, at: usize) -> impl Iterator<Item = XRay> {
        let board = self.steps[at].after.board();
        XRay::all(board, self.attacker()).filter(|ray| ray.is_pin(board))
    }

    /// A pinned piece is attacked and cannot flee.
    pub(super) fn pinned_victim(&self, at: usize) -> Option<Tactic> {
        let Step { played, after, .. } = &self.steps[at];
        let board = after.board();
        let found = self.pins(at).filter_map(|pin| {
            let is_lost = if is_en_prise(board, pin.front) {
                self.falls(at, pin.front, 2)
            } else {
                pin.is_absolute(board) && self.falls(at, pin.front, 3)
            };
            let (front, back) = (named(board, pin.front), named(board, pin.back));
            let (words, profit) = if played.to == pin.slider {
                (format!("pins {front} to {back}"), Profit::of(board, pin.front))
            } else if attackers(board, pin.front).contains(played.to) {
                let words = format!("attacks {front}, which is pinned to {back}");
                (words, Profit::of(board, pin.front))
            } else if pin.is_absolute(board) && is_en_prise(board, pin.front) {
                (format!("leaves {front} pinned to {back}"), Profit::Nothing)
            } else {
                return None;
            };
            let is_piece = !board.role(Role::Pawn).contains(pin.front);
            (is_piece && is_lost).then_some(Tactic { motif: Motif::Pin, at, words, profit })
        });
        found.max_by_key(|tactic| tactic.profit != Profit::Nothing)
    }

    /// A piece could take one of the attacker's, were it not pinned to its king.
    pub(super) fn pinned_defender(&self, at: usize) -> Option<Tactic> {
        let Step { played, after, .. } = &self.steps[at];
        let board = after.board();
        let found = self.pins(at).filter(|pin| pin.is_absolute(board)).filter_map(|pin| {
            let in_reach = board.attacks_from(pin.front) & board.side(self.attacker());
            let spared: SquareSet = (in_reach & !pin.line())
                .filter(|&square| is_worth_taking(board, pin.front, square))
                .collect();
            let words = format!("works because {} is pinned to the king", named(board, pin.front));
            let is_safe =
                spared.contains(played.to) && !is_captured(played.to, &self.steps[at + 1..]);
            let profit = if is_safe { Profit::Tempo } else { Profit::Nothing };
            (!spared.is_empty()).then_some(Tactic { motif: Motif::Pin, at, words, profit })
        });
        found.max_by_key(|tactic| tactic.profit == Profit::Tempo)
    }

    pub(super) fn skewer(&self, at: usize) -> Option<Tactic> {
        let (Step { played, after, .. }, (answer, next)) = (&self.steps[at], self.sequel(at)?);
        let board = after.board();
        let ray = XRay::all(board, self.attacker()).find(|ray| {
            (ray.slider, ray.front, ray.back)
                == (next.played.from, answer.played.from, next.played.to)
        })?;
        let is_skewer = next.victim().is_some()
            && answer.played.to != ray.back
            && value_on(board, ray.front) > value_on(board, ray.back)
            && next.before.exchange(next.mv).is_ok_and(|gain| gain > 0);
        let words = format!("skewers {} and {}", named(board, ray.front), named(board, ray.back));
        let profit =
            if played.to == ray.slider { Profit::of(board, ray.back) } else { Profit::Nothing };
        is_skewer.then_some(Tactic { motif: Motif::Skewer, at, words, profit })
    }

    pub(super) fn discovered_attack(&self, at: usize) -> Option<Tactic> {
        let Step { played, after, .. } = &self.steps[at];
        let board = after.board();
        let is_uncovered = |from: Square, to: Square| {
            from != played.to
                && played.rook.is_none()
                && attacks::between(from, to).contains(played.from)
                && board.attacks_from(from).contains(to)
        };
        let king = after.king(after.turn());
        let (words, profit) = match after.checkers().find(|&checker| is_uncovered(checker, king)) {
            Some(checker) => {
                (format!("uncovers check from {}", named(board, checker)), Profit::Tempo)
            }
            None => {
                let (answer, next) = self.sequel(at)?;
                let (from, to) = (next.played.from, next.victim()?.1);
                if answer.played.to == to || !is_uncovered(from, to) {
                    return None;
                }
                let (piece, target) = (named(board, from), named(board, to));
                (format!("uncovers an attack by {piece} on {target}"), Profit::of(board, to))
            }
        };
        Some(Tactic { motif: Motif::DiscoveredAttack, at, words, profit })
    }
}
