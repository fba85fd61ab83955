//! Writing a game as PGN, and comparing two games by what is written of them.

use super::{Game, Visit};
use crate::chess::{Position, Variant};
use crate::notation::pgn::{GameResult, Writer};

/// The seven tag roster less `Result`, each with the value that means unknown.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

impl Game {
    /// The game in PGN's export format: the seven standard tags, the others in ASCII order, and
    /// the whole tree in lines of under 80 columns.
    pub fn pgn(&self) -> String {
        let mut writer = Writer::default();
        self.exported_tags().iter().for_each(|(name, value)| writer.tag(name, value));
        writer.comment(self.root().comment());
        for visit in self.walk() {
            match visit {
                Visit::Move(_, ply) => {
                    writer.play(&ply.before, ply.mv, &ply.comment_before);
                    ply.nags.iter().for_each(|&nag| writer.glyph(nag));
                    writer.comment(&ply.comment);
                }
                Visit::Open => writer.open_variation(),
                Visit::Close => writer.close_variation(),
            }
        }
        writer.finish(self.result())
    }

    fn exported_tags(&self) -> Vec<(String, String)> {
        let given = |name: &str| {
            self.tags().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        let (start, result) = (self.start(), self.result());
        // A forfeit such as `0-0` is none of PGN's four results, so only the tag can hold it.
        let forfeit = given("Result").filter(|value| {
            result == GameResult::Unfinished
                && value.contains('-')
                && GameResult::read(value.trim()).is_none()
        });
        let (result, fen) = (result.to_string(), start.fen());

        let mut tags =
            ROSTER.map(|(name, unknown)| (name, given(name).unwrap_or(unknown))).to_vec();
        tags.push(("Result", forfeit.unwrap_or(&result)));
        let roster = tags.len();
        if *start != Position::standard() {
            tags.extend([("FEN", fen.as_str()), ("SetUp", "1")]);
        }
        let variant = (start.variant() == Variant::Chess960).then_some("Chess960");
        tags.extend(variant.or(given("Variant")).map(|variant| ("Variant", variant)));
        let settled: Vec<&str> = tags.iter().map(|tag| tag.0).chain(["FEN", "SetUp"]).collect();
        let is_settled = |name: &str| settled.iter().any(|done| done.eq_ignore_ascii_case(name));
        tags.extend(self.tags().filter(|(name, _)| !is_settled(name)));

        let mut tags: Vec<_> = tags.iter().map(|tag| Writer::clean_tag(tag.0, tag.1)).collect();
        tags[roster..].sort_by(|a, b| a.0.cmp(&b.0));
        tags
    }

    /// The walk, less the ids, which depend on the order in which the tree was made.
    fn shape(&self) -> impl Iterator<Item: PartialEq> {
        self.walk().map(|visit| match visit {
            Visit::Move(_, ply) => (Some(ply), 0),
            Visit::Open => (None, 1),
            Visit::Close => (None, -1),
        })
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.root().comment() == other.root().comment()
            && self.exported_tags() == other.exported_tags()
            && self.shape().eq(other.shape())
    }
}

impl Eq for Game {}
