//! Writes the games on standard input again, in PGN's export format, and their problems to
//! standard error. Run it with `cargo run --example rewrite < games.pgn`.

use std::io::{self, Write};

use kouprey::{Content, Reader};

fn main() -> io::Result<()> {
    for entry in Reader::new(io::stdin())? {
        let entry = entry?;
        entry.problems.iter().for_each(|problem| eprintln!("{problem}"));
        if let Content::Game(game) = entry.content {
            io::stdout().write_all(game.pgn().as_bytes())?;
        }
    }
    Ok(())
}
