//! Writing PGN's export format. Whatever text it is given stays text: none can end a tag or a
//! comment early.

use super::tags::QUOTES;
use super::{GameResult, append_words};
use crate::chess::{Color, Move, Position};

/// The most bytes on a line of movetext. Only a single longer word can pass it.
const WIDTH: usize = 79;

#[derive(Default)]
pub struct Writer {
    text: String,
    /// Bytes on the current line of movetext.
    column: usize,
    last: Last,
}

/// What was written last, which decides how the next move is numbered.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Last {
    #[default]
    Tags,
    Move,
    Comment,
    /// The `(` itself waits for the next word, to share its line.
    Open,
    Close,
}

impl Writer {
    /// The name and value as a tag can hold them.
    pub fn clean_tag(name: &str, value: &str) -> (String, String) {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-+#=:".contains(c), "_");
        (if name.is_empty() { "_".into() } else { name }, value.replace(char::is_control, " "))
    }

    /// Tags come before all else.
    pub fn tag(&mut self, name: &str, value: &str) {
        let (name, value) = Self::clean_tag(name, value);
        let value = value.replace('\\', "\\\\").replace('"', "\\\"");
        self.text.extend(["[", &name, " \"", &value, "\"]\n"]);
    }

    /// A legal move, or `None` for a pass, with the comment that leads up to it if there is one.
    pub fn play(&mut self, before: &Position, mv: Option<Move>, lead: &str) {
        let dots = if before.turn() == Color::White { "." } else { "..." };
        let (number, san) = (before.move_number(), mv.map_or("--".into(), |mv| before.san(mv)));
        if !lead.is_empty() && !matches!(self.last, Last::Open | Last::Close) {
            // Before the number, it would be taken for a comment on the move before.
            self.word(&format!("{number}{dots}"));
            self.comment(lead);
            self.word(&san);
        } else if lead.is_empty() && self.last == Last::Move && before.turn() == Color::Black {
            self.word(&san);
        } else {
            self.comment(lead);
            self.word(&format!("{number}{dots} {san}"));
        }
    }

    /// Legal moves as numbered text on one line.
    pub fn line(start: &Position, moves: &[Move]) -> String {
        let (mut writer, mut position) = (Self::default(), *start);
        for &mv in moves {
            writer.play(&position, Some(mv), "");
            position.make(mv);
        }
        writer.text.replace('\n', " ")
    }

    pub fn glyph(&mut self, number: u8) {
        self.word(&format!("${number}"));
    }

    /// An empty comment is left out.
    pub fn comment(&mut self, text: &str) {
        let mut words = String::new();
        append_words(&mut words, text);
        if words.is_empty() {
            return;
        }
        let whole = format!("{{ {words} }}");
        let mut start = 0;
        for (space, _) in whole.match_indices(' ') {
            if may_break(&whole[start..space], &whole[space + 1..]) {
                self.word(&whole[start..space]);
                start = space + 1;
            }
        }
        self.word(&whole[start..]);
        self.last = Last::Comment;
    }

    pub fn open_variation(&mut self) {
        self.last = Last::Open;
    }

    pub fn close_variation(&mut self) {
        if self.column >= WIDTH {
            self.end_line();
        }
        self.text.push(')');
        (self.last, self.column) = (Last::Close, self.column + 1);
    }

    /// The game, with a blank line after it.
    pub fn finish(mut self, result: GameResult) -> String {
        self.word(&result.to_string());
        self.text + "\n\n"
    }

    fn word(&mut self, word: &str) {
        let bracket = if self.last == Last::Open { "(" } else { "" };
        let length = bracket.len() + word.len();
        if self.last == Last::Tags {
            self.text.extend((!self.text.is_empty()).then_some('\n'));
        } else if self.column + 1 + length > WIDTH {
            self.end_line();
        } else {
            self.text.push(' ');
            self.column += 1;
        }
        self.text.extend([bracket, word]);
        (self.last, self.column) = (Last::Move, self.column + length);
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.column = 0;
    }
}

/// Whether a line of a comment may end between `piece`, the text since the last such place, and
/// `rest`. A line that starts with `%` is dropped by other programs, and one like a tag is taken
/// for the next game. Braces and a command's name stay with their neighbours where they fit.
fn may_break(piece: &str, rest: &str) -> bool {
    let (next, after) = rest.split_once(' ').unwrap_or((rest, ""));
    let is_like_tag = next.starts_with('[')
        && !next.starts_with("[%")
        && (next == "[" || next.contains(QUOTES) || after.starts_with(QUOTES));
    let is_hazard = is_like_tag || next.starts_with('%');
    let names_command = piece.rsplit(' ').next().is_some_and(|word| word.starts_with("[%"));
    let clings = piece == "{" || rest == "}" || names_command && !piece.ends_with(']');
    !(is_hazard || clings && piece.len() + 1 + next.len() < WIDTH)
}
