//! Coverage-guided fuzzing of the parsers; `scripts/fuzz.sh` runs it. `PARSER` says which one.
#![no_main]

use std::sync::LazyLock;

use kouprey::{Comment, Content, Epd, Game, Network, Position, ReadOptions, Reader, Visit};

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("reader") => reader,
    Ok("fen") => fen,
    Ok("uci") => |bytes| kouprey::read_uci_line(&String::from_utf8_lossy(bytes)),
    Ok("network") => network,
    _ => panic!("set PARSER to reader, fen, uci or network"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));

/// Checking and building agree, and whatever is built can be written and read back.
fn reader(bytes: &[u8]) {
    let letters = ["KQRBN", "KQRBN", "KQRBN", "KDTLS"][bytes.len() % 4].parse().unwrap();
    let Ok(mut reader) = Reader::with(bytes, ReadOptions::default().pieces(letters)) else {
        return;
    };
    while let Ok(Some(record)) = reader.next_record() {
        let entry = record.read();
        assert_eq!(entry.problems, record.check().problems);
        match entry.content {
            Content::Game(game) => {
                assert!(Game::from_pgn(&game.pgn()).unwrap() == game, "{}", game.pgn());
                for visit in game.walk() {
                    if let Visit::Move(_, ply) = visit {
                        drop(Comment::from(ply.comment.as_str()).to_string());
                    }
                }
            }
            Content::Position(epd) => {
                // An unclosed quote swallows the operations that are written after it.
                let read = epd.to_string().parse::<Epd>().map(|read| *read.position.board());
                assert!(record.text().contains('"') || read == Ok(*epd.position.board()), "{epd}");
            }
            Content::Text(_) => {}
        }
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
    for &[place @ .., value] in bytes.as_chunks::<5>().0 {
        file[u32::from_be_bytes(place) as usize % length] = value;
    }
    let checksum = crc32fast::hash(&file[28..]);
    file[24..28].copy_from_slice(&checksum.to_le_bytes());
    drop(Network::from_bytes(&file[..length - bytes.len() % 5 / 4]));
}
