//! All that the page shows of a game.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::notes::Figures;
use super::record::OpenGame;
use super::remarks::{Remarks, shown_eval};
use super::scene::{Captures, Scene, Walker};
use crate::review::{Note, move_symbol};
use crate::{Comment, Game, Move, Node, NodeId, Outcome, Visit};

/// The commonest glyphs that are not marks.
#[rustfmt::skip]
const GLYPHS: [(u8, &str); 11] = [
    (7, "□"), (10, "="), (13, "∞"), (14, "+="), (15, "=+"), (16, "±"), (17, "∓"), (18, "+−"),
    (19, "−+"), (22, "⊙"), (146, "N"),
];

/// What the review says of a marked move. The fields are named as in `analyse`'s JSON.
#[derive(Serialize)]
struct Lesson {
    reason: String,
    better: Vec<Scene>,
    refutation: Vec<Scene>,
    continuation: Vec<Scene>,
}

/// The nodes whose scenes the page already has, each with its place in the page's list. Scenes are
/// most of a view, and an edit changes few of them.
#[derive(Default)]
pub struct Known(HashMap<NodeId, usize>);

impl Known {
    /// Those of a game's view, less the end of the main line, where the status tells of the result.
    pub fn of(game: &Game) -> Self {
        let mut places = places(game);
        places.remove(&game.end().id());
        Self(places)
    }
}

/// Where each node comes in a view's list: the root, then the moves as PGN gives them.
fn places(game: &Game) -> HashMap<NodeId, usize> {
    let moves = game.walk().filter_map(|visit| match visit {
        Visit::Move(node, _) => Some(node.id()),
        _ => None,
    });
    std::iter::once(game.root().id()).chain(moves).zip(0..).collect()
}

#[derive(Serialize)]
#[serde(untagged)]
enum SceneOrPlace {
    Scene(Box<Scene>),
    Place(usize),
}

impl From<Scene> for SceneOrPlace {
    fn from(scene: Scene) -> Self {
        Self::Scene(scene.into())
    }
}

#[derive(Serialize)]
pub struct ViewNode {
    scene: SceneOrPlace,
    /// Its parent's place in the list.
    parent: Option<usize>,
    #[serde(flatten)]
    remarks: Remarks,
    /// The comment that leads up to the move.
    #[serde(skip_serializing_if = "String::is_empty")]
    preface: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<&'static str>,
    /// Glyphs that judge the position, such as `±`.
    #[serde(skip_serializing_if = "String::is_empty")]
    glyphs: String,
    #[serde(flatten)]
    lesson: Option<Lesson>,
}

impl ViewNode {
    fn new(scene: SceneOrPlace, comment: &str) -> Self {
        Self {
            scene,
            parent: None,
            remarks: comment.into(),
            preface: String::new(),
            mark: None,
            glyphs: String::new(),
            lesson: None,
        }
    }

    /// A move that is not in the tree, with its note.
    pub fn judged(before: &Walker, mv: Move, note: &Note) -> Self {
        let after = before.after(mv);
        let mut node = Self::new(after.scene().into(), "");
        node.take_note(note, before, &after);
        node
    }

    fn take_note(&mut self, note: &Note, before: &Walker, after: &Walker) {
        self.remarks.eval = shown_eval(note.eval);
        let Some(mark) = note.mark else { return };
        let replies = |is_wanted| if is_wanted { after.line(&note.refutation) } else { Vec::new() };
        self.mark = Some(mark.symbol());
        self.lesson = Some(Lesson {
            reason: note.reason.clone(),
            better: before.line(&note.better),
            refutation: replies(!mark.is_praise()),
            continuation: replies(mark.is_praise()),
        });
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// The root, and then every move in the order of PGN.
    nodes: Vec<ViewNode>,
    tags: Map<String, Value>,
    /// Set once the game is over.
    result: Option<String>,
    /// Whether the result is one that the last position does not account for.
    is_declared: bool,
    can_claim: bool,
    figures: Option<Figures>,
}

impl View {
    pub fn new(open: &OpenGame, known: &Known) -> Result<Self, String> {
        let OpenGame { game, review, .. } = open;
        let result = open.end().map(|(result, _)| result.to_string());
        Ok(Self {
            nodes: nodes(open, known)?,
            tags: game.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            is_declared: open.declared_end().is_some(),
            can_claim: result.is_none() && game.outcome().is_some_and(Outcome::needs_claim),
            result,
            figures: review.as_ref().and_then(|review| review.figures),
        })
    }
}

fn nodes(open: &OpenGame, known: &Known) -> Result<Vec<ViewNode>, String> {
    let game = &open.game;
    let notes = open.review.as_ref().map(|review| review.notes(game)).transpose()?;
    let mut notes = notes.into_iter().flatten();
    let walker = |node, captures: &Captures| Walker::at(node, captures.clone(), open.rules);
    let scene = |node, captures: &Captures| {
        let id = Node::id(node);
        let is_end = id == game.end().id();
        if let Some(&place) = known.0.get(&id).filter(|_| !is_end) {
            return SceneOrPlace::Place(place);
        }
        let mut scene = walker(node, captures).scene();
        if let Some(words) = is_end.then(|| open.declared_end()).flatten() {
            scene.status = words;
        }
        scene.into()
    };
    let mut captures = vec![Captures::default()];
    let mut nodes = vec![ViewNode::new(scene(game.root(), &captures[0]), game.root().comment())];
    let places = places(game);

    for visit in game.walk() {
        let Visit::Move(node, ply) = visit else { continue };
        let before = node.parent().unwrap_or(game.root());
        let parent = places[&before.id()];
        captures.push(captures[parent].clone().after(&ply.before, ply.mv));
        let taken = &captures[nodes.len()];
        let mut shown = ViewNode {
            parent: Some(parent),
            preface: Comment::from(ply.comment_before.as_str()).text,
            mark: ply.nags.iter().copied().find_map(move_symbol),
            glyphs: GLYPHS.iter().filter(|it| ply.nags.contains(&it.0)).map(|it| it.1).collect(),
            ..ViewNode::new(scene(node, taken), &ply.comment)
        };
        if node.is_on_main_line()
            && let Some(note) = notes.next().flatten()
        {
            shown.take_note(&note, &walker(before, &captures[parent]), &walker(node, taken));
        }
        nodes.push(shown);
    }
    Ok(nodes)
}
