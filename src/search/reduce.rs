//! Late move reductions (LMR): searching unpromising moves less deeply, and again in full if they
//! surprise.

use super::node::{Candidate, Node, Query};
use super::searcher::{Searcher, Stopped};
use super::tunables::*;
use crate::chess::Position;
use crate::score::Score;

/// Reductions are summed in these fractions of a ply, and divided once.
pub const PLY: i32 = 1024;

/// 64 × ln n. Whole-number arithmetic keeps the search the same on every platform.
static LOGS: [u16; 256] = {
    let (mut logs, mut n, mut sum) = ([0; 256], 2, 0);
    while n < 256 {
        // ln n - ln (n - 1) is close to 2 / (2n - 1).
        sum += (64 << 16) * 2 / (2 * n - 1);
        logs[n] = ((sum >> 16) + 2) as u16;
        n += 1;
    }
    logs
};

/// The part of a reduction that depends only on the depth and on how late the move comes.
#[inline(always)]
pub fn base_reduction(depth: i32, number: i32) -> i32 {
    let log = |n: i32| i32::from(LOGS[n.min(255) as usize & 255]);
    reduction_base() + ((reduction_slope() * log(depth) * log(number)) >> 12)
}

impl Searcher<'_> {
    /// Hindsight adjustment and internal iterative reduction: changes a node's depth for what its
    /// parent could not know.
    #[inline(always)]
    pub fn rethink_depth<const PV: bool>(&mut self, node: &mut Node) {
        if node.query.excluded.is_some() {
            return;
        }
        let (parent, depth) = (*self.frame(-1), &mut node.query.depth);
        if !PV && let (Some(before), Some(after)) = (parent.eval, node.eval) {
            let opponents_gain = -after - before;
            if parent.reduction >= 3 && opponents_gain > 0 {
                *depth += 1;
            } else if parent.reduction >= 1 && *depth >= 2 && opponents_gain < -hindsight_margin() {
                *depth -= 1;
            }
        }
        // With no move from the table the ordering is poor; a shallower search will supply one.
        if (PV || node.query.cut) && *depth >= 4 && node.entry.mv.is_none() {
            *depth -= 1;
        }
    }

    /// Principal variation search (PVS), with LMR: the score of a move that has been made. Only the
    /// first move of a PV node is believed to be best; the others need only be shown not to beat
    /// alpha, which a null window does faster.
    #[inline(always)]
    pub fn search_child<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
        mut depth: i32,
        best: Score,
    ) -> Result<Score, Stopped> {
        let Query { alpha, beta, cut, .. } = node.query;
        let mut score = Score::INFINITE;
        if node.query.depth >= 2 && candidate.number > 1 {
            let plies = self.reduction::<PV>(node, candidate, child) / PLY;
            let reduced = (depth - plies).min(depth + i32::from(PV)).max(1);
            self.frame(-1).reduction = depth - reduced;
            score = -self.search::<false>(child, Query::reaches(-alpha, reduced, true))?;
            self.frame(-1).reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(score > best + deeper_margin() + 2 * depth)
                    - i32::from(score < best + shallower_margin());
                if depth > reduced {
                    score = -self.search::<false>(child, Query::reaches(-alpha, depth, !cut))?;
                }
                self.learn_from_second_look(node, candidate, score);
            }
        } else if !PV || candidate.number > 1 {
            score = -self.search::<false>(child, Query::reaches(-alpha, depth, !cut))?;
        }
        if PV && score > alpha {
            // Do not lose sight of a known mate by dropping into quiescence.
            let known = Some(candidate.mv) == node.entry.mv
                && node.entry.result.is_some_and(|(score, _)| score.is_decisive());
            let depth = depth.max((known && node.entry.depth > 0 && self.root.depth > 4).into());
            score = -self.search::<true>(child, Query::between(-beta, -alpha, depth))?;
        }
        Ok(score)
    }

    #[inline(always)]
    fn reduction<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        child: &Position,
    ) -> i32 {
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let history_weight =
            if candidate.is_quiet { reduce_quiet_history() } else { reduce_noisy_history() };
        let shortfall = node.eval.map_or(0, |eval| (node.query.alpha - eval).clamp(-128, 128));
        let is_hopeful = node.entry.result.is_some_and(|(score, _)| score > node.query.alpha);
        base_reduction(node.query.depth, candidate.number)
            + when(!PV, reduce_off_pv())
            + when(node.query.cut, reduce_cut_node())
            + when(node.query.cut && node.entry.mv.is_none(), reduce_unguided_cut())
            + when(!node.improving, reduce_not_improving())
            + when(
                node.entry.mv.is_some_and(|mv| node.position.is_noisy(mv)),
                reduce_noisy_table_move(),
            )
            + when(self.frame(0).cuts > 2, reduce_cutting_child())
            + when(candidate.is_quiet, reduce_shortfall() * shortfall)
            - when(!candidate.is_quiet, reduce_noisy_less())
            - when(node.was_pv, reduce_was_pv_less())
            - when(node.was_pv && is_hopeful, reduce_hopeful_less())
            - when(node.was_pv && node.entry.depth >= node.query.depth, reduce_settled_less())
            - when(child.in_check(), reduce_check_less())
            - candidate.history * history_weight / 8192
            - node.correction.abs() * reduce_correction()
    }
}
