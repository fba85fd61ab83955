//! Places in a text.

use std::cell::Cell;
use std::fmt;

/// A line and a column, both from 1. Columns count characters.
///
/// ```
/// let reports = kouprey::Transcript::check_all("1. e4 e5\n2. Ke3", &Default::default());
/// assert_eq!(reports[0].problems[0].place, kouprey::Place { line: 2, column: 4 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[allow(missing_docs)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// The place after `text`, if that starts here.
    pub(crate) fn after(self, text: &str) -> Self {
        match memchr::memrchr(b'\n', text.as_bytes()) {
            Some(last) => {
                let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
                Self { line: self.line + lines, column: 1 + text[last + 1..].chars().count() }
            }
            None => Self { column: self.column + text.chars().count(), ..self },
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Where a slice of `text` starts in it.
pub fn offset(text: &str, slice: &str) -> usize {
    slice.as_ptr() as usize - text.as_ptr() as usize
}

/// Finds the places of slices of one text. It counts on from the last place asked for, so finding
/// many, in order, costs little more than one pass.
pub struct Locator {
    /// The offset and place of the record being read, and of the last slice found.
    marks: Cell<[(usize, Place); 2]>,
    origin: Place,
}

impl Locator {
    /// For a text that starts at `origin`.
    pub fn new(origin: Place) -> Self {
        Self { marks: Cell::new([(0, origin); 2]), origin }
    }

    /// The place of `slice`, which lies in `record`, which lies in `text`.
    pub fn locate(&self, text: &str, record: &str, slice: &str) -> Place {
        let mut marks = self.marks.get();
        for (mark, target) in [record, slice].into_iter().enumerate() {
            let target = offset(text, target);
            let known = marks.into_iter().filter(|&(at, _)| at <= target).max_by_key(|&(at, _)| at);
            let (from, place) = known.unwrap_or((0, self.origin));
            marks[mark] = (target, place.after(&text[from..target]));
        }
        self.marks.set(marks);
        marks[1].1
    }
}
