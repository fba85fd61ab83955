//! Asking another UCI engine for labels.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;

use super::samples::Label;
use super::{TrainError, at};
use crate::chess::{Position, Role, Setup};

/// Beyond this many centipawns a score teaches nothing more.
const LARGEST_SCORE: i32 = 2000;

/// A running UCI engine.
pub struct Teacher {
    path: PathBuf,
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    depth: u8,
}

impl Teacher {
    pub fn start(path: &Path, lines: u8, depth: u8) -> Result<Self, TrainError> {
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
        })
    }

    /// For each position, the quiet ends of the teacher's best lines, with their scores. All the
    /// questions are sent at once, so that neither side waits for the other.
    pub fn label(&mut self, positions: &[Position]) -> Result<Vec<Vec<Label>>, TrainError> {
        let mut questions = String::new();
        for position in positions {
            // The network does not see the fifty-move counter, so the teacher must not either.
            let fresh =
                Position::new(Setup { halfmove_clock: 0, ..position.setup() }).unwrap_or(*position);
            let _ = writeln!(
                questions,
                "position fen {}\ngo depth {}",
                fresh.shredder_fen(),
                self.depth
            );
        }
        let Self { path, process, input, output, .. } = self;
        thread::scope(|scope| {
            // If writing fails the teacher is gone, and reading will say so.
            scope.spawn(|| input.write_all(questions.as_bytes()));
            let answers: Result<Vec<_>, _> =
                positions.iter().map(|position| read_answer(output, position)).collect();
            answers.inspect_err(|_| drop(process.kill())).map_err(at(path))
        })
    }
}

impl Drop for Teacher {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Reads up to `bestmove`, keeping the last report of each line.
fn read_answer(output: &mut impl BufRead, position: &Position) -> io::Result<Vec<Label>> {
    let (mut line, mut labels) = (String::new(), Vec::new());
    loop {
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
            labels.extend(read_label(report, moves, position));
        }
    }
}

fn read_label(report: &str, moves: &str, start: &Position) -> Option<Label> {
    let score: i32 = word_after(report, " score cp ")?.parse().ok()?;
    let mut position = *start;
    for text in moves.split_ascii_whitespace() {
        let (from, to) = (text.get(..2)?.parse().ok()?, text.get(2..4)?.parse().ok()?);
        position.make(
            position.find_move(from, to, text.chars().nth(4).and_then(Role::from_letter)).ok()?,
        );
    }
    let centipawns = (score * start.turn().sign() * position.turn().sign()) as i16;
    let usable = score.abs() <= LARGEST_SCORE && !position.in_check() && !report.contains("bound");
    usable.then_some(Label { position, centipawns })
}

fn word_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker)?.1.split_ascii_whitespace().next()
}
