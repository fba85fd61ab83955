//! Writing a game back as PGN, with all that it had and the engine's judgements added.

use super::judge::Judgement;
use super::summary::Player;
use crate::chess::{Color, Position};
use crate::game::{Game, Locator, Transcript};
use crate::notation::pgn::{Games, Item, Kind, RawGame, Token, Writer};
use crate::notation::{PieceLetters, Place};

/// The annotated form of `text`, which is the record that `game` was read from.
pub fn annotate(
    text: &str,
    letters: &PieceLetters,
    game: &Game,
    judgements: &[Option<Judgement>],
) -> String {
    let mut games = Games::new(text);
    let Some(Item::Game(raw)) = games.next_item() else { return text.into() };
    let mut notes =
        Notes { writer: Writer::default(), tokens: &raw.tokens, copied: 0, depth: 0, owed: None };
    write_tags(&mut notes.writer, raw, game, judgements);

    let mut main_line = judgements.iter();
    let transcript =
        Transcript::check(raw, letters, &mut Locator::new(text, Place::START), |step| {
            notes.copy_up_to(step.token);
            if step.depth == 0 {
                notes.write_better_line();
            }
            notes.writer.play(step.before, step.mv);
            if step.depth == 0
                && let Some(Some(judgement)) = main_line.next()
            {
                notes.write_judgement(step.before, judgement);
            }
        });
    notes.copy_up_to(raw.tokens.len());
    notes.write_better_line();
    notes.writer.finish(transcript.result)
}

fn write_tags(writer: &mut Writer, raw: &RawGame, game: &Game, judgements: &[Option<Judgement>]) {
    let mut added = Vec::new();
    for color in Color::ALL {
        let Player { accuracy, inaccuracies, mistakes, blunders } =
            Player::new(game, judgements, color);
        added.extend(
            accuracy.map(|accuracy| (format!("{color}Accuracy"), format!("{accuracy:.1}"))),
        );
        let counts =
            [("Inaccuracies", inaccuracies), ("Mistakes", mistakes), ("Blunders", blunders)];
        added.extend(counts.map(|(name, count)| (format!("{color}{name}"), count.to_string())));
    }
    for tag in raw.tags.iter().filter(|tag| added.iter().all(|(name, _)| name != tag.name)) {
        writer.tag(tag.name, &tag.value());
    }
    added.iter().for_each(|(name, value)| writer.tag(name, value));
}

struct Notes<'a> {
    writer: Writer,
    tokens: &'a [Token<'a>],
    /// The tokens before this one have been dealt with.
    copied: usize,
    depth: usize,
    /// A better line that waits until the move's own comments and variations are out.
    owed: Option<(Position, &'a Judgement)>,
}

impl<'a> Notes<'a> {
    /// Copies the tokens before `end`. That one is a move, which the caller writes.
    fn copy_up_to(&mut self, end: usize) {
        for token in self.tokens.get(self.copied..end).unwrap_or_default() {
            match token.kind {
                Kind::Glyph(number) => self.writer.glyph(number),
                Kind::Comment if self.depth > 0 => self.writer.comment(token.comment()),
                Kind::Comment => {
                    without_eval(token.comment()).iter().for_each(|text| self.writer.comment(text))
                }
                Kind::Result(_) if self.depth > 0 => self.writer.comment(token.text),
                Kind::Open => {
                    self.depth += 1;
                    self.writer.open_variation();
                }
                Kind::Close => {
                    self.depth -= 1;
                    self.writer.close_variation();
                }
                _ => {}
            }
        }
        self.copied = end + 1;
    }

    fn write_judgement(&mut self, before: &Position, judgement: &'a Judgement) {
        let glyph = judgement.mark().map(|mark| mark as u8);
        glyph.into_iter().for_each(|number| self.writer.glyph(number));
        while let Some(&Token { kind: Kind::Glyph(number), .. }) = self.tokens.get(self.copied) {
            self.copied += 1;
            if Some(number) != glyph {
                self.writer.glyph(number);
            }
        }
        let reason = glyph.map(|_| judgement.reason(before)).unwrap_or_default();
        self.writer.comment(&format!("[%eval {}] {reason}", judgement.score_after(before)));
        self.owed = glyph.map(|_| (*before, judgement));
    }

    fn write_better_line(&mut self) {
        if let Some((before, judgement)) = self.owed.take() {
            self.writer.open_variation();
            self.writer.line(&before, judgement.better_line());
            self.writer.close_variation();
        }
    }
}

/// A comment less its old `[%eval]`, unless that was all of it: a move can have only one.
fn without_eval(comment: &str) -> Option<String> {
    let parts = comment
        .split_once("[%eval")
        .and_then(|(before, rest)| Some((before, rest.split_once(']')?.1)));
    Some(parts.map_or(comment.into(), |(before, after)| format!("{before}{after}")))
        .filter(|text: &String| !text.trim().is_empty())
}
