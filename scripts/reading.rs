//! Reading PGN with every move checked, beside the `pgn-reader` crate with shakmaty.

use std::hint::black_box;
use std::ops::ControlFlow::{self, Continue};

use kouprey::{Reader, Visit};
use pgn_reader::{Nag, RawComment, RawTag, SanPlus, Skip, Visitor};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Move, Position as _};

use crate::{row, time};

const SIZE: usize = 50_000_000;

/// What a node of Kouprey's tree holds, in the peer's terms.
#[allow(dead_code)]
struct PeerNode {
    parent: Option<usize>,
    before: Chess,
    mv: Move,
    comment: Vec<u8>,
    nags: Vec<u8>,
}

#[derive(Clone, Default)]
struct PeerLine {
    now: Chess,
    before: Chess,
    node: Option<usize>,
    parent: Option<usize>,
}

#[derive(Default)]
struct PeerGame {
    line: PeerLine,
    outer: Vec<PeerLine>,
    moves: usize,
    tags: Vec<(String, String)>,
    nodes: Vec<PeerNode>,
}

/// Plays every move, variations included, and if it `BUILDS` keeps them with their notes.
struct Peer<const BUILDS: bool>;

impl<const BUILDS: bool> Visitor for Peer<BUILDS> {
    type Tags = PeerGame;
    type Movetext = PeerGame;
    type Output = usize;

    fn begin_tags(&mut self) -> ControlFlow<usize, PeerGame> {
        let nodes = Vec::with_capacity(if BUILDS { 128 } else { 0 });
        Continue(PeerGame { nodes, ..PeerGame::default() })
    }

    fn tag(&mut self, game: &mut PeerGame, name: &[u8], value: RawTag) -> ControlFlow<usize> {
        if name == b"FEN" {
            let fen = Fen::from_ascii(value.as_bytes()).unwrap();
            game.line.now = fen.into_position(CastlingMode::Chess960).unwrap();
        }
        if BUILDS {
            game.tags
                .push((String::from_utf8_lossy(name).into(), value.decode_utf8_lossy().into()));
        }
        Continue(())
    }

    fn begin_movetext(&mut self, game: PeerGame) -> ControlFlow<usize, PeerGame> {
        Continue(game)
    }

    fn san(&mut self, game: &mut PeerGame, written: SanPlus) -> ControlFlow<usize> {
        let line = &mut game.line;
        let mv = written.san.to_move(&line.now).unwrap();
        line.before = line.now.clone();
        line.now.play_unchecked(mv);
        game.moves += 1;
        if BUILDS {
            (line.parent, line.node) = (line.node, Some(game.nodes.len()));
            let (parent, before) = (line.parent, line.before.clone());
            game.nodes.push(PeerNode { parent, before, mv, comment: Vec::new(), nags: Vec::new() });
        }
        Continue(())
    }

    fn nag(&mut self, game: &mut PeerGame, nag: Nag) -> ControlFlow<usize> {
        game.line.node.into_iter().for_each(|node| game.nodes[node].nags.push(nag.0));
        Continue(())
    }

    fn comment(&mut self, game: &mut PeerGame, comment: RawComment) -> ControlFlow<usize> {
        if let Some(node) = game.line.node {
            game.nodes[node].comment.extend_from_slice(comment.as_bytes());
        }
        Continue(())
    }

    fn begin_variation(&mut self, game: &mut PeerGame) -> ControlFlow<usize, Skip> {
        game.outer.push(game.line.clone());
        (game.line.now, game.line.node) = (game.line.before.clone(), game.line.parent);
        Continue(Skip(false))
    }

    fn end_variation(&mut self, game: &mut PeerGame) -> ControlFlow<usize> {
        game.line = game.outer.pop().unwrap();
        Continue(())
    }

    fn end_game(&mut self, game: PeerGame) -> usize {
        black_box(game).moves
    }
}

/// Returns how many moves it played.
fn peer<const BUILDS: bool>(text: &[u8]) -> usize {
    pgn_reader::Reader::new(text).read_games(&mut Peer::<BUILDS>).map(Result::unwrap).sum()
}

fn stream(text: &[u8]) {
    let mut reader = Reader::new(text).unwrap();
    while let Some(record) = reader.next_record().unwrap() {
        assert!(black_box(record.check()).is_ok());
    }
}

/// Times both on a file of legal games, repeated up to 50 MB.
pub fn compare(path: &str) {
    let once = [std::fs::read(path).unwrap(), b"\n\n".into()].concat();
    let text = once.repeat(SIZE.div_ceil(once.len()));
    let games = || Reader::new(&text[..]).unwrap().games().map(Result::unwrap);
    let is_move = |visit: &Visit| matches!(visit, Visit::Move(..));
    let moves = games().map(|game| game.walk().filter(is_move).count()).sum();
    assert_eq!(peer::<false>(&text), moves);

    println!("{path}, as {} bytes with {moves} moves:", text.len());
    let (ours, theirs) = (time(moves, || stream(&text)), time(moves, || peer::<false>(&text)));
    row("streaming, a move", ours, Some(theirs));
    let ours = time(moves, || games().for_each(|game| _ = black_box(&game)));
    row("building trees, a move", ours, Some(time(moves, || peer::<true>(&text))));
}
