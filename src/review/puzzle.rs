//! Turning a mistake into a puzzle.

use super::course::Course;
use super::mark::{MISTAKE, chances};
use super::{Judgement, Mark, Reviewer};
use crate::chess::Move;
use crate::game::{Game, History};
use crate::search::{Line, Request};

/// The tags that say which game a puzzle comes from.
const SOURCE_TAGS: [&str; 5] = ["Site", "Date", "Round", "White", "Black"];

impl Reviewer<'_> {
    /// For a `?` or `??` at the half-move `ply` (from 0) that had one clear answer: a game from
    /// the position before it, whose main line is the solution and whose variation is the mistake.
    pub fn puzzle(&mut self, game: &Game, ply: usize, judgement: &Judgement) -> Option<Game> {
        let mark = judgement.mark().filter(|mark| matches!(mark, Mark::Mistake | Mark::Blunder))?;
        let start = game.plies().get(ply)?.before;
        if start != judgement.before {
            return None;
        }
        // A FEN has no past, so the answer must hold without one.
        self.engine.new_game();
        let mut solution = Course::new(&start.into(), judgement.best.score);
        let mut line = judgement.better_line().iter().copied();
        let mut reply = None;
        while let Some(mv) = line.next() {
            let mut longer = solution.clone();
            longer.extend(reply.as_slice());
            if longer.is_over() || !self.is_clear_answer(longer.end(), mv) {
                break;
            }
            longer.extend(&[mv]);
            (solution, reply) = (longer, line.next());
        }
        if solution.steps.is_empty() {
            return None;
        }

        let mut puzzle = Game::from(start);
        puzzle.set_tag("Event", "Puzzle");
        for (name, value) in game.tags().filter(|(name, _)| SOURCE_TAGS.contains(name)) {
            puzzle.set_tag(name, value);
        }
        let root = puzzle.root().id();
        puzzle.set_comment(root, &format!("{} to move", start.turn())).ok()?;
        puzzle.add_line(root, solution.moves(0, solution.len())).ok()?;
        let mistake = [&judgement.played.moves[..1], judgement.refutation()].concat();
        let mistake = puzzle.add_line(root, mistake).ok()?[0];
        puzzle.set_nags(mistake, &[mark as u8]).ok()?;
        puzzle.set_comment(mistake, &format!("As played: {}", judgement.reason())).ok()?;
        Some(puzzle)
    }

    /// Whether a move is the best, and any other would be a mistake or would miss the mate.
    fn is_clear_answer(&mut self, history: &History, mv: Move) -> bool {
        let request = Request { lines: 2, ..Request::new(history.clone(), self.limits) };
        let mates = |line: &Line| line.score.mate_in().is_some_and(|moves| moves > 0);
        match &self.run(request).lines[..] {
            [best, ..] if best.moves[0] != mv => false,
            [best, second, ..] => {
                chances(best.score) - chances(second.score) >= MISTAKE
                    || mates(best) && !mates(second)
            }
            _ => history.position().count_moves() == 1,
        }
    }
}
