//! Holding the two lines and their scores against each other.

use super::Evidence;
use super::board::Ends;
use crate::review::material::lead;
use crate::review::point::Point;

/// The least and the most centipawns that the loss of a pawn's worth of material accounts for.
const PAWN_WORTH: (i32, i32) = (25, 300);

/// Material that is won after more half-moves than this rests on moves that were not forced, so it
/// is believed only if the score falls twice as far.
const PROMPT: usize = 4;

/// The two lines, each cut where it is shown to end.
pub struct Comparison<'a> {
    pub evidence: &'a Evidence,
    pub played_end: usize,
    pub best_end: usize,
}

impl Comparison<'_> {
    /// How much less material the mover has after the refutation than after the better line.
    pub fn shortfall(&self) -> i32 {
        let Evidence { played, best, .. } = self.evidence;
        best.gain(best.mover(), 0, self.best_end) - played.gain(best.mover(), 0, self.played_end)
    }

    /// How many centipawns worse the move scores than the better one.
    pub fn fall(&self) -> i32 {
        self.evidence.best.score.centipawns() - self.evidence.played.score.centipawns()
    }

    /// Whether the other line and the scores agree that this is what the move costs.
    pub fn bears_out(&self, point: &Point) -> bool {
        let Some(gain) = point.gain() else { return true };
        let (course, winner) = (point.course, point.winner);
        let score = if winner == course.mover() { course.score } else { -course.score };
        // Where the side that is ahead in material stands no better, the material was well given.
        let least_score = match lead(course.position(point.end).board(), winner) {
            ..=0 => i32::MIN,
            _ if gain >= 3 && self.fall() >= 2 * PAWN_WORTH.0 * gain => -40,
            1 if point.gaining_move() < PROMPT => -50,
            1 => 0,
            pawns => PAWN_WORTH.0 * pawns.min(4),
        };
        let is_sacrifice = score.centipawns() < least_score;
        // A pawn or two at the far end of a line may be won or lost for any reason.
        let is_stray = gain < 3 && point.trade().dearest() == 1 && point.end > 2 * PROMPT + 1;
        let per_pawn = PAWN_WORTH.0 * if point.gaining_move() > PROMPT { 2 } else { 1 };
        let cost = self.shortfall().min(gain).min(6);
        cost > 0 && self.fall() >= per_pawn * cost && !is_sacrifice && !is_stray
    }

    /// Whether the score falls by far more than the material would account for.
    pub fn is_understated(&self) -> bool {
        self.shortfall() < 3 && self.fall() > PAWN_WORTH.1 * self.shortfall()
    }

    /// What the move's score says of the position.
    pub fn standing(&self) -> String {
        let opponent = !self.evidence.mover();
        match self.evidence.played.score.centipawns() {
            ..=-250 => format!("leaves {opponent} winning"),
            -249..=-100 => format!("leaves {opponent} clearly better"),
            -99..=-40 => format!("leaves {opponent} a little better"),
            -39..=39 => "leaves the game about level".into(),
            40.. => "gives up part of the advantage".into(),
        }
    }

    pub fn ends(&self) -> Ends<'_> {
        let Evidence { played, best, .. } = self.evidence;
        Ends {
            start: played.position(0),
            soon: played.position(self.played_end.min(PROMPT)),
            played: played.position(self.played_end),
            better: best.position(self.best_end),
        }
    }

    pub fn better(&self) -> String {
        self.evidence.best.steps[0].san()
    }
}
