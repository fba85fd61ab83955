//! Singular extension: searching a move deeper when it is the only good one.

use super::Bound;
use super::node::{Node, Query};
use super::searcher::{Searcher, Stopped};
use super::tunables::*;
use crate::chess::Move;
use crate::score::Score;

const SINGULAR_DEPTH: i32 = 6;

impl Searcher<'_> {
    /// The plies to add to a move's search. `Err` is a multi-cut: a score that cuts the whole node,
    /// because other moves reach beta too.
    #[inline(always)]
    pub fn extension<const PV: bool>(
        &mut self,
        node: &Node,
        mv: Move,
    ) -> Result<Result<i32, Score>, Stopped> {
        let (entry, Query { alpha, beta, depth, cut, excluded, .. }) = (&node.entry, node.query);
        // Extensions must not feed on each other for ever.
        let may_extend = Some(mv) == entry.mv
            && excluded.is_none()
            && (1..2 * self.root.depth as usize).contains(&self.ply);
        let Some((score, bound @ (Bound::Lower | Bound::Exact))) =
            entry.result.filter(|(score, _)| may_extend && !score.is_decisive())
        else {
            return Ok(Ok(0));
        };
        if depth < SINGULAR_DEPTH + i32::from(node.was_pv) || entry.depth < depth - 3 {
            // Too shallow to ask. But a move that cut where the evaluation is poor is likely alone.
            let is_poor = node.eval.is_some_and(|eval| eval + lone_move_margin() <= alpha);
            return Ok(Ok(i32::from(depth <= SINGULAR_DEPTH && bound == Bound::Lower && is_poor)));
        }

        let bar = score - singular_margin() * depth * (1 + i32::from(node.was_pv && !PV)) / 16;
        let query = Query { excluded: Some(mv), ..Query::reaches(bar, (depth - 1) / 2, cut) };
        let others = self.search::<false>(node.position, query)?;
        let caution = i32::from(PV) * extension_margin_on_pv();
        Ok(match bar - others {
            shortfall if shortfall > triple_margin() + caution && !node.position.is_noisy(mv) => {
                Ok(3)
            }
            shortfall if shortfall > double_margin() + caution => Ok(2),
            shortfall if shortfall > 0 => Ok(1),
            _ if !PV && others >= beta && !others.is_decisive() => Err(others),
            _ if score >= beta || cut => Ok(-2),
            _ => Ok(0),
        })
    }
}
