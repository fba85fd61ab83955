//! The UCI front end: lines in, lines out.
//!
//! One thread reads standard input, so that the session can wait for a command and for the
//! search's next event at once, and is the only one that writes.

mod extras;
mod go;
mod options;
mod output;
mod parse;
mod session;
mod settings;

use std::io::{self, BufRead, IsTerminal, Read};
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Sender, bounded};

use crate::reader::decode;
pub use extras::bench;
use session::Session;

/// A game of 100,000 half-moves takes half a megabyte.
const LONGEST_LINE: u64 = 4 << 20;

/// A line of input, with when it came: a clock starts then.
struct Input {
    /// `None` if the line was too long.
    text: Option<String>,
    arrived: Instant,
}

/// Speaks UCI on standard input and output until `quit` or the end of input.
pub fn run() -> io::Result<()> {
    if io::stdin().is_terminal() {
        eprintln!(
            "Kouprey speaks UCI here. Type help for its commands, or quit and run kouprey --help."
        );
    }
    let (sender, lines) = bounded(256);
    thread::Builder::new()
        .name("input".into())
        .spawn(move || read_lines(io::stdin().lock(), &sender))?;
    Session::new()?.run(&lines)
}

/// Reads a line as a session would, for the fuzzer.
#[cfg(fuzzing)]
pub fn read_line(line: &str) {
    match parse::command(line) {
        parse::Command::Position(text) => {
            drop(parse::position(&text, crate::Variant::Chess960, &mut Vec::new()))
        }
        parse::Command::Go(go) => {
            go.moves.iter().for_each(|&mv| drop(parse::resolve(&crate::Position::standard(), mv)))
        }
        _ => {}
    }
}

fn read_lines(mut input: impl BufRead, lines: &Sender<Input>) {
    let mut bytes = Vec::new();
    while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0)
    {
        let too_long = bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n");
        let text = (!too_long).then(|| decode(&bytes, None).into_owned());
        if too_long && input.skip_until(b'\n').is_err()
            || lines.send(Input { text, arrived: Instant::now() }).is_err()
        {
            return;
        }
        bytes.clear();
    }
}
