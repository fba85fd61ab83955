//! Draws that have to be claimed: fifty moves, and a third repetition.
//!
//! The search scores them as draws, since the side that stands worse can have one. But people and
//! many GUIs play on, so among the moves that score a draw, the one to play is the one that is
//! best should nobody claim it.

use super::Line;
use super::root::RootMove;
use super::searcher::{Searcher, Stopped};
use crate::chess::{Move, Position, Setup};
use crate::score::Score;

/// From this fifty-move counter on, the draw is near enough to hide the loss of a piece.
const LATE_CLOCK: u32 = 80;

impl Searcher<'_> {
    /// Whether the leading move scores a draw that may have to be claimed.
    fn rests_on_a_claim(&self) -> bool {
        let (history, leader) = (&self.job.request.history, &self.root.moves[0]);
        let repeats = || {
            let mut after = history.clone();
            after.make(leader.mv);
            after.occurrences() >= 3
        };
        leader.line.score == Score::DRAW
            && (history.position().halfmove_clock() >= LATE_CLOCK || repeats())
    }

    /// Whether an unfinished depth has only swapped `chosen` for another such draw, without
    /// having had time to compare the two.
    pub fn is_unvetted_claim(&self, chosen: Move) -> bool {
        let still_draws = |root: &RootMove| root.mv == chosen && root.line.score >= Score::DRAW;
        self.rests_on_a_claim() && self.root.moves[1..].iter().any(still_draws)
    }

    /// After a depth whose best move only draws by such a rule, puts the best such move first.
    pub fn prepare_to_play_on(&mut self) -> Result<(), Stopped> {
        if !self.rests_on_a_claim() {
            return Ok(());
        }
        let position = self.job.request.history.position();
        let RootMove { mv: first, tier, .. } = self.root.moves[0];
        let peers = self.root.moves[1..].iter().filter(|root| root.tier == tier);
        let mut drawing = vec![first];
        for mv in peers.map(|root| root.mv).collect::<Vec<Move>>() {
            let line = self.search_among(position, &[mv], Score::DRAW - 1, Score::DRAW)?;
            drawing.extend((line.score >= Score::DRAW).then_some(mv));
        }
        let afresh = Position::new(Setup { halfmove_clock: 0, ..position.setup() });
        if let (Ok(afresh), [_, _, ..]) = (afresh, &drawing[..]) {
            let past = std::mem::take(&mut self.trail);
            let best = self.search_among(&afresh, &drawing, -Score::INFINITE, Score::INFINITE)?;
            self.trail = past;
            if best.moves[0] != first {
                // The rest of its line would run past the draw.
                self.root.promote(Line { moves: vec![best.moves[0]], score: Score::DRAW, ..best });
            }
        }
        Ok(())
    }
}
