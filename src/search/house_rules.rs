//! House rules: kinds of move that neither side may make, anywhere in a search.

use super::searcher::Searcher;
use crate::chess::{Color, Move, MoveKind, Position, Role};
use crate::eval::{self, Ruling};
use crate::score::Score;

/// The search's units in ten centipawns of the classical evaluation.
const UNITS_PER_TEN: i32 = 25;
/// What the lead of a side that cannot force mate is divided by.
const TOOTHLESS: i32 = 16;

/// Moves that are taken out of the game. A side left with none is mated if it is in check, and
/// otherwise stalemated. Tablebases and the mate prover know only the usual rules, so a search
/// with house rules does without them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize, serde::Serialize),
    serde(default, rename_all = "camelCase")
)]
pub struct HouseRules {
    /// No capture en passant.
    pub no_en_passant: bool,
    /// No promotion: a pawn may not step onto the last rank.
    pub no_promotion: bool,
}

impl HouseRules {
    /// Whether they take nothing away.
    #[inline(always)]
    pub fn are_usual(self) -> bool {
        self == Self::default()
    }

    /// Whether a legal move may be made.
    pub fn allow(self, mv: Move) -> bool {
        match mv.kind() {
            MoveKind::EnPassant => !self.no_en_passant,
            MoveKind::Promotion(_) => !self.no_promotion,
            _ => true,
        }
    }

    /// The legal moves that may be made.
    pub fn moves(self, position: &Position) -> Vec<Move> {
        position.legal_moves().into_iter().filter(|&mv| self.allow(mv)).collect()
    }
}

impl Searcher<'_> {
    /// The raw evaluation under the rules in force.
    #[inline(always)]
    pub fn raw_eval_by_rules(&mut self, position: &Position) -> i32 {
        if self.rules.no_promotion { without_queening(position) } else { self.raw_eval(position) }
    }
}

/// The network cannot be told that a pawn will never queen. The classical evaluation can: it has
/// that hope in a term of its own.
#[cold]
fn without_queening(position: &Position) -> i32 {
    if let Some(Ruling::Score(score)) = eval::ruling(position) {
        return Score::estimate(score).0;
    }
    let terms = eval::TERMS.into_iter().zip(eval::explain(position));
    let lead: i32 = terms.filter(|&(name, _)| name != "advanced pawns").map(|(_, it)| it).sum();
    let leader = if lead > 0 { Color::White } else { Color::Black };
    let count = |role| position.board().of(leader, role).len();
    let can_mate =
        count(Role::Queen) + count(Role::Rook) > 0 || count(Role::Bishop) + count(Role::Knight) > 1;
    let units = lead * UNITS_PER_TEN / 10 / if can_mate { 1 } else { TOOTHLESS };
    Score::estimate(units * position.turn().sign()).0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Limits, Line, Request};

    const NO_PROMOTION: HouseRules = HouseRules { no_en_passant: false, no_promotion: true };
    const NO_EN_PASSANT: HouseRules = HouseRules { no_en_passant: true, no_promotion: false };

    fn best(engine: &mut Engine, fen: &str, rules: HouseRules) -> Line {
        let request = Request::new(fen.parse::<Position>().unwrap(), Limits::depth(8));
        engine.search(Request { rules, ..request }).wait().lines.swap_remove(0)
    }

    #[test]
    fn a_pawn_that_cannot_queen_wins_nothing_even_after_a_search_in_which_it_could() {
        let mut engine = Engine::new().unwrap();
        for fen in ["7k/8/8/P7/8/8/8/K7 w - -", "k7/8/8/8/8/pp6/8/6K1 b - -"] {
            assert!(best(&mut engine, fen, HouseRules::default()).score.centipawns() > 200);
            let line = best(&mut engine, fen, NO_PROMOTION);
            assert!(line.score.centipawns().abs() < 30, "{fen}: {}", line.score);
            assert!(line.moves.iter().all(|mv| mv.promotion().is_none()));
        }
    }

    #[test]
    fn a_check_that_only_en_passant_answers_is_mate_without_it() {
        let (mut engine, fen) = (Engine::new().unwrap(), "8/8/6pp/6pk/5p2/7K/6P1/8 w - -");
        assert_ne!(best(&mut engine, fen, HouseRules::default()).score.mate_in(), Some(1));
        let line = best(&mut engine, fen, NO_EN_PASSANT);
        assert_eq!((line.moves[0].to_string().as_str(), line.score.mate_in()), ("g2g4", Some(1)));
    }
}
