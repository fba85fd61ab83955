//! A line played out on the board: where it is calm, and where its point is made.

use super::material::{Trade, best_exchange, lead};
use crate::chess::{Color, Move, Played, Position, Role, Square};
use crate::game::{History, Outcome};
use crate::score::Score;

/// How many half-moves of a line a reader can be expected to follow.
pub const HORIZON: usize = 12;

/// The half-moves that are shown of a line in which nothing is won.
const QUIET_LENGTH: usize = 6;

/// Material counts as won if it is kept for this many half-moves. What happens later has reasons
/// of its own.
const KEEPING_LENGTH: usize = 8;

/// A half-move with the positions on either side of it.
#[derive(Clone, Copy)]
pub struct Step {
    pub before: Position,
    pub mv: Move,
    pub played: Played,
    pub after: Position,
}

impl Step {
    pub fn new(before: &Position, mv: Move) -> Self {
        let mut after = *before;
        Self { before: *before, mv, played: after.make(mv), after }
    }

    pub fn san(&self) -> String {
        self.before.san(self.mv)
    }

    /// What it captures, and where.
    pub fn victim(&self) -> Option<(Role, Square)> {
        self.played.captured.map(|(piece, square)| (piece.role(), square))
    }

    pub fn is_noisy(&self) -> bool {
        self.victim().is_some() || self.played.promotion.is_some()
    }

    /// Whether it captures, promotes or checks.
    pub fn is_forcing(&self) -> bool {
        self.is_noisy() || self.after.in_check()
    }

    pub fn recaptures(&self, previous: &Self) -> bool {
        previous.victim().is_some() && self.played.to == previous.played.to
    }
}

/// Whether the piece that stands on `square` before these steps is captured in them, there or
/// wherever it goes.
pub fn is_captured(mut square: Square, steps: &[Step]) -> bool {
    for step in steps {
        if step.victim().is_some_and(|(_, taken)| taken == square) {
            return true;
        }
        if step.played.from == square {
            square = step.played.to;
        }
    }
    false
}

/// How a line is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    PerpetualCheck,
    ByRule(Outcome),
}

/// A line and its score for the side that starts it. A place in it is a count of half-moves.
#[derive(Clone)]
pub struct Course {
    start: History,
    end: History,
    pub steps: Vec<Step>,
    pub score: Score,
}

impl Course {
    pub fn new(start: &History, score: Score) -> Self {
        Self { start: start.clone(), end: start.clone(), steps: Vec::new(), score }
    }

    /// Plays on, but not past the end of the game.
    pub fn extend(&mut self, moves: &[Move]) {
        for &mv in moves {
            if !self.is_over() {
                self.steps.push(Step::new(self.end.position(), mv));
                self.end.make(mv);
            }
        }
    }

    pub fn is_over(&self) -> bool {
        !self.steps.is_empty() && self.end.outcome().is_some()
    }

    pub fn end(&self) -> &History {
        &self.end
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn mover(&self) -> Color {
        self.start.position().turn()
    }

    pub fn position(&self, place: usize) -> &Position {
        place.checked_sub(1).map_or(self.start.position(), |last| &self.steps[last].after)
    }

    pub fn moves(&self, from: usize, to: usize) -> Vec<Move> {
        self.steps[from..to].iter().map(|step| step.mv).collect()
    }

    /// The pawns' worth that a side gains between two places.
    pub fn gain(&self, side: Color, from: usize, to: usize) -> i32 {
        lead(self.position(to).board(), side) - lead(self.position(from).board(), side)
    }

    pub fn trade(&self, winner: Color, from: usize, to: usize) -> Trade {
        let captures = self.steps[from..to].iter().filter(|step| step.before.turn() == winner);
        let victims = captures.filter_map(|step| Some(step.victim()?.0));
        let (start, end) = (self.position(from).board(), self.position(to).board());
        let steps = &self.steps[from..to];
        let dearest_promoted = |side| {
            let kept = |(at, step): (usize, &Step)| {
                let is_own = step.before.turn() == side;
                step.played
                    .promotion
                    .filter(|_| is_own && !is_captured(step.played.to, &steps[at + 1..]))
            };
            steps.iter().enumerate().filter_map(kept).max()
        };
        let promotes = dearest_promoted(winner) > dearest_promoted(!winner);
        Trade::between(start, end, winner, victims, promotes)
    }

    /// Whether material can be counted here: there is no check, and no capture is about to come.
    pub fn is_calm(&self, place: usize) -> bool {
        let position = self.position(place);
        let goes_on_quietly = match self.steps.get(place) {
            Some(next) => !next.is_noisy(),
            None => best_exchange(position).is_none(),
        };
        !position.in_check() && goes_on_quietly
    }

    /// Whether it is calm, and not just a pause in a combination.
    pub fn is_settled(&self, place: usize) -> bool {
        self.is_calm(place)
            && !self.steps[place..].iter().take(2).any(Step::is_forcing)
            && best_exchange(self.position(place)).is_none_or(|(_, gain)| gain <= 1)
    }

    fn calm_places(&self, from: usize) -> impl Iterator<Item = usize> {
        (from + 1..=self.len().min(HORIZON)).filter(|&place| self.is_calm(place))
    }

    /// Whether `winner` is up on material here, counting from `from`, and stays so.
    fn keeps_gain(&self, winner: Color, from: usize, place: usize) -> bool {
        let (gain, position) = (self.gain(winner, from, place), self.position(place));
        let at_risk = best_exchange(position).filter(|_| position.turn() != winner);
        let settled = (place + 1..=self.len()).filter(|&later| self.is_settled(later));
        let mut soon =
            settled.enumerate().take_while(|&(nth, at)| nth == 0 || at <= place + KEEPING_LENGTH);
        // The winner of a piece may spare a pawn or two, and more where the line is not shown.
        let spare = (gain / 2).min(2);
        let least = |later| if later <= HORIZON { gain - spare } else { (gain / 3).max(1) };
        gain > 0
            && at_risk.is_none_or(|(_, loss)| loss <= spare)
            && soon.all(|(_, later)| self.gain(winner, from, later) >= least(later))
    }

    /// The first calm place where `winner` has most of what the line wins after `from`, or enough
    /// with the combination over. There is none if the line wins nothing.
    pub fn point(&self, winner: Color, from: usize) -> Option<usize> {
        let gain = |place| self.gain(winner, from, place);
        let keeps = |&place: &usize| self.keeps_gain(winner, from, place);
        let places: Vec<usize> = self.calm_places(from).filter(keeps).collect();
        let most = places.iter().map(|&place| gain(place)).max()?;
        let is_enough = |&place: &usize| {
            let has_most = 2 * gain(place) > most || most - gain(place) <= 1;
            has_most || gain(place) >= 2 && self.is_settled(place)
        };
        places.into_iter().find(is_enough)
    }

    /// Where to stop showing a line that makes no point: if it can be, at a settled place that
    /// has the material which the line ends up with.
    pub fn quiet_end(&self) -> usize {
        let gain = |place| self.gain(self.mover(), 0, place);
        let last = self.calm_places(1).filter(|&place| self.is_settled(place)).last();
        let cost = |&place: &usize| {
            let (is_short, is_passing) =
                (place < QUIET_LENGTH / 2, gain(place) != last.map_or(0, gain));
            (is_short, is_passing, !self.is_settled(place), place.abs_diff(QUIET_LENGTH))
        };
        self.calm_places(1).min_by_key(cost).unwrap_or(self.len().min(HORIZON))
    }

    /// The moves that `winner` needs to mate, if the score proves it and the line shows it.
    pub fn mate_by(&self, winner: Color) -> Option<usize> {
        let score = if winner == self.mover() { self.score } else { -self.score };
        let end = self.end.position();
        let is_shown = end.is_checkmate() && end.turn() != winner;
        let proven = score.mate_in().filter(|&moves| moves > 0 && is_shown)?;
        Some(self.len().div_ceil(2).max(proven as usize))
    }

    /// How and where the line is drawn by `drawer`, if that is what its score rests on.
    pub fn draw_by(&self, drawer: Color) -> Option<(Draw, usize)> {
        /// In a level position, a longer line repeats only for want of anything to do.
        const FORCED_LENGTH: usize = 3;
        if self.score != Score::DRAW {
            return None;
        }
        let by_rule = self.end.outcome().filter(|outcome| match outcome {
            Outcome::Checkmate { .. } => false,
            Outcome::Stalemate | Outcome::DeadMaterial => self.len() <= HORIZON,
            _ => self.len() <= FORCED_LENGTH,
        });
        let by_rule = by_rule.map(|outcome| (Draw::ByRule(outcome), self.len()));
        by_rule.or_else(|| Some((Draw::PerpetualCheck, self.perpetual_check(drawer)?)))
    }

    /// The first place that repeats an earlier one, if `checker` gives check all the way there
    /// after a first move of any kind.
    fn perpetual_check(&self, checker: Color) -> Option<usize> {
        let keeps_on = |step: &Step| step.before.turn() != checker || step.after.in_check();
        let first = usize::from(checker != self.mover());
        let checks_from = first + usize::from(!keeps_on(self.steps.get(first)?));
        let checks = self.steps[checks_from..].iter().take_while(|step| keeps_on(step)).count();
        let key = |place| self.position(place).key();
        (checks_from..=checks_from + checks)
            .find(|&place| (checks_from..place).any(|earlier| key(earlier) == key(place)))
    }
}
