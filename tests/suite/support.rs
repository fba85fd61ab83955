//! Running the binary, and making random games.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, unbounded};
use kouprey::{Game, Position};

pub use crate::data::public_data;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kouprey"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

pub struct Finished {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Finished {
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs the binary to its end on some input.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Finished {
    let mut child = command(arguments).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        status: output.status.code().expect("it crashed"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// What `check` says of a text's problems, less the file's name.
pub fn problems(text: &str) -> Vec<String> {
    run(&["check", "-"], text)
        .out
        .lines()
        .filter_map(|line| line.strip_prefix("<stdin>:"))
        .map(String::from)
        .collect()
}

/// The binary, to be talked to a line at a time.
pub struct Talk {
    child: Child,
    lines: Receiver<String>,
}

impl Talk {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child = command(arguments).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), unbounded());
        thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// Sends some lines, and returns all that comes back up to the line that starts with `last`.
    pub fn ask(&mut self, lines: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}").unwrap();
        let mut answer: Vec<String> = Vec::new();
        while answer.last().is_none_or(|line| !line.starts_with(last)) {
            answer.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no {last} after {answer:?}")),
            );
        }
        answer
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A game of random moves from a Chess960 or the usual start.
pub fn random_game(seed: u64, plies: usize) -> Game {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut game =
        Game::from(if rng.bool() { Position::standard() } else { Position::chess960(rng.u32(..)) });
    for _ in 0..plies {
        let moves = game.position().legal_moves();
        // Castling and en passant would otherwise hardly ever come up.
        let special = moves
            .iter()
            .copied()
            .find(|mv| mv.kind() != kouprey::MoveKind::Plain)
            .filter(|_| rng.bool());
        if special.or(rng.choice(moves)).is_none_or(|mv| game.play_move(mv).is_err()) {
            break;
        }
    }
    game
}
