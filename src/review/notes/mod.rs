//! Writing judgements into a game, beside all that it had, and taking them out again.

mod label;
mod unlabelled;

use super::mark::move_symbol;
use super::material::listed;
use super::{Judgement, Mark, Player, Review};
use crate::chess::{Color, Move};
use crate::game::{EditError, Game, Node, NodeId};
use crate::notation::pgn::{Comment, Evaluation};
use crate::score::Score;
use label::Label;

/// The tag, and its value, of a game in which all of Kouprey's notes have labels.
const SIGNATURE: (&str, &str) = ("AnalysedBy", "Kouprey");

impl From<Score> for Evaluation {
    fn from(score: Score) -> Self {
        score.mate_in().map_or(Self::Centipawns(score.centipawns()), Self::Mate)
    }
}

/// What is written on one move.
pub struct Note {
    pub eval: Evaluation,
    pub mark: Option<Mark>,
    pub reason: String,
    pub better: Vec<Move>,
    /// From the reply on. For a praised move it is the continuation.
    pub refutation: Vec<Move>,
}

impl From<&Judgement> for Note {
    fn from(judgement: &Judgement) -> Self {
        Self {
            eval: judgement.score_after().into(),
            mark: judgement.mark(),
            reason: judgement.reason(),
            better: judgement.better_line().to_vec(),
            refutation: [judgement.refutation(), judgement.continuation()].concat(),
        }
    }
}

impl Review<'_> {
    /// The game with an `[%eval]` for each move; a mark, a reason and its lines where they are due;
    /// and each player's figures as tags. These replace any that Kouprey wrote before.
    pub fn annotated(&self) -> Game {
        let mut game = without_notes(self.game);
        for (node, judgement) in main_line(&game).into_iter().zip(&self.judgements) {
            if let Some(judgement) = judgement {
                annotate(&mut game, node, &judgement.into())
                    .expect("the judgement is of this move");
            }
        }
        for color in Color::ALL {
            set_figures(&mut game, color, &self.player(color));
        }
        game
    }
}

fn main_line(game: &Game) -> Vec<NodeId> {
    std::iter::successors(game.root().next(), |node| node.next()).map(Node::id).collect()
}

/// The game without the marks, reasons and lines that Kouprey wrote on its main line, and with the
/// marks that they replaced. Scores stay.
pub fn without_notes(game: &Game) -> Game {
    let mut plain = game.clone();
    let is_unlabelled = game.tag("WhiteBlunders").is_some() && game.tag(SIGNATURE.0).is_none();
    for node in main_line(&plain) {
        let erased = erase(&mut plain, node);
        let erased = erased.and_then(|()| match is_unlabelled {
            true => unlabelled::erase(&mut plain, node),
            false => Ok(()),
        });
        erased.expect("no node of the main line is deleted");
    }
    plain
}

/// Writes a note on the move that leads to a node, in place of any that Kouprey wrote there.
pub fn annotate(game: &mut Game, id: NodeId, note: &Note) -> Result<(), EditError> {
    erase(game, id)?;
    let Annotated { parent, mv, mut comment, nags, .. } = Annotated::read(game, id)?;
    comment.others.retain(|(name, _)| name != "eval");
    (comment.eval, comment.depth) = (Some(note.eval), None);
    let Some(mark) = note.mark else { return game.set_comment(id, &comment.to_string()) };

    let (replaced, mut nags): (Vec<u8>, Vec<u8>) =
        nags.iter().partition(|&&nag| move_symbol(nag).is_some());
    nags.insert(0, mark as u8);
    game.set_nags(id, &nags)?;

    let others = replaced.iter().filter(|&&nag| nag != mark as u8);
    let others: Vec<String> = others.filter_map(|&nag| Some(move_symbol(nag)?.into())).collect();
    let mut words = note.reason.clone();
    if !others.is_empty() {
        words += &format!(" (was marked {})", listed(others));
    }
    if !comment.text.is_empty() {
        words.push('.');
    }
    Label::new(mark, &words, replaced).attach(&words, &mut comment);
    game.set_comment(id, &comment.to_string())?;

    let after_move = mv.filter(|_| !note.refutation.is_empty());
    let after_move = after_move.map(|mv| [&[mv], &note.refutation[..]].concat());
    let heading = if mark.is_praise() { "The idea:" } else { "Refutation:" };
    for (heading, moves) in [("Better:", &note.better), (heading, &after_move.unwrap_or_default())]
    {
        if let Some(&first) = game.add_line(parent, moves.iter().copied())?.first() {
            game.set_comment_before(first, &label::of_line(heading, moves))?;
        }
    }
    Ok(())
}

/// Sets one side's tags, such as `WhiteAccuracy`.
pub fn set_figures(game: &mut Game, color: Color, player: &Player) {
    let Player { accuracy, inaccuracies, mistakes, blunders } = *player;
    if let Some(accuracy) = accuracy {
        game.set_tag(&format!("{color}Accuracy"), &format!("{accuracy:.1}"));
    }
    let counts = [("Inaccuracies", inaccuracies), ("Mistakes", mistakes), ("Blunders", blunders)];
    for (name, count) in counts {
        game.set_tag(&format!("{color}{name}"), &count.to_string());
    }
    if game.tag(SIGNATURE.0).is_none() {
        game.set_tag(SIGNATURE.0, SIGNATURE.1);
    }
}

/// Takes the labelled notes off one move. What the user has changed since is the user's, and stays.
fn erase(game: &mut Game, id: NodeId) -> Result<(), EditError> {
    let Annotated { mut comment, mut nags, bare_variations, .. } = Annotated::read(game, id)?;
    for variation in bare_variations.iter().filter(|it| label::fits_line(&it.lead, &it.moves)) {
        game.delete(variation.first)?;
    }
    let Some(label) = Label::detach(&mut comment) else { return Ok(()) };
    nags.retain(|&nag| nag != label.mark);
    if nags.iter().all(|&nag| move_symbol(nag).is_none()) {
        nags.splice(..0, label.replaced);
    }
    game.set_nags(id, &nags)?;
    game.set_comment(id, &comment.to_string())
}

/// A copy of what stands on one move.
struct Annotated {
    parent: NodeId,
    mv: Option<Move>,
    comment: Comment,
    nags: Vec<u8>,
    /// The variations after it that have no notes or branches of their own.
    bare_variations: Vec<Variation>,
}

struct Variation {
    first: NodeId,
    /// The comment that opens it.
    lead: String,
    moves: Vec<Move>,
}

impl Annotated {
    fn read(game: &Game, id: NodeId) -> Result<Self, EditError> {
        let node = game.node(id).ok_or(EditError::NoSuchNode)?;
        let (ply, parent) = node.ply().zip(node.parent()).ok_or(EditError::Root)?;
        let later = parent.children().skip_while(|child| child.id() != id).skip(1);
        Ok(Self {
            parent: parent.id(),
            mv: ply.mv,
            comment: Comment::from(node.comment()),
            nags: ply.nags.clone(),
            bare_variations: later.filter_map(Variation::if_bare).collect(),
        })
    }
}

impl Variation {
    fn if_bare(first: Node) -> Option<Self> {
        let bare_move = |node: Node| {
            let ply = node.ply()?;
            let has_lead = node.id() != first.id() && !ply.comment_before.is_empty();
            let has_notes = has_lead || !ply.comment.is_empty() || !ply.nags.is_empty();
            ply.mv.filter(|_| !has_notes && node.children().count() <= 1)
        };
        let nodes = std::iter::successors(Some(first), |node| node.next());
        let moves = nodes.map(bare_move).collect::<Option<_>>()?;
        Some(Self { first: first.id(), lead: first.ply()?.comment_before.clone(), moves })
    }
}
