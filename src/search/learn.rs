//! What a node leaves behind: histories, corrections and its table entry.

use arrayvec::ArrayVec;

use super::Bound;
use super::history::Context;
use super::node::{Best, Candidate, Node};
use super::searcher::Searcher;
use super::table::Entry;
use super::tunables::*;
use crate::chess::Move;
use crate::score::Score;

/// The first moves that were searched without cutting, and whether each is quiet.
#[derive(Default)]
pub struct Tried(ArrayVec<(Move, bool), 32>);

impl Tried {
    #[inline(always)]
    pub fn push(&mut self, candidate: Candidate) {
        let _ = self.0.try_push((candidate.mv, candidate.is_quiet));
    }
}

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (bonus_per_ply() * (2 * depth - 1) / 2).min(bonus_cap())
}

#[inline(always)]
fn penalty(depth: i32) -> i32 {
    -(penalty_per_ply() * (2 * depth - 1) / 2).min(penalty_cap())
}

impl Searcher<'_> {
    #[inline(always)]
    pub fn learn_from_moves(
        &mut self,
        node: &Node,
        context: &Context,
        best: &Best,
        bound: Bound,
        tried: &Tried,
    ) {
        let (position, depth) = (node.position, node.query.depth);
        match best.mv {
            Some(mv) => {
                // A cut that the evaluation did not foresee has more to teach.
                let surprise = node.eval.is_some_and(|eval| eval < node.query.alpha);
                self.credit_best(context, mv, tried, depth + i32::from(surprise));
                self.blame_last_move(depth);
            }
            None => {
                let share =
                    unrefuted_share() + unrefuted_surprise() * self.surprises(node, best.score);
                self.credit_last_move(node, bonus(depth) * share / 100);
            }
        }
        // With a move left out, the score is not the position's.
        if node.query.excluded.is_some() || self.ply == 0 && self.root.is_partial(position) {
            return;
        }
        // A capture's gain is no fault of the evaluation, and a bound may say nothing of the error.
        if let Some(eval) = node.eval
            && best.mv.is_none_or(|mv| !position.is_noisy(mv))
            && bound.holds(best.score > eval)
        {
            self.memory.corrections.learn(position, context.earlier, best.score - eval, depth);
        }
        let result = Some((best.score, bound));
        self.memory.table.store(
            position,
            self.ply,
            Entry { mv: best.mv, result, eval: node.raw_eval, depth, was_pv: node.was_pv },
        );
    }

    /// Rewards the best move, and penalises those that were tried in vain before it.
    #[inline(always)]
    fn credit_best(&mut self, context: &Context, best: Move, tried: &Tried, depth: i32) {
        let best_is_quiet = !context.position.is_noisy(best);
        if best_is_quiet {
            self.statistics.credit_quiet(context, best, bonus(depth));
        } else {
            self.statistics.credit_noisy(context, best, bonus(depth));
        }
        let mut quiet_penalty = penalty(depth);
        for &(mv, is_quiet) in tried.0.iter().filter(|&&(mv, _)| mv != best) {
            if !is_quiet {
                self.statistics.credit_noisy(context, mv, penalty(depth));
            } else if best_is_quiet {
                self.statistics.credit_quiet(context, mv, quiet_penalty);
                quiet_penalty -= quiet_penalty * penalty_fade() / 100;
            }
        }
    }

    /// Penalises the opponent's quiet move that led here, if it was among its first choices.
    #[inline(always)]
    fn blame_last_move(&mut self, depth: i32) {
        let (last, earlier) = (*self.frame(-1), self.earlier(-1));
        if last.is_quiet && last.tried <= 2 {
            let change = penalty(depth) * refuted_share() / 100;
            self.statistics.credit_continuations(earlier, last.piece_to, change);
        }
    }

    /// The signs that the opponent's last move was better than it seemed: it was tried late, and
    /// the score is well below the evaluation here, and below the one before that move.
    #[inline(always)]
    fn surprises(&mut self, node: &Node, score: Score) -> i32 {
        let last = *self.frame(-1);
        let is_below =
            |eval: Option<Score>| eval.is_some_and(|eval| score + surprise_margin() <= eval);
        i32::from(last.tried > 8)
            + i32::from(is_below(node.eval))
            + i32::from(is_below(last.eval.map(|eval| -eval)))
    }

    /// Credits the opponent's move that led here.
    #[inline(always)]
    fn credit_last_move(&mut self, node: &Node, change: i32) {
        let (last, earlier) = (*self.frame(-1), self.earlier(-1));
        if let Some(victim) = last.victim {
            self.statistics.credit_capture(victim, last.piece_to, unrefuted_capture());
        }
        // A first move was expected to hold, so its doing so says little.
        if let Some(mv) =
            last.mv.filter(|_| last.is_quiet && (node.query.cut || last.tried > 1 || node.was_pv))
        {
            self.statistics.credit_route(!node.position.turn(), last.attacked, mv, change);
            self.statistics.credit_continuations(earlier, last.piece_to, change);
        }
    }

    /// A quiet move that raised its side's evaluation is worth trying earlier.
    #[inline(always)]
    pub fn learn_from_evaluation(&mut self, node: &Node) {
        let last = *self.frame(-1);
        if let (Some(mv), Some(before), Some(after)) = (last.mv, last.eval, node.eval)
            && last.is_quiet
            && node.query.excluded.is_none()
        {
            let change = (eval_feedback() * (-after - before)).clamp(-600, 900);
            self.statistics.credit_route(!node.position.turn(), last.attacked, mv, change);
        }
    }

    /// A quiet table move that cuts without a search has still earned its bonus, and the move
    /// before it a penalty.
    #[inline(always)]
    pub fn learn_from_table_cut(&mut self, node: &Node) {
        let position = node.position;
        self.blame_last_move(node.query.depth);
        if let Some(mv) = node
            .entry
            .mv
            .filter(|&mv| position.board()[mv.from()].is_some() && !position.is_noisy(mv))
        {
            let earlier = self.earlier(0);
            let piece_to = super::history::PieceTo::of(position, mv);
            self.statistics.credit_continuations(earlier, piece_to, bonus(node.query.depth) / 2);
        }
    }

    /// A reduced move that beat alpha has been searched in full; the line is at its child.
    #[inline(always)]
    pub fn learn_from_second_look(&mut self, node: &Node, candidate: Candidate, score: Score) {
        let depth = node.query.depth;
        if candidate.is_quiet && (score <= node.query.alpha || score >= node.query.beta) {
            let change = if score >= node.query.beta { bonus(depth) } else { penalty(depth) };
            let (earlier, piece_to) = (self.earlier(-1), self.frame(-1).piece_to);
            self.statistics.credit_continuations(earlier, piece_to, change);
        }
    }
}
