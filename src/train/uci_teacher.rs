//! Asking another UCI engine for labels.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;
use std::time::Duration;

use super::samples::Label;
use super::{TrainError, at};
use crate::chess::movegen::Filter;
use crate::chess::{Move, Position, Role, Setup, Variant, exchange_value};

/// Beyond this many centipawns a score teaches nothing more.
const LARGEST_SCORE: i32 = 2000;
/// The teacher is told to forget after this many questions. An engine corrects its evaluation by
/// what its searches find, and from searches of a few poor moves it learns nonsense.
const MEMORY: usize = 50;

/// A position and the moves to score in it. Naming them halves the teacher's work. It also keeps
/// the labels fair: among the teacher's own best moves, its overestimates would be too common.
pub struct Question {
    pub position: Position,
    pub moves: Vec<Move>,
}

/// A running UCI engine.
pub struct UciTeacher {
    path: PathBuf,
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    depth: u8,
    gloom: i16,
}

impl UciTeacher {
    pub fn start(path: &Path, lines: u8, depth: u8, gloom: i16) -> Result<Self, TrainError> {
        let mut process = Command::new(path)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(at(path))?;
        let (Some(mut input), Some(output)) = (process.stdin.take(), process.stdout.take()) else {
            return Err(at(path)(io::ErrorKind::BrokenPipe.into()));
        };
        let options = [("Hash", "1"), ("UCI_Chess960", "true"), ("MultiPV", &lines.to_string())]
            .map(|(name, value)| format!("setoption name {name} value {value}\n"));
        write!(input, "uci\n{}", options.concat()).map_err(at(path))?;
        Ok(Self {
            path: path.into(),
            process,
            input,
            output: BufReader::with_capacity(1 << 16, output),
            depth,
            gloom,
        })
    }

    /// For each question, the quiet ends of the teacher's lines, with their scores. All are sent
    /// at once, so that neither side waits for the other.
    pub fn label(&mut self, asked: &[Question]) -> Result<Vec<Vec<Label>>, TrainError> {
        let questions = script(asked, self.depth);
        let Self { path, process, input, output, gloom, .. } = self;
        thread::scope(|scope| {
            // If writing fails the teacher is gone, and reading will say so.
            scope.spawn(|| input.write_all(questions.as_bytes()));
            let answers: Result<Vec<_>, _> = asked
                .iter()
                .map(|question| read_answer(output, &question.position, *gloom))
                .collect();
            answers.inspect_err(|_| drop(process.kill())).map_err(at(path))
        })
    }
}

impl Drop for UciTeacher {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The commands that put the questions.
fn script(asked: &[Question], depth: u8) -> String {
    let mut commands = String::new();
    for (nth, Question { position, moves }) in asked.iter().enumerate() {
        if nth % MEMORY == 0 {
            commands.push_str("ucinewgame\n");
        }
        // The network does not see the fifty-move counter, so the teacher must not either.
        let fresh =
            Position::new(Setup { halfmove_clock: 0, ..position.setup() }).unwrap_or(*position);
        let moves: Vec<_> = moves.iter().map(|mv| mv.coordinates(Variant::Chess960)).collect();
        let (fen, moves) = (fresh.shredder_fen(), moves.join(" "));
        let _ = writeln!(commands, "position fen {fen}\ngo depth {depth} searchmoves {moves}");
    }
    commands
}

/// Reads up to `bestmove`, keeping the last report of each line.
fn read_answer(
    output: &mut BufReader<ChildStdout>,
    position: &Position,
    gloom: i16,
) -> io::Result<Vec<Label>> {
    let (mut line, mut labels) = (String::new(), Vec::new());
    loop {
        if output.buffer().is_empty() {
            // Being woken for every line would cost more than reading it.
            thread::sleep(Duration::from_millis(2));
        }
        line.clear();
        if output.read_line(&mut line)? == 0 {
            return Err(io::Error::other("the teacher ended before it had answered"));
        }
        if line.starts_with("bestmove") {
            return Ok(labels);
        }
        if let Some((report, moves)) = line.split_once(" pv ") {
            if word_after(report, " multipv ").is_none_or(|number| number == "1") {
                labels.clear();
            }
            labels.extend(read_label(report, moves, position, gloom));
        }
    }
}

fn read_label(report: &str, moves: &str, start: &Position, gloom: i16) -> Option<Label> {
    let score: i32 = word_after(report, " score cp ")?.parse().ok()?;
    let mut position = *start;
    for text in moves.split_ascii_whitespace() {
        let (from, to) = (text.get(..2)?.parse().ok()?, text.get(2..4)?.parse().ok()?);
        position.make(
            position.find_move(from, to, text.chars().nth(4).and_then(Role::from_letter)).ok()?,
        );
    }
    let score = score
        .saturating_add(i32::from(gloom) * (position.board().occupied().len() as i32 + 8) / 40);
    let usable = (-LARGEST_SCORE..=LARGEST_SCORE).contains(&score)
        && is_calm(&position)
        && !report.contains("bound");
    let sign = start.turn().sign() * position.turn().sign();
    usable.then(|| Label { position, centipawns: (score * sign) as i16 })
}

/// A teacher that sees a piece hanging may count it as won and end its line there. The network
/// cannot see that, and need not: the search will take the piece.
fn is_calm(position: &Position) -> bool {
    let wins_much = |&mv: &Move| position.exchange_gains(mv, 2 * exchange_value(Role::Pawn) - 50);
    !position.in_check() && !position.moves_matching(Filter::NOISY).iter().any(wins_much)
}

fn word_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker)?.1.split_ascii_whitespace().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_teacher_starts_afresh_and_never_remembers_many_questions() {
        let position = Position::standard();
        let question = |_| Question { position, moves: position.legal_moves().to_vec() };
        let commands = script(&(0..120).map(question).collect::<Vec<_>>(), 1);
        let runs = commands.split("ucinewgame\n").map(|run| run.matches("go depth 1").count());
        assert_eq!(runs.collect::<Vec<_>>(), [0, 50, 50, 20]);
    }
}
