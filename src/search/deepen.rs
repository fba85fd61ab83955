//! Iterative deepening: searching one ply deeper each time, so that there is always an answer
//! and each search orders its moves by the last.

use std::time::Duration;

use super::clock::Difficulty;
use super::glance::at_a_glance;
use super::node::{Candidate, Query};
use super::root::Root;
use super::searcher::{Searcher, Stopped};
use super::tunables::*;
use super::{Bound, Event, Line};
use crate::chess::{Move, Position};
use crate::score::{MAX_PLY, Score};

/// Scores are too unsteady for a narrow window before this depth.
const WINDOW_DEPTH: u32 = 4;
/// After this long, news from within a depth is worth a line.
const LONG_SEARCH: Duration = Duration::from_secs(3);

impl Searcher<'_> {
    /// Searches until a limit is reached, and returns the best lines.
    pub fn deepen(&mut self) -> Vec<Line> {
        let request = &self.job.request;
        let wanted = request.lines.clamp(1, self.root.moves.len());
        let last_depth = request.limits.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32 - 1);
        let mut lines = Vec::new();
        let (mut stable_depths, mut usual_score, mut prover) = (0, None, self.prover());

        for depth in 1..=last_depth {
            self.root.depth = depth;
            let leader = self.root.moves[0].mv;
            if self.search_lines(wanted).and_then(|()| self.prepare_to_play_on()).is_err() {
                self.salvage(&mut lines);
                break;
            }
            let same_move = leader == self.root.moves[0].mv;
            lines = self.best_lines(wanted);
            if !self.is_main {
                continue;
            }
            self.report(lines.clone());

            let score = lines[0].score;
            let usual = usual_score.unwrap_or(score);
            (stable_depths, usual_score) =
                (if same_move { stable_depths + 1 } else { 0 }, Some(score.towards(usual, 60)));
            let best_share = self.root.moves[0].nodes as f64 / self.nodes.max(1) as f64;
            self.root.overdue = self
                .has_enough(score, &Difficulty { best_share, stable_depths, fall: usual - score });
            if self.is_overdue() || self.job.is_spent() {
                break;
            }
            let is_final = depth == last_depth && request.limits.depth.is_none();
            if prover.as_mut().is_some_and(|prover| self.try_proof(prover, &mut lines, is_final)) {
                break;
            }
        }
        self.publish_nodes();
        lines
    }

    /// One depth: the best move, then the best of the rest, and so on.
    fn search_lines(&mut self, wanted: usize) -> Result<(), Stopped> {
        if self.job.request.level.is_some() {
            return self.weigh_moves(wanted);
        }
        for current in 0..wanted {
            self.root.begin_line(current);
            self.aspire(wanted)?;
            self.root.sort_settled();
        }
        Ok(())
    }

    /// Searches in a narrow window around the expected score, widening it until the score fits.
    fn aspire(&mut self, wanted: usize) -> Result<(), Stopped> {
        let position = *self.job.request.history.position();
        let expected =
            self.root.moves[self.root.current].average.filter(|_| self.root.depth >= WINDOW_DEPTH);
        let (centre, mut margin) = match expected {
            Some(score) if !score.is_decisive() => {
                (score, window() + score.0 * score.0 / window_score_divisor())
            }
            _ => (Score::DRAW, Score::INFINITE.0),
        };
        let (mut alpha, mut beta) = (centre - margin, centre + margin);
        let mut plies_off = 0;
        loop {
            (alpha, beta) = (alpha.max(-Score::INFINITE), beta.min(Score::INFINITE));
            self.root.reopen();
            let depth = (self.root.depth as i32 - plies_off).max(1);
            let result = self.search::<true>(&position, Query::between(alpha, beta, depth));
            self.root.sort_open();
            let score = result?;
            match Bound::of(score, alpha, beta) {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    (alpha, beta, plies_off) = (score - margin, alpha.towards(beta, 50), 0)
                }
                // A move that is better than hoped needs no deep proof of how much better.
                Bound::Lower => {
                    (beta, plies_off) = (
                        score + margin,
                        if score.is_decisive() { 0 } else { (plies_off + 1).min(3) },
                    )
                }
            }
            margin += 1 + margin * window_growth() / 100;
            if self.is_main && wanted == 1 && self.job.request.started.elapsed() > LONG_SEARCH {
                self.report(self.best_lines(1));
            }
        }
    }

    /// Keeps what an unfinished depth has shown: a move that beat the old best is worth playing.
    /// A loss is not believed, since a defence may be among the moves not yet tried.
    fn salvage(&mut self, lines: &mut Vec<Line>) {
        match lines.first() {
            None => lines.push(self.unsearched_line()),
            Some(line) if self.is_unvetted_claim(line.moves[0]) => return,
            Some(_) => {}
        }
        let leader = &self.root.moves[0].line;
        let is_news = leader.bound == Bound::Exact || leader.moves[0] != lines[0].moves[0];
        if lines.len() == 1 && leader.depth > 0 && is_news && !leader.score.is_loss() {
            *lines = self.best_lines(1);
        }
    }

    /// Searches some moves of the root, or of a position like it, to the depth under way. What is
    /// known of the root's moves stays as it was.
    pub fn search_among(
        &mut self,
        position: &Position,
        moves: &[Move],
        alpha: Score,
        beta: Score,
    ) -> Result<Line, Stopped> {
        let mut aside = Root::new(moves, |_| 0);
        (aside.depth, aside.overdue) = (self.root.depth, self.root.overdue);
        std::mem::swap(&mut self.root, &mut aside);
        let result = self.search::<true>(position, Query::between(alpha, beta, aside.depth as i32));
        std::mem::swap(&mut self.root, &mut aside);
        aside.sort_open();
        result.map(|_| aside.moves.swap_remove(0).line)
    }

    /// Whether to start no further depth.
    fn has_enough(&self, score: Score, difficulty: &Difficulty) -> bool {
        let (request, depth) = (&self.job.request, self.root.depth as usize);
        let found_mate = request
            .limits
            .mate
            .zip(score.mate_in())
            .is_some_and(|(limit, moves)| (1..=limit.into()).contains(&i64::from(moves)));
        let obvious = self.root.is_forced() && depth >= 4
            || score.plies_to_mate().is_some_and(|plies| depth >= 2 * plies + 8);
        found_mate
            || request.limits.clock.is_some()
                && (obvious
                    || self.job.time_manager.should_stop(request.started.elapsed(), difficulty))
    }

    pub fn is_overdue(&self) -> bool {
        self.root.overdue && !self.job.signals.is_pondering()
    }

    /// The answer of last resort, should even the first depth be stopped.
    fn unsearched_line(&mut self) -> Line {
        let position = self.job.request.history.position();
        self.root.begin_line(0);
        let mv = at_a_glance(position, self.root.open().iter().map(|root| root.mv));
        // The search was stopped somewhere down a line.
        self.evaluator.reset();
        Line::new(vec![mv.unwrap_or(self.root.leader())], Score(self.raw_eval_by_rules(position)))
    }

    fn best_lines(&self, count: usize) -> Vec<Line> {
        self.root.moves[..count].iter().map(|root| root.line.clone()).collect()
    }

    fn report(&mut self, lines: Vec<Line>) {
        self.publish_nodes();
        self.job.report(lines, &self.memory.table);
    }

    /// Tells of the root move that a long search has come to.
    pub fn announce(&self, candidate: Candidate) {
        if self.is_main && self.nodes > 1 << 20 && self.job.request.started.elapsed() > LONG_SEARCH
        {
            let number = candidate.number as usize + self.root.current;
            self.job.tell(Event::Trying { mv: candidate.mv, number, depth: self.root.depth });
        }
    }
}
