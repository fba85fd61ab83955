//! The self-contained page of reviewed games. Its script comes first and each game is appended as
//! data, so a page that was cut short still shows the games that it has.

use serde_json::{Value, json};

use super::remarks::Remarks;
use super::{assemble, page};

pub fn opening() -> String {
    let style = page!("theme.css", "board.css", "table.css", "moves.css", "player.css");
    let script = page!(
        "dom.js",
        "tree.js",
        "board.js",
        "moves.js",
        "note.js",
        "graph.js",
        "place.js",
        "player.js",
        "report.js"
    );
    assemble(page!("report.html")).replace("/*style*/", style).replace("/*script*/", script)
}

/// With every `<` escaped, no name or comment can close the element.
pub fn entry(data: &Value) -> String {
    let mut data = data.clone();
    for shown in data.get_mut("moves").and_then(Value::as_array_mut).into_iter().flatten() {
        shown["remarks"] = json!(Remarks::from(shown["comment"].as_str().unwrap_or_default()));
    }
    let text = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\">{text}</script>\n")
}
