//! The `[%kouprey]` command, by which Kouprey knows its own notes. It holds a checksum of each, so
//! that one which the user has edited is not taken for Kouprey's.

use crate::chess::Move;
use crate::notation::pgn::Comment;
use crate::review::Mark;

const COMMAND: &str = "kouprey";

fn checksum(text: &str) -> String {
    format!("{:04x}", crc32fast::hash(text.as_bytes()) & 0xffff)
}

/// The label of a mark and its reason. It is written as its fields, with commas between them.
pub struct Label {
    /// The mark's glyph.
    pub mark: u8,
    word_count: usize,
    checksum: String,
    /// The glyphs of the user's marks, which it replaced.
    pub replaced: Vec<u8>,
}

impl Label {
    pub fn new(mark: Mark, words: &str, replaced: Vec<u8>) -> Self {
        let words: Vec<&str> = words.split_whitespace().collect();
        let checksum = checksum(&words.join(" "));
        Self { mark: mark as u8, word_count: words.len(), checksum, replaced }
    }

    /// Adds the label to a comment, and its words before those that are there.
    pub fn attach(&self, words: &str, comment: &mut Comment) {
        let Self { mark, word_count, checksum, replaced } = self;
        let replaced: String = replaced.iter().map(|nag| format!(",{nag}")).collect();
        let value = format!("{mark},{word_count},{checksum}{replaced}");
        comment.others.insert(0, (COMMAND.into(), value));
        comment.text = format!("{words} {}", comment.text);
    }

    /// Takes the label out of a comment, and its words too if they are still there unchanged.
    pub fn detach(comment: &mut Comment) -> Option<Self> {
        let read = |(at, (name, value)): (usize, &(String, String))| {
            Some((at, Self::read(value).filter(|_| name == COMMAND)?))
        };
        let (at, label) = comment.others.iter().enumerate().find_map(read)?;
        comment.others.remove(at);
        let mut words: Vec<&str> = comment.text.split(' ').collect();
        let is_own = |run: &[&str]| checksum(&run.join(" ")) == label.checksum;
        if let Some(start) = words.windows(label.word_count.max(1)).position(is_own) {
            words.drain(start..start + label.word_count);
            comment.text = words.join(" ");
        }
        Some(label)
    }

    fn read(value: &str) -> Option<Self> {
        let mut fields = value.split(',');
        Some(Self {
            mark: fields.next()?.parse().ok()?,
            word_count: fields.next()?.parse().ok()?,
            checksum: fields.next()?.into(),
            replaced: fields.map(|nag| nag.parse().ok()).collect::<Option<_>>()?,
        })
    }
}

/// The comment that opens one of Kouprey's lines.
pub fn of_line(heading: &str, moves: &[Move]) -> String {
    let moves: String = moves.iter().map(Move::to_string).collect();
    format!("[%{COMMAND} {}] {heading}", checksum(&format!("{heading}{moves}")))
}

/// Whether a line and the comment that opens it are as Kouprey wrote them.
pub fn fits_line(lead: &str, moves: &[Move]) -> bool {
    lead == of_line(&Comment::from(lead).text, moves)
}
