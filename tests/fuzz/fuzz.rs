//! Coverage-guided fuzzing of the parsers; `scripts/fuzz.sh` runs it. `PARSER` says which one.
#![no_main]

use std::sync::LazyLock;

use kouprey::{Game, Network, Position, Transcript};

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("pgn") => pgn,
    Ok("fen") => fen,
    Ok("uci") => |bytes| kouprey::read_uci_line(&String::from_utf8_lossy(bytes)),
    Ok("network") => network,
    _ => panic!("set PARSER to pgn, fen, uci or network"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));

fn pgn(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    Transcript::check_all(&text, &"KDTLS".parse().unwrap());
    if let Ok(game) = Game::from_pgn(&text) {
        assert_eq!(Game::from_pgn(&game.pgn()).unwrap().fen(), game.fen());
    }
}

fn fen(bytes: &[u8]) {
    if let Ok(position) = String::from_utf8_lossy(bytes).parse::<Position>() {
        assert_eq!(position.fen().parse(), Ok(position));
        position.perft(2);
    }
}

/// The input as a file, and then as damage to a real one whose checksum is made right again.
fn network(bytes: &[u8]) {
    drop(Network::from_bytes(bytes));
    let mut file = include_bytes!("../../src/nnue/kouprey.nnue").to_vec();
    let length = file.len();
    for &[high, middle, low, value] in bytes.as_chunks().0 {
        file[u32::from_be_bytes([0, high, middle, low]) as usize % length] = value;
    }
    let checksum = crc32fast::hash(&file[28..]);
    file[24..28].copy_from_slice(&checksum.to_le_bytes());
    drop(Network::from_bytes(&file[..length - bytes.len() % 4 / 3]));
}
