//! The symbols that annotators write for numeric annotation glyphs.

/// The number of the glyph that `symbol` stands for.
pub fn number(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "!" => 1,
        "?" => 2,
        "!!" | "‼" => 3,
        "??" | "⁇" => 4,
        "!?" | "⁉" => 5,
        "?!" | "⁈" => 6,
        "□" => 7,
        "=" => 10,
        "∞" | "~" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" | "+−" | "+–" => 18,
        "-+" | "−+" | "–+" => 19,
        "⨀" => 22,
        "↑" => 36,
        "→" => 40,
        "=∞" | "=/∞" => 44,
        "⇆" => 132,
        "∆" | "Δ" => 140,
        "⌓" => 142,
        "N" | "TN" => 146,
        _ => return None,
    })
}
