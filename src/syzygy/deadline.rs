//! Whether a win comes before the fifty moves run out.
//!
//! A table's distance to zeroing (DTZ) may be rounded down by one half-move. Where that half-move
//! decides, the answer is found by playing on through the tables until the doubt is gone.

use std::collections::HashMap;

use shakmaty_syzygy::MaybeRounded;

use super::{Probe, Tablebases};
use crate::chess::Position;
pub(super) use crate::game::FIFTY_MOVES;
/// The most doubtful positions that are played through for one search.
const MOST_DOUBTS: usize = 2000;

pub struct Deadline<'a> {
    tablebases: &'a Tablebases,
    has_time: &'a dyn Fn() -> bool,
    /// The doubtful positions. Each is in doubt at only one value of the counter.
    settled: HashMap<u64, Option<bool>>,
}

impl<'a> Deadline<'a> {
    pub fn new(tablebases: &'a Tablebases, has_time: &'a dyn Fn() -> bool) -> Self {
        Self { tablebases, has_time, settled: HashMap::new() }
    }

    /// Whether the attacker, who is the side to move or else the other, wins in time. There is
    /// no answer if a table is missing or the work had to be given up.
    pub fn is_met(&mut self, position: &Position, attacker_moves: bool) -> Probe<bool> {
        let (clock, wanted) = (position.halfmove_clock(), if attacker_moves { 1 } else { -1 });
        if position.is_checkmate() {
            return Ok(Some(!attacker_moves));
        }
        if clock == 0 {
            return Ok(self.tablebases.result(position)?.map(|result| result == wanted));
        }
        let Some(dtz) = self.tablebases.dtz(position)? else { return Ok(None) };
        let distance = dtz.ignore_rounding().0;
        let earliest = clock + distance.unsigned_abs();
        if distance.signum() != wanted || earliest > FIFTY_MOVES {
            return Ok(Some(false));
        }
        if earliest < FIFTY_MOVES || matches!(dtz, MaybeRounded::Precise(_)) {
            return Ok(Some(true));
        }
        if let Some(&answer) = self.settled.get(&position.key()) {
            return Ok(answer);
        }
        if self.settled.len() >= MOST_DOUBTS || !(self.has_time)() {
            return Ok(None);
        }
        let answer = self.play_on(position, attacker_moves)?;
        self.settled.insert(position.key(), answer);
        Ok(answer)
    }

    /// The attacker needs one move that wins in time, and the defender one after which none does.
    fn play_on(&mut self, position: &Position, attacker_moves: bool) -> Probe<bool> {
        let mut answer = Some(!attacker_moves);
        for mv in position.legal_moves() {
            match self.is_met(&position.after(mv), !attacker_moves)? {
                Some(is_met) if is_met == attacker_moves => return Ok(Some(is_met)),
                Some(_) => {}
                None => answer = None,
            }
        }
        Ok(answer)
    }
}
