//! `!` for a hard only move, and `!!` for a sound sacrifice.

use super::course::{Course, Step};
use super::judgement::Explanation;
use super::mark::{BLUNDER, INACCURACY, chances};
use super::material::{best_exchange, named, value};
use super::point::{Point, Prize};
use super::reviewer::{Searched, step_to};
use super::{Mark, Reviewer};
use crate::chess::{Move, Role};
use crate::game::Node;
use crate::score::Score;
use crate::search::{Limits, Line};

/// With these winning chances from another move, the position is won anyway.
const WON_ANYWAY: f64 = 80.0;
/// With fewer than these, a move has not held the game.
const HOLDS: f64 = 42.0;
/// The pawns' worth that makes a sacrifice.
const LEAST_SACRIFICE: i32 = 2;
/// A move that a search of this depth finds is not hard.
const GLANCE_DEPTH: u32 = 3;

impl Reviewer<'_> {
    /// The move, unless it is of a kind that is never praised.
    fn candidate(&self, at: Node, mv: Move) -> Option<Step> {
        let step = Step::new(&at.position(), mv);
        let is_obvious = step.before.count_moves() == 1
            || step.after.is_checkmate()
            || step_to(at).is_some_and(|previous| step.recaptures(&previous));
        (!is_obvious && self.is_thorough()).then_some(step)
    }

    /// Whether a glance would choose another move. The engine must not have searched here yet.
    pub(super) fn is_hard_to_see(&mut self, at: Node, mv: Move) -> bool {
        let is_natural = |step: &Step| {
            step.before.in_check() || step.before.exchange(mv).is_ok_and(|gain| gain > 0)
        };
        let glance = Limits { depth: Some(GLANCE_DEPTH), ..self.limits };
        self.candidate(at, mv).is_some_and(|step| !is_natural(&step))
            && self.search(&at.history(), Vec::new(), glance).moves[0] != mv
    }

    pub(super) fn praise(
        &mut self,
        at: Node,
        played: &Searched,
        best: &Searched,
        is_hard: bool,
    ) -> Option<Explanation> {
        let (mv, score) = (played.line.moves[0], played.line.score);
        let step = self.candidate(at, mv).filter(|_| best.line.moves[0] == mv)?;
        let capture = capture_on_offer(&step);
        if chances(score) < HOLDS || !is_hard && capture.is_none() {
            return None;
        }
        let others = step.before.legal_moves().into_iter().filter(|&other| other != mv).collect();
        let limits = Limits { depth: Some(played.line.depth), ..self.share_of_limits(2) };
        let second = self.search(&played.history, others, limits);
        let margin = chances(score) - chances(second.score);
        if chances(second.score) >= WON_ANYWAY || margin < INACCURACY {
            return None;
        }
        let sacrifice = capture.and_then(|capture| self.sacrifice(played, &step, capture));
        sacrifice.or_else(|| {
            (is_hard && margin >= BLUNDER).then(|| only_move(&self.follow(played), second.score))
        })
    }

    /// Praise for a move that offers a piece, if taking it does the opponent no good and the
    /// material does not come straight back.
    fn sacrifice(&mut self, played: &Searched, step: &Step, capture: Move) -> Option<Explanation> {
        let mut line = played.line.clone();
        if line.moves.get(1).is_none_or(|reply| reply.to() != capture.to()) {
            let mut after = played.history.clone();
            after.make(step.mv);
            let taken = self.search(&after, vec![capture], self.share_of_limits(2));
            let moves = [&[step.mv], &taken.moves[..]].concat();
            line = Line { moves, score: -taken.score.delayed(1), ..line };
        }
        let course = self.follow(&Searched { history: played.history.clone(), line });
        let (mover, acceptance) = (course.mover(), course.steps.get(1)?);
        let stays_given = course.gain(mover, 0, course.len().min(3)) <= -LEAST_SACRIFICE;
        if chances(course.score) < HOLDS || !stays_given && course.mate_by(mover).is_none() {
            return None;
        }
        let point = Point::find(&course, mover, None);
        let outcome = match point.as_ref().map(|point| (point.prize, point.trade())) {
            Some((Prize::Mate(moves), _)) => format!("mates in {}", moves - 1),
            Some((Prize::Draw(_), _)) => "forces a draw".into(),
            Some((Prize::Material(_), trade)) if trade.promotes => "promotes a pawn".into(),
            Some((Prize::Material(_), trade)) => format!("ends up winning {}", trade.words()),
            None => "has full compensation".into(),
        };
        let (piece, reply) = (named(step.after.board(), capture.to()), acceptance.san());
        let end = point.map_or_else(|| course.quiet_end(), |point| point.end);
        Some(Explanation {
            mark: Some(Mark::Brilliant),
            reason: format!("offers {piece}: after {reply}, {mover} {outcome}"),
            continuation: course.moves(1, end.max(2)),
            ..Explanation::default()
        })
    }
}

/// The capture by which the opponent can now win a piece, if the move is what made it possible.
fn capture_on_offer(step: &Step) -> Option<Move> {
    let (capture, gain) = best_exchange(&step.after)?;
    let (role, square) = Step::new(&step.after, capture).victim()?;
    let is_new = square == step.played.to
        || !step.before.board().attacks_from(capture.from()).contains(square);
    let is_promotion = square == step.played.to && step.played.promotion.is_some();
    let taken = step.victim().map_or(0, |(role, _)| value(role));
    (is_new && !is_promotion && role != Role::Pawn && gain - taken >= LEAST_SACRIFICE)
        .then_some(capture)
}

fn only_move(course: &Course, second: Score) -> Explanation {
    let reason = match (course.score.centipawns(), second.centipawns()) {
        (100.., ..100) => "the only move that keeps a clear advantage",
        (_, ..=-100) => "the only move that holds the position",
        _ => "far better than any other move",
    };
    let point = Point::find(course, course.mover(), None);
    Explanation {
        mark: Some(Mark::Good),
        reason: reason.into(),
        continuation: course.moves(1, point.map_or_else(|| course.quiet_end(), |point| point.end)),
        ..Explanation::default()
    }
}
