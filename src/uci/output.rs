//! Writing UCI, through vampirc-uci's messages, and copying both directions to the debug log.

use std::fs::File;
use std::io::{self, Write};

use vampirc_uci::{UciInfoAttribute as Info, UciMessage, UciMove, UciPiece, UciSquare};

use crate::{Bound, Move, Progress, Role, Square, Variant, Verdict};

#[derive(Default)]
pub struct Output {
    /// Lines wait here so that each answer is one write.
    pending: String,
    pub log: Option<File>,
    pub variant: Variant,
    pub show_wdl: bool,
}

impl Output {
    /// Free text for a person.
    pub fn text(&mut self, text: &str) {
        for line in text.split('\n') {
            self.record("<<", line);
            self.pending.extend([line, "\n"]);
        }
    }

    pub fn send(&mut self, message: &UciMessage) {
        self.text(&message.to_string());
    }

    /// An `info string`. A line break in a user's text would start a new message.
    pub fn note(&mut self, text: &str) {
        let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        self.send(&UciMessage::info_string(text.replace(breaks_line, " ")));
    }

    /// Copies a line to the logs; the arrows show its direction.
    pub fn record(&mut self, arrows: &str, line: &str) {
        log::trace!("{arrows} {line}");
        if let Some(Err(error)) =
            self.log.as_mut().map(|log| log.write_all(format!("{arrows} {line}\n").as_bytes()))
        {
            self.log = None;
            self.note(&format!("the debug log is closed: {error}"));
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let result = io::stdout().write_all(self.pending.as_bytes());
        self.pending.clear();
        result.map_err(name_a_closed_pipe)
    }

    pub fn progress(&mut self, progress: &Progress) {
        let any = |name: &str, value: String| Info::Any(name.into(), value);
        let nps = (progress.nodes as f64 / progress.time.as_secs_f64().max(1e-6)) as u64;
        for (number, line) in (1..).zip(&progress.lines) {
            // The crate's own score holds a mate in 8 bits, and it has no `wdl`.
            let score = line.score.mate_in().map_or_else(
                || format!("cp {}", line.score.centipawns()),
                |moves| format!("mate {moves}"),
            );
            let bound = match line.bound {
                Bound::Exact => "",
                Bound::Lower => " lowerbound",
                Bound::Upper => " upperbound",
            };
            let mut info = vec![
                Info::Depth(line.depth.min(255) as u8),
                Info::SelDepth(line.selective_depth.min(255) as u8),
                Info::MultiPv(number),
                any("score", score + bound),
            ];
            if self.show_wdl {
                info.push(any("wdl", line.wdl.map(|share| share.to_string()).join(" ")));
            }
            info.extend([
                Info::Nodes(progress.nodes),
                Info::Nps(nps),
                Info::HashFull(progress.hashfull),
                Info::TbHits(progress.tablebase_hits),
                any("time", progress.time.as_millis().to_string()),
            ]);
            if !line.moves.is_empty() {
                info.push(Info::Pv(line.moves.iter().map(|&mv| self.spell(mv)).collect()));
            }
            self.send(&UciMessage::Info(info));
        }
    }

    pub fn trying(&mut self, mv: Move, number: usize, depth: u32) {
        // The crate misspells `currmovenumber`.
        let number = Info::Any("currmovenumber".into(), number.to_string());
        self.send(&UciMessage::Info(vec![
            Info::Depth(depth as u8),
            Info::CurrMove(self.spell(mv)),
            number,
        ]));
    }

    /// `bestmove`, which is `0000` without a move.
    pub fn best_move(&mut self, verdict: Option<&Verdict>) {
        let null = UciMove::from_to(UciSquare::from('0', 0), UciSquare::from('0', 0));
        let best_move = verdict.and_then(Verdict::best_move).map_or(null, |mv| self.spell(mv));
        let ponder = verdict.and_then(Verdict::ponder_move).map(|mv| self.spell(mv));
        self.send(&UciMessage::BestMove { best_move, ponder });
    }

    fn spell(&self, mv: Move) -> UciMove {
        let square = |square: Square| UciSquare::from(square.file_letter(), square.rank() + 1);
        let promotion = mv.promotion().map(|role| match role {
            Role::Knight => UciPiece::Knight,
            Role::Bishop => UciPiece::Bishop,
            Role::Rook => UciPiece::Rook,
            _ => UciPiece::Queen,
        });
        UciMove { from: square(mv.from()), to: square(mv.written_target(self.variant)), promotion }
    }
}

/// Windows has an error for a pipe whose reader has left that Rust does not class as broken.
fn name_a_closed_pipe(error: io::Error) -> io::Error {
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    if cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED) {
        io::Error::new(io::ErrorKind::BrokenPipe, error)
    } else {
        error
    }
}
