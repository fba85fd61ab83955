//! What many games say about one player.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::player::Tally;
use super::summary::tenths;
use super::{Judgement, Motif, Player, Review};
use crate::chess::{Color, Position, Role};
use crate::game::{Game, Ply};
use crate::notation::pgn::{Comment, GameResult};

/// The last move of the opening.
const OPENING_MOVES: u32 = 10;
/// The most pieces in an endgame, for both sides together and without kings and pawns.
const ENDGAME_PIECES: usize = 6;
/// A player is in time trouble with less than one part in this many of the starting time.
const TIME_TROUBLE_PARTS: u32 = 10;
const DECIDING_MOMENTS: usize = 3;

/// One player's figures, gathered game by game.
#[derive(Default, Serialize)]
pub struct Lesson {
    pub name: String,
    pub games: usize,
    wins: usize,
    draws: usize,
    losses: usize,
    overall: Tally,
    stages: Stages,
    #[serde(serialize_with = "commonest_first")]
    allowed: BTreeMap<Motif, usize>,
    #[serde(serialize_with = "commonest_first")]
    missed: BTreeMap<Motif, usize>,
    /// None until a move with a clock is met.
    clock: Option<ByClock>,
    deciding: Vec<Value>,
}

#[derive(Default, Serialize)]
struct Stages {
    opening: Tally,
    middlegame: Tally,
    endgame: Tally,
}

#[derive(Default, Serialize)]
struct ByClock {
    time_trouble: Tally,
    otherwise: Tally,
}

/// Whether a game's tag gives this name for a side, in capitals or not.
pub fn plays(name: &str, game: &Game, color: Color) -> bool {
    let plain = |name: &str| name.trim().to_lowercase();
    game.tag(&color.to_string()).is_some_and(|tag| plain(tag) == plain(name))
}

impl Lesson {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Takes in a game if the player played it. `file` and `number` say where it is.
    pub fn add(&mut self, review: &Review, file: &str, number: usize) {
        let game = review.game;
        let own_colors: Vec<Color> =
            Color::ALL.into_iter().filter(|&color| plays(&self.name, game, color)).collect();
        let Some(&color) = own_colors.first() else { return };
        self.games += 1;
        match (game.result(), color) {
            (GameResult::Unfinished, _) => {}
            (GameResult::Draw, _) => self.draws += 1,
            (GameResult::WhiteWins, Color::White) | (GameResult::BlackWins, Color::Black) => {
                self.wins += 1
            }
            _ => self.losses += 1,
        }
        let starting_time = starting_time(game);
        for (ply, judgement) in review.moves() {
            if let Some(judgement) = judgement.filter(|_| own_colors.contains(&ply.before.turn())) {
                self.add_move(ply, judgement, starting_time);
            }
        }
        self.deciding.push(json!({
            "file": file,
            "game": number,
            "color": color.adjective(),
            "opponent": game.tag(&(!color).to_string()),
            "result": game.result().to_string(),
            "moments": deciding_moments(review),
        }));
    }

    fn add_move(&mut self, ply: &Ply, judgement: &Judgement, starting_time: Duration) {
        self.overall.add(judgement);
        self.stages.of(&ply.before).add(judgement);
        for &motif in judgement.motifs() {
            *self.allowed.entry(motif).or_default() += 1;
        }
        for &motif in judgement.missed_motifs() {
            *self.missed.entry(motif).or_default() += 1;
        }
        if let Some(left) = clock(ply) {
            let ByClock { time_trouble, otherwise } = self.clock.get_or_insert_default();
            let is_short = left < starting_time / TIME_TROUBLE_PARTS;
            if is_short { time_trouble } else { otherwise }.add(judgement);
        }
    }
}

impl Stages {
    fn of(&mut self, position: &Position) -> &mut Tally {
        let board = position.board();
        let pieces = board.occupied() & !board.role(Role::Pawn) & !board.role(Role::King);
        if pieces.len() <= ENDGAME_PIECES {
            &mut self.endgame
        } else if position.move_number() <= OPENING_MOVES {
            &mut self.opening
        } else {
            &mut self.middlegame
        }
    }
}

fn clock(ply: &Ply) -> Option<Duration> {
    Comment::from(ply.comment.as_str()).clock
}

/// The seconds of a `TimeControl` tag such as `180+2`, or else the most that a clock shows.
fn starting_time(game: &Game) -> Duration {
    let seconds = game.tag("TimeControl").and_then(|tag| tag.split('+').next()?.parse().ok());
    let tagged = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    tagged.or_else(|| game.plies().iter().filter_map(clock).max()).unwrap_or_default()
}

/// The bad moves of either side that lost most, in the order in which they were played.
fn deciding_moments(review: &Review) -> Vec<Value> {
    let errors = (1..).zip(review.moves()).filter_map(|(count, (ply, judgement))| {
        let mark = judgement?.mark().filter(|mark| !mark.is_praise())?;
        Some((count, ply, judgement?, mark))
    });
    let mut errors: Vec<(usize, _, _, _)> = errors.collect();
    errors.sort_by(|a, b| b.2.loss().total_cmp(&a.2.loss()));
    errors.truncate(DECIDING_MOMENTS);
    errors.sort_by_key(|&(count, ..)| count);
    let moments = errors.into_iter().map(|(count, ply, judgement, mark)| {
        json!({
            "ply": count,
            "number": ply.before.move_number(),
            "color": ply.before.turn().adjective(),
            "san": ply.san(),
            "mark": mark.symbol(),
            "loss": tenths(judgement.loss()),
            "reason": judgement.reason(),
        })
    });
    moments.collect()
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Figures {
            moves: usize,
            #[serde(flatten)]
            player: Player,
        }
        Figures { moves: self.choices, player: (*self).into() }.serialize(serializer)
    }
}

fn commonest_first<S: Serializer>(
    counts: &BTreeMap<Motif, usize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let entry = |(motif, count): (&Motif, _)| json!({ "motif": motif.name(), "words": motif.words(), "count": count });
    serializer.collect_seq(counts.into_iter().map(entry))
}
