//! Tag pairs, such as `[White "Morphy, Paul"]`.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag<'a> {
    pub name: &'a str,
    /// With its escapes still in it.
    raw_value: &'a str,
}

pub(super) const QUOTES: [char; 4] = ['"', '“', '”', '„'];

impl<'a> Tag<'a> {
    /// The tag that `text` starts with, and its length.
    #[inline(always)]
    pub fn read(text: &'a str) -> Option<(Self, usize)> {
        let inside = text.strip_prefix('[')?.trim_start_matches(' ');
        let name_len = inside
            .bytes()
            .position(|byte| !(byte.is_ascii_alphanumeric() || b"_-+#=:".contains(&byte)))?;
        let (name, rest) = inside.split_at(name_len);
        let quoted = rest.trim_start_matches([' ', '\t', '\u{a0}']);
        let rest = quoted.strip_prefix(QUOTES).filter(|_| name_len > 0)?;
        let (raw_value, len) = standard_value(quoted).or_else(|| careless_value(rest))?;
        Some((Self { name, raw_value }, text.len() - rest.len() + len))
    }

    pub fn value(&self) -> Cow<'a, str> {
        if !self.raw_value.contains('\\') {
            return self.raw_value.into();
        }
        let (mut value, mut chars) = (String::new(), self.raw_value.chars().peekable());
        while let Some(c) = chars.next() {
            value.push(chars.next_if(|&next| c == '\\' && matches!(next, '\\' | '"')).unwrap_or(c));
        }
        value.into()
    }
}

/// Whether the character after `text` is escaped.
fn escapes_next(text: &str) -> bool {
    (text.len() - text.trim_end_matches('\\').len()) % 2 == 1
}

/// A value written as the standard says, and the length from its start to the tag's end.
#[inline(always)]
fn standard_value(quoted: &str) -> Option<(&str, usize)> {
    let rest = quoted.strip_prefix('"')?;
    let end = memchr::memchr2_iter(b'"', b'\n', rest.as_bytes())
        .find(|&at| rest.as_bytes()[at] == b'\n' || !escapes_next(&rest[..at]))?;
    rest[end..].starts_with("\"]").then(|| (&rest[..end], end + 2))
}

/// People leave quotes unescaped, so here the value ends only at a quote that a `]` follows. They
/// also end values with a bare backslash, so an escaped one will do if there is no other.
fn careless_value(rest: &str) -> Option<(&str, usize)> {
    let mut escaped_end = None;
    for at in memchr::memchr2_iter(b']', b'\n', rest.as_bytes()) {
        // Past a possible end, look only a little further, and not into another tag.
        let is_past = |(_, len): (&str, usize)| at - len > 200 || rest[len..at].contains('[');
        if rest.as_bytes()[at] == b'\n' || escaped_end.is_some_and(is_past) {
            break;
        }
        if let Some(value) = rest[..at].trim_end_matches(' ').strip_suffix(QUOTES) {
            if !escapes_next(value) {
                return Some((value, at + 1));
            }
            escaped_end = Some((value, at + 1));
        }
    }
    escaped_end
}
