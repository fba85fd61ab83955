//! One node of the principal variation search, as an outline of named steps.
//!
//! The steps are inlined methods over one [`Node`], so the compiler still sees a single function.

use super::Bound;
use super::learn::Tried;
use super::picker::{MoveBuffer, Picker};
use super::searcher::{Searcher, Stopped};
use super::table::{Entry, UNSEARCHED};
use super::threats::Threats;
use crate::chess::{Move, Position};
use crate::score::{MAX_PLY, Score};

/// The question put to a node: is its value below, inside or above `alpha..beta`?
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    /// Whether the node is expected to reach beta.
    pub cut: bool,
    /// A move to leave out, when asking whether it is the only good one.
    pub excluded: Option<Move>,
}

impl Query {
    /// A null window: is the value at least `beta`?
    #[inline(always)]
    pub fn reaches(beta: Score, depth: i32, cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, cut, excluded: None }
    }

    #[inline(always)]
    pub fn between(alpha: Score, beta: Score, depth: i32) -> Self {
        Self { alpha, beta, depth, cut: false, excluded: None }
    }
}

/// What is known about the node being searched.
pub struct Node<'p> {
    pub position: &'p Position,
    pub query: Query,
    /// The table's entry, with its move tested.
    pub entry: Entry,
    /// Whether the node is or ever was on the principal variation.
    pub was_pv: bool,
    pub raw_eval: Option<i32>,
    /// The corrected evaluation; none in check.
    pub eval: Option<Score>,
    pub correction: i32,
    /// Whether the evaluation is better than at the mover's last turn.
    pub improving: bool,
    pub threats: Threats,
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub is_quiet: bool,
    pub history: i32,
}

/// The best that the moves came to.
pub struct Best {
    pub score: Score,
    /// Set only by a move that raised alpha.
    pub mv: Option<Move>,
}

impl Searcher<'_> {
    /// The value of `position`. `PV` nodes have an open window and record their best line.
    #[inline(always)]
    pub fn search<const PV: bool>(
        &mut self,
        position: &Position,
        query: Query,
    ) -> Result<Score, Stopped> {
        if query.depth <= 0 {
            return self.quiesce::<PV>(position, query.alpha, query.beta);
        }
        self.cpu.run(
            #[inline(always)]
            move || self.visit::<PV>(position, query),
        )
    }

    #[inline(always)]
    fn visit<const PV: bool>(
        &mut self,
        position: &Position,
        mut query: Query,
    ) -> Result<Score, Stopped> {
        self.check_limits()?;
        if let Some(score) = self.settle_by_rule::<PV>(position, &mut query.alpha, &mut query.beta)
        {
            return Ok(score);
        }
        let mut node = self.look_up::<PV>(position, query);
        if !PV && let Some(score) = self.cut_by_table(&node) {
            return Ok(score);
        }
        if let Some(score) = self.probe_tablebases(&node) {
            return Ok(score);
        }
        if let Some(mv) = node.entry.mv {
            self.memory.table.prefetch(position, mv);
        }
        self.evaluate(&mut node);
        self.learn_from_evaluation(&node);
        self.rethink_depth::<PV>(&mut node);
        if !PV && let Some(score) = self.prune_node(&mut node)? {
            return Ok(score);
        }
        self.try_moves::<PV>(&mut node)
    }

    /// Draw detection, and mate distance pruning of windows that no mate from here could reach.
    #[inline(always)]
    pub fn settle_by_rule<const PV: bool>(
        &mut self,
        position: &Position,
        alpha: &mut Score,
        beta: &mut Score,
    ) -> Option<Score> {
        if PV {
            self.lines[self.ply].clear();
            self.root.selective_depth = self.root.selective_depth.max(self.ply as u32);
            if self.ply == 0 {
                return None;
            }
        }
        if self.trail.is_draw(position, self.ply) || self.ply >= MAX_PLY - 1 {
            return Some(Score::DRAW);
        }
        if *alpha < Score::DRAW && self.trail.can_repeat(position, self.ply) {
            *alpha = Score::DRAW;
        }
        *alpha = (*alpha).max(-Score::mating(self.ply));
        *beta = (*beta).min(Score::mating(self.ply + 1));
        (alpha >= beta).then_some(*alpha)
    }

    #[inline(always)]
    fn look_up<'p, const PV: bool>(
        &mut self,
        position: &'p Position,
        mut query: Query,
    ) -> Node<'p> {
        let mut entry = self.memory.table.probe(position, self.ply);
        if PV && self.ply == 0 {
            entry.mv = Some(self.root.leader());
        }
        query.depth = query.depth.min(MAX_PLY as i32 - 1);
        let (was_pv, threats) = (PV || entry.was_pv, Threats::default());
        Node {
            position,
            query,
            entry,
            was_pv,
            raw_eval: None,
            eval: None,
            correction: 0,
            improving: false,
            threats,
        }
    }

    /// An earlier search that was deep enough may already answer the question.
    #[inline(always)]
    fn cut_by_table(&mut self, node: &Node) -> Option<Score> {
        let Query { beta, depth, cut, excluded, .. } = node.query;
        let score = node.entry.beyond(beta)?;
        // Near the fifty-move limit the score may be from a line that had more moves to spare.
        let usable = excluded.is_none()
            && node.entry.depth >= depth + i32::from(score >= beta)
            && (cut == (score >= beta) || depth > 4)
            && node.position.halfmove_clock() < 90;
        if usable && score >= beta {
            self.learn_from_table_cut(node);
        }
        usable.then_some(score)
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &mut Node) {
        let position = node.position;
        if !position.in_check() {
            let raw = match node.entry.eval {
                Some(raw) => raw,
                None => self.evaluate_afresh(position, node.was_pv),
            };
            let (eval, correction) = self.corrected(position, raw);
            (node.raw_eval, node.eval, node.correction) = (Some(raw), Some(eval), correction);
            node.improving =
                self.frame(-2).eval.or(self.frame(-4).eval).is_some_and(|before| eval > before);
        }
        (self.frame(0).eval, self.frame(0).was_pv) = (node.eval, node.was_pv);
        self.frame(2).cuts = 0;
    }

    /// Runs the network, and stores its value in case the node is pruned before it has a score.
    #[inline(always)]
    fn evaluate_afresh(&mut self, position: &Position, was_pv: bool) -> i32 {
        let raw = self.raw_eval_by_rules(position);
        self.memory.table.store(
            position,
            self.ply,
            Entry { eval: Some(raw), depth: UNSEARCHED, was_pv, ..Entry::EMPTY },
        );
        raw
    }

    /// Readies the node for making moves, which most nodes never come to.
    #[inline(always)]
    pub fn prepare_moves(&mut self, node: &mut Node) {
        if node.threats.all().is_empty() {
            if node.entry.mv.is_some_and(|mv| !node.position.is_legal(mv)) {
                node.entry.mv = None;
            }
            node.threats = Threats::against_mover(node.position);
            self.frame(0).attacked = node.threats.all();
        }
    }

    #[inline(always)]
    fn try_moves<const PV: bool>(&mut self, node: &mut Node) -> Result<Score, Stopped> {
        self.prepare_moves(node);
        let (position, at_root, first_alpha) =
            (node.position, PV && self.ply == 0, node.query.alpha);
        let context = self.context(position, node.threats.all());
        // With no move from the table, the quiet moves will probably have to be ordered.
        if node.entry.mv.is_none() {
            self.statistics.prefetch_quiet(&context);
        }
        let (mut buffer, mut tried, mut child) = (MoveBuffer::new(), Tried::default(), *position);
        let mut picker = Picker::all(&mut buffer, node.entry.mv);
        let (mut best, mut number) = (Best { score: -Score::INFINITE, mv: None }, 0);

        while let Some(mv) = picker.next(self.cpu, self.statistics, &context, &node.threats) {
            if Some(mv) == node.query.excluded || at_root && !self.root.is_open(mv) {
                continue;
            }
            // Fetching the child's entry takes as long as all that comes before it is needed.
            self.memory.table.prefetch(position, mv);
            number += 1;
            let is_quiet = !position.is_noisy(mv);
            let history = if is_quiet {
                self.statistics.quiet(&context, mv)
            } else {
                self.statistics.noisy(&context, mv)
            };
            let candidate = Candidate { mv, number, is_quiet, history };
            // Until some move avoids a proven loss, any move might be the one that does.
            if !at_root
                && !best.score.is_loss()
                && self.prune_move(node, candidate, &mut picker, &mut best.score)
            {
                continue;
            }
            let extension = match self.extension::<PV>(node, mv)? {
                Ok(plies) => plies,
                Err(cut) => return Ok(cut),
            };

            let nodes_before = self.nodes;
            if at_root {
                self.announce(candidate);
            }
            self.frame(0).tried = number;
            self.enter(position, mv, &mut child);
            self.frame(-1).history = history;
            if node.entry.result.is_none() {
                self.anticipate(&child);
            }
            let score = self.search_child::<PV>(
                node,
                candidate,
                &child,
                node.query.depth - 1 + extension,
                best.score,
            )?;
            self.leave();
            if at_root {
                self.root.record(
                    candidate,
                    score,
                    &node.query,
                    &self.lines[1],
                    self.nodes - nodes_before,
                );
            }

            best.score = best.score.max(score);
            if score > node.query.alpha {
                best.mv = Some(mv);
                if PV {
                    self.extend_line(mv);
                }
                if score >= node.query.beta {
                    self.frame(0).cuts += 1;
                    break;
                }
                node.query.alpha = score;
                // With one good move in hand, the rest are less likely to matter.
                if !at_root && (3..14).contains(&node.query.depth) && !score.is_decisive() {
                    node.query.depth -= 1;
                }
            }
            tried.push(candidate);
        }

        if number == 0 {
            return Ok(match node.query.excluded {
                Some(_) => node.query.alpha,
                None if position.in_check() => -Score::mating(self.ply),
                None => Score::DRAW,
            });
        }
        let bound = Bound::of(best.score, first_alpha, node.query.beta);
        match bound {
            // The shallower the search, the less of its lead over beta is believed.
            Bound::Lower if !PV => {
                best.score = best.score.towards(node.query.beta, 100 / (node.query.depth + 1));
            }
            // No reply refutes the move that led here. If that move was made on the principal
            // variation, this node is likely to join it, so it is reduced less from now on.
            Bound::Upper => node.was_pv |= self.frame(-1).was_pv && node.query.depth > 3,
            _ => {}
        }
        self.learn_from_moves(node, &context, &best, bound, &tried);
        Ok(best.score)
    }
}
