//! Ranking the moves of a position that is in the tables.

use std::cmp::Reverse;

use shakmaty_syzygy::Wdl;

use super::deadline::{Deadline, FIFTY_MOVES};
use super::{Probe, Tablebases};
use crate::chess::Move;
use crate::game::History;

/// Until a win would take the fifty-move counter past this, the search may choose among all wins.
const SAFE_CLOCK: u32 = 80;

/// What the tables say of a move.
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub mv: Move,
    /// 1, 0 or -1 for the mover, unless the tables cannot tell whether the fifty moves suffice.
    pub result: Option<i32>,
    /// Larger is better. First the result, doubled so that a doubtful one fits between; then who
    /// wins should nobody claim a draw; then the haste of a winner or the delay of a loser.
    pub rank: (i32, i32, i32),
}

/// The moves of a position, best first.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    pub moves: Vec<Ranked>,
    /// Whether DTZ files were there. Without them the ranks keep a win but do not bring it nearer.
    pub has_distances: bool,
}

impl Tablebases {
    /// Ranks `moves`, if the tables have them all. A close call under the fifty-move rule takes
    /// some work, which is given up once `has_time` is false.
    pub(crate) fn rank(
        &self,
        history: &History,
        moves: &[Move],
        has_time: &dyn Fn() -> bool,
    ) -> Probe<Ranking> {
        if history.position().board().occupied().len() > self.pieces() {
            return Ok(None);
        }
        let mut ranker = Ranker {
            tablebases: self,
            history,
            deadline: Deadline::new(self, has_time),
            // The search has gone round in a circle, so it gets no more choice.
            is_hurried: !history.repeated_keys().is_empty(),
            has_distances: true,
        };
        let ranked: Probe<Vec<Ranked>> = moves.iter().map(|&mv| ranker.rank(mv)).collect();
        Ok(ranked?.map(|mut moves| {
            if !ranker.has_distances {
                moves.iter_mut().for_each(|ranked| ranked.rank.2 = 0);
            }
            moves.sort_by_key(|ranked| Reverse(ranked.rank));
            Ranking { moves, has_distances: ranker.has_distances }
        }))
    }
}

struct Ranker<'a> {
    tablebases: &'a Tablebases,
    history: &'a History,
    deadline: Deadline<'a>,
    is_hurried: bool,
    has_distances: bool,
}

impl Ranker<'_> {
    fn rank(&mut self, mv: Move) -> Probe<Ranked> {
        let mut after = self.history.clone();
        after.make(mv);
        let (position, clock) = (after.position(), after.position().halfmove_clock());
        if position.is_checkmate() {
            return Ok(Some(Ranked { mv, result: Some(1), rank: (2, 1, 1) }));
        }
        let Some(wdl) = self.tablebases.wdl(position)? else { return Ok(None) };
        let sign = -wdl.signum();
        let is_slow = matches!(wdl, Wdl::CursedWin | Wdl::BlessedLoss);
        // Half-moves from after the move to the capture, pawn move or mate that makes progress.
        let distance = match clock {
            _ if sign == 0 => Some(0),
            0 => Some(if is_slow { FIFTY_MOVES } else { 0 }),
            _ => self.tablebases.dtz(position)?.map(|dtz| dtz.ignore_rounding().0.unsigned_abs()),
        };
        self.has_distances &= distance.is_some();

        let is_in_time = match () {
            () if sign == 0 || after.is_draw() && clock < FIFTY_MOVES => Some(false),
            () if !self.tablebases.fifty_move_rule => Some(true),
            () if is_slow || clock >= FIFTY_MOVES => Some(false),
            () if clock == 0 => Some(true),
            () if distance.is_some() => self.deadline.is_met(position, sign < 0)?,
            // WDL files speak only of a counter that has just been reset.
            () => (clock == 1).then_some(true),
        };
        let distance = distance.unwrap_or(0);
        let at_leisure = sign > 0 && !self.is_hurried && clock + distance < SAFE_CLOCK;
        let outlook = match is_in_time {
            Some(false) => 0,
            None if self.has_distances => sign,
            _ => 2 * sign,
        };
        Ok(Some(Ranked {
            mv,
            result: is_in_time.map(|is_in_time| sign * i32::from(is_in_time)),
            rank: (outlook, sign, if at_leisure { 0 } else { -sign * (1 + distance as i32) }),
        }))
    }
}
