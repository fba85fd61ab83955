//! The words for a move whose lines show no mate, draw or win of material that accounts for its
//! score.

use super::Evidence;
use super::comparison::Comparison;
use crate::chess::Played;
use crate::review::course::{Course, Step};
use crate::review::material::{best_exchange, value};

/// From this fall in the score, something more than position is likely to be at stake.
const LARGEST_POSITIONAL_FALL: i32 = 350;

/// The most that giving up the bishop pair accounts for.
const LARGEST_SLIGHT_FALL: i32 = 100;

impl Comparison<'_> {
    pub fn plain_words(&self) -> String {
        let Evidence { played, best, .. } = self.evidence;
        let is_by_tables = |course: &Course| course.score.mate_in().is_none();
        let on_the_board = || {
            let slight = || self.ends().bishop_pair().filter(|_| self.fall() < LARGEST_SLIGHT_FALL);
            self.ends()
                .drawback()
                .or(self.lost_tempo())
                .or_else(slight)
                .filter(|_| self.shortfall().abs() < 2)
        };
        let words = if played.score.is_loss() && is_by_tables(played) {
            "leads to a tablebase loss".into()
        } else if best.score.is_win() && is_by_tables(best) {
            "misses a tablebase win".into()
        } else if let Some(fault) = self.bad_trade().or(self.new_threat()).or_else(on_the_board) {
            format!("{fault}; it {}", self.standing())
        } else if self.is_positional() {
            format!("the loss is positional: it {}", self.standing())
        } else {
            self.standing()
        };
        format!("{words}; {} was better", self.better())
    }

    fn is_positional(&self) -> bool {
        let played = &self.evidence.played;
        self.shortfall() <= 0
            && played.gain(played.mover(), 0, self.played_end) >= 0
            && self.fall() < LARGEST_POSITIONAL_FALL
    }

    /// Such as a knight given for three pawns, where the better line gives up nothing of the kind.
    fn bad_trade(&self) -> Option<String> {
        let Evidence { played, best, .. } = self.evidence;
        let trade = played.trade(!played.mover(), 0, self.played_end);
        let is_bad = trade.is_favourable() && played.is_settled(self.played_end);
        (is_bad && !best.trade(!best.mover(), 0, self.best_end).is_favourable())
            .then(|| format!("gives up {}", trade.words()))
    }

    /// A piece that the reply drives back, and that the better line leaves in peace.
    fn lost_tempo(&self) -> Option<String> {
        let Evidence { played, best, .. } = self.evidence;
        let (reply, answer) = retreat(&played.steps[..self.played_end])?;
        let Played { piece, from, to, .. } = answer.played;
        let stays_back = played.position(self.played_end).board()[to] == Some(piece);
        (stays_back && retreat(&best.steps).is_none()).then(|| {
            format!(
                "allows {}, which drives the {} on {from} back to {to}",
                reply.san(),
                piece.role()
            )
        })
    }

    /// The threat that the reply makes, where the score falls too far for a quiet reason.
    fn new_threat(&self) -> Option<String> {
        let [step, reply, answer, ..] = &self.evidence.played.steps[..] else { return None };
        if self.fall() < LARGEST_POSITIONAL_FALL
            || reply.after.in_check()
            || reply.recaptures(step)
            || answer.played.to == reply.played.to
        {
            return None;
        }
        let mut passed = reply.after;
        passed.pass();
        let mate = passed.legal_moves().into_iter().find(|&mv| passed.after(mv).is_checkmate());
        let capture =
            best_exchange(&passed).filter(|&(mv, gain)| gain >= 3 && mv.from() == reply.played.to);
        let threat = mate.or(capture.map(|(mv, _)| mv))?;
        Some(format!("allows {}, which threatens {}", reply.san(), passed.san(threat)))
    }
}

/// A line's reply and the answer to it, if the one attacks a dearer piece and the other retreats it.
fn retreat(steps: &[Step]) -> Option<(&Step, &Step)> {
    let [_, reply, answer, ..] = steps else { return None };
    let Played { piece, from, to, .. } = answer.played;
    let is_driven = reply.after.board().attacks_from(reply.played.to).contains(from)
        && value(reply.played.piece.role()) < value(piece.role())
        && !reply.after.in_check();
    let goes_back = to.seen_by(piece.color()).rank() < from.seen_by(piece.color()).rank();
    (is_driven && goes_back && !reply.is_noisy() && !answer.is_noisy()).then_some((reply, answer))
}
