//! A comment's words, and the `[%name value]` commands among them.

use std::fmt::{self, Write};
use std::time::Duration;

use crate::chess::Square;

/// Adds text to a comment in the form that PGN can hold and give back: words with one space
/// between them, and `)` for the `}` that would end the comment.
pub fn append_words(comment: &mut String, text: &str) {
    let text = text.trim_ascii();
    let is_plain = text.bytes().all(|byte| (b' '..b'}').contains(&byte)) && !text.contains("  ");
    if comment.is_empty() && is_plain {
        return text.clone_into(comment);
    }
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    for word in words.filter(|word| !word.is_empty()) {
        comment.extend((!comment.is_empty()).then_some(' '));
        comment.extend(word.chars().map(|c| if c == '}' { ')' } else { c }));
    }
}

/// A comment taken apart into its words and its commands. `to_string` puts it together again.
///
/// ```
/// use std::time::Duration;
/// use kouprey::{Brush, Comment, Evaluation, Square};
///
/// let mut comment = Comment::from("[%clk 0:02:59.5] Too slow. [%cal Gg1f3] [%eval -0.4]");
/// assert_eq!(comment.text, "Too slow.");
/// assert_eq!(comment.clock, Some(Duration::from_millis(179_500)));
/// assert_eq!((comment.arrows[0].brush, comment.arrows[0].to), (Brush::Green, Square::F3));
///
/// comment.eval = Some(Evaluation::Mate(-3));
/// assert_eq!(comment.to_string(), "[%eval #-3] [%clk 0:02:59.5] [%cal Gg1f3] Too slow.");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comment {
    /// The words, without the commands.
    pub text: String,
    /// `[%eval]`.
    pub eval: Option<Evaluation>,
    /// The depth that some programs write after the evaluation.
    pub depth: Option<u32>,
    /// `[%clk]`: the mover's time left.
    pub clock: Option<Duration>,
    /// `[%emt]`: the time that the move took.
    pub elapsed: Option<Duration>,
    /// `[%csl]`.
    pub squares: Vec<Highlight>,
    /// `[%cal]`.
    pub arrows: Vec<Arrow>,
    /// The names and values of all other commands, and of any of the above that is repeated or
    /// cannot be read.
    pub others: Vec<(String, String)>,
}

/// A score from White's side, as `[%eval]` gives it.
///
/// ```
/// assert_eq!(kouprey::Evaluation::Centipawns(-35).to_string(), "-0.35");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluation {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Moves until mate, negative if Black gives it.
    Mate(i32),
}

/// The colour of an [`Arrow`] or a [`Highlight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Brush {
    Green,
    Red,
    Yellow,
    Blue,
}

/// An arrow drawn on the board; [`Comment`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Arrow {
    pub brush: Brush,
    pub from: Square,
    pub to: Square,
}

/// A square marked on the board.
///
/// ```
/// assert_eq!(kouprey::Comment::from("[%csl Rd4]").squares[0].square, kouprey::Square::D4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Highlight {
    pub brush: Brush,
    pub square: Square,
}

impl From<&str> for Comment {
    fn from(mut rest: &str) -> Self {
        let mut comment = Self::default();
        while let Some((words, after)) = rest.split_once("[%")
            && let Some((command, after)) = after.split_once(']')
        {
            let (name, value) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
            if comment.take_command(name, value.trim()).is_none() {
                comment.others.push((name.into(), value.trim().into()));
            }
            append_words(&mut comment.text, words);
            rest = after;
        }
        append_words(&mut comment.text, rest);
        comment
    }
}

impl Comment {
    fn take_command(&mut self, name: &str, value: &str) -> Option<()> {
        match name {
            "clk" if self.clock.is_none() => self.clock = Some(read_time(value)?),
            "emt" if self.elapsed.is_none() => self.elapsed = Some(read_time(value)?),
            "eval" if self.eval.is_none() => {
                let (score, depth) = match value.split_once(',') {
                    Some((score, depth)) => (score, Some(depth.trim().parse().ok()?)),
                    None => (value, None),
                };
                (self.eval, self.depth) = (Some(read_evaluation(score.trim())?), depth);
            }
            "csl" => self.squares.extend(read_shapes(value, |brush, square| {
                Some(Highlight { brush, square: square.parse().ok()? })
            })?),
            "cal" => self.arrows.extend(read_shapes(value, |brush, squares| {
                let (from, to) = squares.split_at_checked(2)?;
                Some(Arrow { brush, from: from.parse().ok()?, to: to.parse().ok()? })
            })?),
            _ => return None,
        }
        Some(())
    }
}

/// Hours, minutes and seconds; the first two may be left out.
fn read_time(text: &str) -> Option<Duration> {
    let mut parts = text.rsplitn(3, ':');
    let mut millis = (parts.next()?.parse::<f64>().ok()? * 1000.0).round();
    for (part, unit) in parts.zip([60_000.0, 3_600_000.0]) {
        millis += f64::from(part.parse::<u32>().ok()?) * unit;
    }
    (0.0..1e15).contains(&millis).then(|| Duration::from_millis(millis as u64))
}

fn read_evaluation(text: &str) -> Option<Evaluation> {
    if let Some(moves) = text.strip_prefix('#') {
        return moves.parse().ok().map(Evaluation::Mate);
    }
    let centipawns = (text.parse::<f64>().ok()? * 100.0).round();
    (centipawns.abs() <= f64::from(i32::MAX)).then_some(Evaluation::Centipawns(centipawns as i32))
}

/// A list such as `Ga1,Rb2`, where `shape` reads what follows each colour's letter.
fn read_shapes<T>(list: &str, shape: impl Fn(Brush, &str) -> Option<T>) -> Option<Vec<T>> {
    let read = |item: &str| {
        let mut brushes = [Brush::Green, Brush::Red, Brush::Yellow, Brush::Blue].into_iter();
        brushes.find_map(|brush| shape(brush, item.trim().strip_prefix(brush.letter())?))
    };
    list.split(',').map(read).collect()
}

impl Brush {
    fn letter(self) -> char {
        ['G', 'R', 'Y', 'B'][self as usize]
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(centipawns) => write!(f, "{:.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

fn write_time(time: Duration) -> String {
    let (seconds, millis) = (time.as_secs(), format!(".{:03}", time.subsec_millis()));
    let fraction = millis.trim_end_matches(['0', '.']);
    format!("{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: Vec<String>| (!items.is_empty()).then(|| items.join(","));
        let square = |it: &Highlight| format!("{}{}", it.brush.letter(), it.square);
        let arrow = |it: &Arrow| format!("{}{}{}", it.brush.letter(), it.from, it.to);
        let depth = self.depth.map(|depth| format!(",{depth}")).unwrap_or_default();
        let known = [
            ("eval", self.eval.map(|eval| format!("{eval}{depth}"))),
            ("clk", self.clock.map(write_time)),
            ("emt", self.elapsed.map(write_time)),
            ("csl", list(self.squares.iter().map(square).collect())),
            ("cal", list(self.arrows.iter().map(arrow).collect())),
        ];
        let known = known.iter().filter_map(|(name, value)| Some((*name, value.as_ref()?)));
        let mut whole = String::new();
        for (name, value) in known.chain(self.others.iter().map(|(name, value)| (&**name, value))) {
            write!(whole, "[%{}] ", format!("{name} {value}").trim_end().replace(']', ")"))?;
        }
        f.write_str((whole + &self.text).trim_end())
    }
}
