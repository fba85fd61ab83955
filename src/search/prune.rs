//! Pruning: nodes and moves that are so unlikely to matter that they are not searched.

use super::Bound;
use super::node::{Candidate, Node, Query};
use super::picker::{MoveBuffer, Picker};
use super::reduce::{PLY, base_reduction};
use super::searcher::{Searcher, Stopped};
use super::table::Entry;
use super::threats::checks_directly;
use super::tunables::*;
use crate::chess::{Move, exchange_value};
use crate::score::Score;

const REVERSE_FUTILITY_DEPTH: i32 = 12;
const RAZOR_DEPTH: i32 = 4;
const NULL_DEPTH: i32 = 3;
const NULL_VERIFY_DEPTH: i32 = 14;
const PROBCUT_DEPTH: i32 = 5;
const FUTILITY_DEPTH: i32 = 9;
const HISTORY_PRUNE_DEPTH: i32 = 5;

impl Searcher<'_> {
    /// A score for a node off the principal variation, if one can be had cheaply.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &mut Node) -> Result<Option<Score>, Stopped> {
        let Query { alpha, beta, depth, excluded, .. } = node.query;
        if excluded.is_some() || beta.is_decisive() {
            return Ok(None);
        }
        // A shallower search that beat beta by far is nearly as good as a deep one.
        let far_beyond = Score::estimate(beta.0 + table_cut_margin());
        if node.entry.depth >= (depth - 4).max(1)
            && node
                .entry
                .beyond(far_beyond)
                .is_some_and(|score| score >= far_beyond && !score.is_decisive())
        {
            return Ok(Some(far_beyond));
        }
        let Some(eval) = node.eval else { return Ok(None) };
        // A searched score is a better guess than the evaluation, where its bound allows.
        let guess = node.entry.beyond(eval).filter(|score| !score.is_decisive()).unwrap_or(eval);

        // Reverse futility pruning: so far above beta, the node is very unlikely to fall below it.
        if !node.was_pv
            && depth <= REVERSE_FUTILITY_DEPTH
            && guess - self.reverse_futility_lead(node, eval).max(0) >= beta
        {
            return Ok(Some(beta.towards(guess, 40)));
        }
        // Razoring: so far below alpha, only a capture could help.
        if depth <= RAZOR_DEPTH && guess + razor_margin() * depth * depth < alpha {
            let score = self.quiesce::<false>(node.position, alpha, beta)?;
            if score <= alpha {
                return Ok(Some(score));
            }
        }
        if let Some(score) = self.try_null_move(node, eval, guess)? {
            return Ok(Some(score));
        }
        self.try_probcut(node, eval)
    }

    /// Null move pruning: a mover who is above beta after passing almost surely is after a move.
    #[inline(always)]
    fn try_null_move(
        &mut self,
        node: &Node,
        eval: Score,
        guess: Score,
    ) -> Result<Option<Score>, Stopped> {
        let (position, Query { beta, depth, cut, .. }) = (node.position, node.query);
        // With only king and pawns, being obliged to move is often what loses.
        let may_pass = self.frame(-1).mv.is_some()
            && self.ply >= self.no_null_before
            && position.has_pieces(position.turn());
        let promising =
            cut && guess >= beta && eval >= beta + null_margin() - null_margin_per_ply() * depth;
        if !(depth >= NULL_DEPTH && promising && may_pass) {
            return Ok(None);
        }
        let depth_left = depth
            - (null_reduction()
                + depth * PLY / 3
                + ((guess - beta) * PLY / null_lead_per_ply()).min(3 * PLY))
                / PLY;
        let child = self.enter_null(position);
        let score = -self.search::<false>(&child, Query::reaches(-beta + 1, depth_left, false))?;
        self.leave_null();
        if score < beta {
            return Ok(None);
        }
        // A mate found by passing is not a real one.
        let score = if score.is_win() { beta } else { score };
        if depth < NULL_VERIFY_DEPTH || self.no_null_before > 0 {
            return Ok(Some(score));
        }
        self.no_null_before = self.ply + 1 + 3 * depth_left as usize / 4;
        let verified = self.search::<false>(position, Query::reaches(beta, depth_left, false))?;
        self.no_null_before = 0;
        Ok((verified >= beta).then_some(score))
    }

    /// ProbCut: a capture that beats beta by far in a shallow search would beat it in a deep one.
    #[inline(always)]
    fn try_probcut(&mut self, node: &mut Node, eval: Score) -> Result<Option<Score>, Stopped> {
        let (position, Query { beta, depth, cut, .. }) = (node.position, node.query);
        let bar = beta + probcut_margin() - probcut_improving() * i32::from(node.improving);
        if depth < PROBCUT_DEPTH
            || bar.is_decisive()
            || node.entry.result.is_some_and(|(score, _)| score < bar)
        {
            return Ok(None);
        }
        self.prepare_moves(node);
        let context = self.context(position, node.threats.all());
        let (mut buffer, mut child) = (MoveBuffer::new(), *position);
        let mut picker =
            Picker::noisy(&mut buffer, node.entry.mv.filter(|&mv| position.is_noisy(mv)));
        while let Some(mv) = picker.next(self.cpu, self.statistics, &context, &node.threats) {
            if !position.exchange_gains(mv, (bar - eval).max(1)) {
                continue;
            }
            self.enter(position, mv, &mut child);
            let mut score = -self.quiesce::<false>(&child, -bar, -bar + 1)?;
            if score >= bar {
                score = -self.search::<false>(&child, Query::reaches(-bar + 1, depth - 4, !cut))?;
            }
            self.leave();
            if score >= bar {
                let result = Some((score, Bound::Lower));
                let entry = Entry {
                    mv: Some(mv),
                    result,
                    eval: node.raw_eval,
                    depth: depth - 3,
                    was_pv: node.was_pv,
                };
                self.memory.table.store(position, self.ply, entry);
                return Ok(Some(if score.is_decisive() { score } else { score - (bar - beta) }));
            }
        }
        Ok(None)
    }

    /// Whether to skip a move, by history, futility or SEE. It may also tell the picker to give no
    /// more quiet ones, and raise `best` to what those might have scored.
    #[inline(always)]
    pub fn prune_move(
        &mut self,
        node: &Node,
        candidate: Candidate,
        picker: &mut Picker,
        best: &mut Score,
    ) -> bool {
        let (position, Query { alpha, depth, .. }) = (node.position, node.query);
        let Candidate { mv, number, is_quiet, history } = candidate;
        if !position.has_pieces(position.turn()) && depth > 2 {
            return false;
        }
        // Late move pruning.
        let is_promising = node.improving || node.eval.is_some_and(|eval| eval >= node.query.beta);
        if number >= ((3 + depth * depth) * late_moves() / 100) >> i32::from(!is_promising) {
            picker.wants_quiets = false;
        }
        let reduced_depth = depth - base_reduction(depth, number) / PLY;
        let falls_short = |margin: i32| {
            node.eval.is_some_and(|eval| eval + margin <= alpha) && !checks_directly(position, mv)
        };

        let allowed_loss = if is_quiet {
            if depth <= HISTORY_PRUNE_DEPTH && history < -history_prune() * depth {
                return true;
            }
            let reduced_depth = (reduced_depth + history / history_per_prune_ply()).max(0);
            let doubt = node.correction.abs() * futility_doubt() / 100;
            let hope = futility_base() + futility_per_ply() * reduced_depth + doubt;
            if reduced_depth <= FUTILITY_DEPTH && falls_short(hope) {
                *best = node.eval.map_or(*best, |eval| Score::estimate(eval.0 + hope).max(*best));
                picker.wants_quiets = false;
                return true;
            }
            // A check may be a sacrifice, so it may lose as much as a capture.
            (quiet_loss() * reduced_depth * reduced_depth)
                .max(i32::from(checks_directly(position, mv)) * noisy_loss() * depth)
        } else {
            let gain = position.captured_role(mv).map_or(0, exchange_value);
            let hope = capture_futility_base() + capture_futility_per_ply() * depth + gain / 4;
            if picker.is_at_bad_noisy() && depth <= FUTILITY_DEPTH && falls_short(hope) {
                return true;
            }
            (noisy_loss() * depth + history / 64).max(0)
        };
        !position.exchange_gains(mv, -allowed_loss)
    }

    /// How far above beta the evaluation must be for the node to be cut unsearched.
    #[inline(always)]
    fn reverse_futility_lead(&mut self, node: &Node, eval: Score) -> i32 {
        let last = *self.frame(-1);
        let is_worsening = last.eval.is_some_and(|before| -eval < before);
        let is_quiet = |mv: Move| !node.position.is_noisy(mv);
        reverse_futility_margin() * node.query.depth
            - reverse_futility_improving() * i32::from(node.improving)
            - reverse_futility_worsening() * i32::from(is_worsening)
            + reverse_futility_history() * last.history / 8192
            + reverse_futility_quiet() * i32::from(node.entry.mv.is_some_and(is_quiet))
            + reverse_futility_doubt() * node.correction.abs() / 100
    }
}
