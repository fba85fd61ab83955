//! Writing PGN. Whatever text it is given stays text: none can end a tag or a comment early.

use super::GameResult;
use crate::chess::{Color, Move, Position};

const WIDTH: usize = 79;

#[derive(Default)]
pub struct Writer {
    text: String,
    /// Characters on the current line of movetext.
    column: usize,
    has_movetext: bool,
    /// Whether Black's next move follows White's directly, and so needs no number.
    unbroken: bool,
    /// Whether the next word follows a `(`.
    glued: bool,
}

impl Writer {
    /// Tags come before all else.
    pub fn tag(&mut self, name: &str, value: &str) {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-+#=:".contains(c), "_");
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        self.text.extend(["[", if name.is_empty() { "_" } else { &name }, " \"", &value, "\"]\n"]);
    }

    /// A legal move, or `None` for a pass.
    pub fn play(&mut self, before: &Position, mv: Option<Move>) {
        let (number, san) = (before.move_number(), mv.map_or("--".into(), |mv| before.san(mv)));
        match before.turn() {
            Color::White => self.word(&format!("{number}. {san}")),
            Color::Black if self.unbroken => self.word(&san),
            Color::Black => self.word(&format!("{number}... {san}")),
        }
        self.unbroken = true;
    }

    pub fn line(&mut self, start: &Position, moves: &[Move]) {
        let mut position = *start;
        for &mv in moves {
            self.play(&position, Some(mv));
            position.make(mv);
        }
    }

    /// What has been written, on one line and with no result.
    pub fn into_line(self) -> String {
        self.text.replace('\n', " ")
    }

    pub fn glyph(&mut self, number: u8) {
        self.word(&format!("${number}"));
    }

    /// It is kept on one line, where no part of it can be taken for a tag or a `%` line.
    pub fn comment(&mut self, text: &str) {
        let words: Vec<&str> = text
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
            .collect();
        self.word(&format!("{{ {} }}", words.join(" ").replace('}', ")")));
        self.unbroken = false;
    }

    pub fn open_variation(&mut self) {
        self.word("(");
        (self.unbroken, self.glued) = (false, true);
    }

    pub fn close_variation(&mut self) {
        self.text.push(')');
        (self.unbroken, self.glued, self.column) = (false, false, self.column + 1);
    }

    /// The game, with a blank line after it.
    pub fn finish(mut self, result: GameResult) -> String {
        self.word(&result.to_string());
        self.text + "\n\n"
    }

    fn word(&mut self, word: &str) {
        if !self.has_movetext {
            self.text.extend((!self.text.is_empty()).then_some('\n'));
        } else if !self.glued {
            let fits = self.column + 1 + word.len() <= WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.text.push_str(word);
        (self.has_movetext, self.glued, self.column) = (true, false, self.column + word.len());
    }
}
