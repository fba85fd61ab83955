//! Quiescence: at the leaves, captures are played out so that only calm positions are evaluated.

use super::Bound;
use super::picker::{MoveBuffer, Picker};
use super::searcher::{Searcher, Stopped};
use super::table::{Entry, UNSEARCHED};
use super::threats::{Threats, checks_directly};
use super::tunables::*;
use crate::chess::{Move, Position, SquareSet, exchange_value};
use crate::score::Score;

/// After this many moves at one node, an ordinary capture is tried only if it wins material.
const MOST_CAPTURES: i32 = 2;

impl Searcher<'_> {
    #[inline(always)]
    pub fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped> {
        self.cpu.run(
            #[inline(always)]
            move || self.visit_leaf::<PV>(position, alpha, beta),
        )
    }

    #[inline(always)]
    fn visit_leaf<const PV: bool>(
        &mut self,
        position: &Position,
        mut alpha: Score,
        mut beta: Score,
    ) -> Result<Score, Stopped> {
        self.check_limits()?;
        if let Some(score) = self.settle_by_rule::<PV>(position, &mut alpha, &mut beta) {
            return Ok(score);
        }
        let mut entry = self.memory.table.probe(position, self.ply);
        if !PV && let Some(score) = entry.beyond(beta) {
            return Ok(score);
        }

        // Out of check the mover need not capture, and may stand pat, on the evaluation.
        let (mut best, mut eval) = (-Score::mating(self.ply), None);
        if !position.in_check() {
            let is_new = entry.eval.is_none();
            let raw = match entry.eval {
                Some(raw) => raw,
                None => self.raw_eval_by_rules(position),
            };
            let (corrected, _) = self.corrected(position, raw);
            (entry.eval, eval) = (Some(raw), Some(corrected));
            best =
                entry.beyond(corrected).filter(|score| !score.is_decisive()).unwrap_or(corrected);
            if best >= beta {
                if is_new {
                    self.memory.table.store(
                        position,
                        self.ply,
                        Entry { result: None, depth: UNSEARCHED, ..entry },
                    );
                }
                return Ok(best.towards(beta, 50));
            }
            alpha = alpha.max(best);
        }

        let (score, mv) = self.try_captures::<PV>(position, entry.mv, eval, best, alpha, beta)?;
        let (score, bound) = if score >= beta {
            (score.towards(beta, 50), Bound::Lower)
        } else {
            (score, Bound::Upper)
        };
        self.memory.table.store(
            position,
            self.ply,
            Entry { mv, result: Some((score, bound)), depth: 0, ..entry },
        );
        Ok(score)
    }

    /// Tries the captures, or in check (when there is no `eval`) the evasions.
    #[inline(always)]
    fn try_captures<const PV: bool>(
        &mut self,
        position: &Position,
        table_move: Option<Move>,
        eval: Option<Score>,
        mut best: Score,
        mut alpha: Score,
        beta: Score,
    ) -> Result<(Score, Option<Move>), Stopped> {
        // A map of attacks would cost more here than it gains.
        let (context, threats) = (self.context(position, SquareSet::EMPTY), Threats::default());
        let mut buffer = MoveBuffer::new();
        let table_move = table_move
            .filter(|&mv| (position.in_check() || position.is_noisy(mv)) && position.is_legal(mv));
        let mut picker = Picker::noisy(&mut buffer, table_move);
        picker.wants_quiets = position.in_check();
        let last_target = self.frame(-1).mv.map(Move::to);
        let (mut best_move, mut number) = (None, 0);

        while let Some(mv) = picker.next(self.cpu, self.statistics, &context, &threats) {
            self.memory.table.prefetch(position, mv);
            number += 1;
            if !best.is_loss() {
                let request = &self.job.request;
                if request.level.as_ref().is_some_and(|level| {
                    level.overlooks(request.history.position(), mv, Some(mv.to()) == last_target)
                }) {
                    continue;
                }
                if Some(mv.to()) != last_target
                    && mv.promotion().is_none()
                    && !checks_directly(position, mv)
                {
                    let hope = eval.unwrap_or(Score::INFINITE) + quiesce_futility();
                    let victim = position.captured_role(mv).map_or(0, exchange_value);
                    let at_most = hope + victim * quiesce_victim() / 100;
                    if at_most <= alpha {
                        best = best.max(Score::estimate(at_most.0));
                        continue;
                    }
                    if (hope <= alpha || number > MOST_CAPTURES) && !position.exchange_gains(mv, 1)
                    {
                        if hope <= alpha {
                            best = best.max(Score::estimate(hope.0));
                        }
                        continue;
                    }
                }
                if !position.exchange_gains(mv, -quiesce_loss()) {
                    continue;
                }
            }
            let mut child = *position;
            self.enter(position, mv, &mut child);
            if table_move.is_none() {
                self.anticipate(&child);
            }
            let score = -self.quiesce::<PV>(&child, -beta, -alpha)?;
            self.leave();

            best = best.max(score);
            // One way out of check is enough to know that it is not mate.
            picker.wants_quiets &= best.is_loss();
            if score > alpha {
                (alpha, best_move) = (score, Some(mv));
                if PV {
                    self.extend_line(mv);
                }
                if score >= beta {
                    break;
                }
            }
        }
        Ok((best, best_move))
    }
}
