//! Finding why a move is bad, from what differs between its line and the better one.

mod board;
mod comparison;
mod plain;
mod tactical;

use super::course::{Course, Step};
use super::judgement::Explanation;
use super::material::value;
use super::point::Point;
use super::{Mark, Motif};
use crate::chess::{Color, Move};
use comparison::Comparison;

/// All that a reason is drawn from.
pub struct Evidence {
    /// The opponent's move before, if it is known.
    pub previous: Option<Step>,
    pub played: Course,
    pub best: Course,
    /// What the reply would have led to after a pass, where that was looked into.
    pub threat: Option<Course>,
}

impl Evidence {
    fn mover(&self) -> Color {
        self.played.mover()
    }

    /// What the opponent gets out of the move played. After a capture, that may be no more than
    /// to win the material back.
    pub fn harm(&self) -> Option<Point<'_>> {
        let outright = Point::find(&self.played, !self.mover(), None);
        let won_back = || {
            let first = self.played.steps[0];
            let point = Point::material(&self.played, !self.mover(), 1, None)?;
            // A plain trade has no point.
            let is_trade = point.gaining_move() == 0 && self.played.steps[1].recaptures(&first);
            (first.is_noisy() && (!is_trade || self.could_take_for_free())).then_some(point)
        };
        match outright {
            Some(point) if point.gain().is_none() || !self.spoils_capture() => Some(point),
            outright => won_back().or(outright),
        }
    }

    /// What the mover would have got out of the better line.
    fn chance(&self) -> Option<Point<'_>> {
        Point::find(&self.best, self.mover(), self.previous.as_ref())
    }

    /// Whether the move takes about what the better line wins, so that its fault is in what follows.
    fn spoils_capture(&self) -> bool {
        let taken = self.played.steps[0].victim().map(|(role, _)| value(role));
        let won = self.chance().and_then(|chance| chance.gain());
        taken.zip(won).is_some_and(|(taken, won)| won.abs_diff(taken) <= 1)
    }

    /// Whether the better line wins the very piece that the move takes.
    fn could_take_for_free(&self) -> bool {
        let takes_it = |step: &Step| step.victim() == self.played.steps[0].victim();
        self.spoils_capture()
            && self.chance().is_some_and(|it| it.attack().steps.iter().any(takes_it))
    }

    pub fn explain(&self, mark: Mark) -> Explanation {
        let (harm, chance) = (self.harm(), self.chance());
        let own_loss =
            Point::material(&self.best, !self.mover(), 0, None).filter(|_| chance.is_none());
        let played_end = harm.as_ref().map_or_else(|| self.played.quiet_end(), |harm| harm.end);
        let best_end = chance.as_ref().or(own_loss.as_ref()).map(|point| point.end);
        let best_end = best_end.unwrap_or_else(|| self.best.quiet_end());
        let comparison = Comparison { evidence: self, played_end, best_end };

        let mut motifs = harm.as_ref().map_or_else(Vec::new, Point::motifs);
        let is_reason = |point: &Point| {
            comparison.bears_out(point) && (point.from == 0 || self.spoils_capture())
        };
        let chance = chance.filter(|chance| !(chance.is_roundabout() && chance.is_distant()));
        let (harm, chance) = (harm.filter(is_reason), chance.filter(is_reason));
        let threat = harm.as_ref().and_then(|harm| self.threat_of(harm));
        motifs.extend(threat.iter().map(|_| Motif::IgnoredThreat));

        let harm_words = |harm| comparison.harm_words(harm, threat.is_some(), own_loss.as_ref());
        let reason = match (&harm, &chance) {
            (Some(harm), Some(chance)) if harm.from > 0 => {
                comparison.with_clean_win(harm_words(harm), chance)
            }
            (None, Some(chance)) if let Some(words) = comparison.capture_not_kept() => {
                comparison.with_clean_win(words, chance)
            }
            (Some(harm), Some(chance)) if !chance.is_worth_adding_to(harm) => harm_words(harm),
            (Some(harm), Some(chance)) if harm.is_worth_adding_to(chance) => {
                format!("{}; {}", harm_words(harm), comparison.chance_words(chance))
            }
            (_, Some(chance)) => comparison.chance_words(chance),
            (Some(harm), None) => harm_words(harm),
            (None, None) => comparison.plain_words(),
        };
        Explanation {
            mark: Some(mark),
            reason,
            is_tactical: harm.is_some() || chance.is_some(),
            better: self.best.moves(0, best_end),
            refutation: self.played.moves(1, played_end),
            continuation: Vec::new(),
            threat: threat.unwrap_or_default(),
            motifs,
            missed_motifs: chance.as_ref().map_or_else(Vec::new, Point::motifs),
        }
    }

    /// The line after a pass, if the reply does as much there as it does after the move.
    fn threat_of(&self, harm: &Point) -> Option<Vec<Move>> {
        let course = self.threat.as_ref()?;
        let threat = Point::find(course, !self.mover(), None).filter(|point| !point.is_draw())?;
        let is_as_bad = course.score >= -self.played.score.towards(self.best.score, 50);
        // A threat to win a piece is the same threat whatever else the line picks up.
        let least = harm.gain().map_or(harm.weight(), |gain| gain - gain / 3);
        (is_as_bad && threat.weight() >= least).then(|| course.moves(0, threat.end))
    }
}
