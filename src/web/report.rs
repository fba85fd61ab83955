//! The self-contained page of reviewed games. Its script comes first and each game is appended as
//! data, so a page that was cut short still shows the games that it has.

use serde_json::Value;

use super::page;

pub fn opening() -> String {
    let style = page!("theme.css", "board.css", "moves.css");
    let script = page!("dom.js", "board.js", "moves.js", "review.js", "report.js");
    page!("report.html")
        .replace("/*style*/", style)
        .replace("/*script*/", script)
        .replace("<!--pieces-->", page!("pieces.svg"))
}

/// With every `<` escaped, no name or comment can close the element.
pub fn entry(data: &Value) -> String {
    format!(
        "<script type=\"application/json\">{}</script>\n",
        data.to_string().replace('<', "\\u003c")
    )
}
