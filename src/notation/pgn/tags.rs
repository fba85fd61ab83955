//! Tag pairs, such as `[White "Morphy, Paul"]`.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag<'a> {
    pub name: &'a str,
    /// With its escapes still in it.
    raw_value: &'a str,
}

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

impl<'a> Tag<'a> {
    /// The tag that `text` starts with, and its length.
    ///
    /// People leave quotes unescaped, so the value ends only at a quote that a `]` follows. They
    /// also end values with a bare backslash, so an escaped one will do if there is no other.
    #[inline(always)]
    pub fn read(text: &'a str) -> Option<(Self, usize)> {
        let inside = text.strip_prefix('[')?.trim_start_matches(' ');
        let name_len = inside
            .bytes()
            .position(|byte| !(byte.is_ascii_alphanumeric() || b"_-+#=:".contains(&byte)))?;
        let (name, rest) = inside.split_at(name_len);
        let rest = rest
            .trim_start_matches([' ', '\t', '\u{a0}'])
            .strip_prefix(QUOTES)
            .filter(|_| name_len > 0)?;
        let mut escaped_end = None;
        for at in memchr::memchr2_iter(b']', b'\n', rest.as_bytes()) {
            // Past a possible end, look only a little further, and not into another tag.
            let is_past = |(_, len): (Self, usize)| {
                let passed = &text[len..text.len() - rest.len() + at];
                passed.len() > 200 || passed.contains('[')
            };
            if rest.as_bytes()[at] == b'\n' || escaped_end.is_some_and(is_past) {
                break;
            }
            if let Some(raw_value) = rest[..at].trim_end_matches(' ').strip_suffix(QUOTES) {
                let found = (Self { name, raw_value }, text.len() - rest.len() + at + 1);
                if (raw_value.len() - raw_value.trim_end_matches('\\').len()) % 2 == 0 {
                    return Some(found);
                }
                escaped_end = Some(found);
            }
        }
        escaped_end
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
