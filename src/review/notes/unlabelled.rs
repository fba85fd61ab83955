//! Taking out the notes of version 0.1.0, which have no labels. Each is a mark, a comment that
//! starts with one of a few reasons, and a last variation that is bare.

use super::Annotated;
use crate::chess::Position;
use crate::game::{EditError, Game, NodeId};
use crate::review::Mark;

/// `B` is the better move, `R` the reply, `N` a number, and `S` one of [`SPOILS`].
const REASONS: [&str; 7] = [
    "allows mate in N",
    "gives stalemate",
    "misses mate in N with B",
    "loses S to R",
    "misses B, which wins S",
    "allows R; B was better",
    "B was better",
];

/// A longer one comes before any that it starts with.
const SPOILS: [&str; 11] = [
    "the queen for a rook",
    "the queen for a bishop",
    "the queen for a knight",
    "the queen for a queen",
    "the queen",
    "the rook",
    "the bishop",
    "the knight",
    "the exchange",
    "a pawn",
    "material",
];

/// Takes the notes off one move. Each pass of that version added one more reason and line.
pub fn erase(game: &mut Game, id: NodeId) -> Result<(), EditError> {
    let Annotated { mut comment, nags, mut bare_variations, .. } = Annotated::read(game, id)?;
    let errors = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder].map(|mark| mark as u8);
    let ply = game.node(id).and_then(|node| node.ply()).ok_or(EditError::Root)?;
    let (before, after) = (ply.before, ply.after());
    if comment.eval.is_none() || nags.first().is_none_or(|nag| !errors.contains(nag)) {
        return Ok(());
    }
    bare_variations.retain(|variation| variation.lead.is_empty());
    while let Some(line) = bare_variations.pop() {
        let better = before.san(line.moves[0]);
        let mut rests = REASONS.iter().filter_map(|it| strip(&comment.text, it, &better, &after));
        let Some(rest) = rests.next() else { break };
        comment.text = rest.into();
        game.delete(line.first)?;
        game.set_nags(id, &nags[1..])?;
        game.set_comment(id, &comment.to_string())?;
    }
    Ok(())
}

/// What follows the reason at the start of `text`, if it has this form.
fn strip<'a>(mut text: &'a str, form: &str, better: &str, after: &Position) -> Option<&'a str> {
    for symbol in form.chars() {
        text = match symbol {
            'B' => text.strip_prefix(better)?,
            'R' => {
                let (reply, rest) = text.split_at(text.find([' ', ';', '.']).unwrap_or(text.len()));
                after.parse_move(reply).ok().map(|_| rest)?
            }
            'N' => {
                let is_digit = |c: char| c.is_ascii_digit();
                text.strip_prefix(is_digit)?.trim_start_matches(is_digit)
            }
            'S' => SPOILS.iter().find_map(|spoils| text.strip_prefix(spoils))?,
            _ => text.strip_prefix(symbol)?,
        };
    }
    text.strip_prefix(". ").or(text.strip_prefix(' ')).or(text.is_empty().then_some(text))
}
