//! Handing out a node's moves, likeliest first. Most nodes end after a move or two, so each
//! stage is generated only when it is reached.

use arrayvec::ArrayVec;

use super::HouseRules;
use super::history::{Context, MoveStatistics};
use super::threats::{Threats, checking_squares};
use super::tunables::*;
use crate::chess::movegen::{Each, Filter};
use crate::chess::{MAX_MOVES, Move, Role, exchange_value};
use crate::cpu::Cpu;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// A move below its score, so that comparing two numbers compares the scores.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    const HIGHEST: Self = Self(i32::MAX);
    const PADDING: Self = Self(i32::MIN);

    #[inline(always)]
    fn new(mv: Move, score: i32) -> Self {
        // Scores stay within ±2¹⁷, and their last two bits do not matter.
        Self((score >> 2) << 16 | i32::from(mv.bits()))
    }

    #[inline(always)]
    fn mv(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    fn score(self) -> i32 {
        self.0 >> 16 << 2
    }
}

/// The moves of a stage are compared this many at a time, as one vector.
const LANES: usize = 16;

type Moves = ArrayVec<Ranked, { MAX_MOVES + LANES }>;

/// Room for a node's moves. It is apart from the picker so that building one copies nothing.
pub struct MoveBuffer {
    /// The moves of the stage, then padding.
    moves: Moves,
    /// The captures put off as bad.
    put_off: ArrayVec<Ranked, MAX_MOVES>,
}

impl MoveBuffer {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), put_off: ArrayVec::new() }
    }
}

pub struct Picker<'a> {
    stage: Stage,
    table_move: Option<Move>,
    buffer: &'a mut MoveBuffer,
    /// The best of the stage's moves that are still to come.
    upcoming: Ranked,
    bad_given: usize,
    /// Whether captures that lose their exchange wait until after the quiet moves.
    sifts: bool,
    pub wants_quiets: bool,
}

impl<'a> Picker<'a> {
    /// Every move. The table move must be legal.
    #[inline(always)]
    pub fn all(buffer: &'a mut MoveBuffer, table_move: Option<Move>) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move,
            buffer,
            upcoming: Ranked::PADDING,
            bad_given: 0,
            sifts: true,
            wants_quiets: true,
        }
    }

    /// Captures and queen promotions, for a caller that does its own exchange test.
    #[inline(always)]
    pub fn noisy(buffer: &'a mut MoveBuffer, table_move: Option<Move>) -> Self {
        Self { sifts: false, wants_quiets: false, ..Self::all(buffer, table_move) }
    }

    /// Whether the last move handed out was a capture that loses its exchange.
    #[inline(always)]
    pub fn is_at_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        cpu: Cpu,
        statistics: &MoveStatistics,
        context: &Context,
        threats: &Threats,
    ) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::ListNoisy;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            cpu.run(
                #[inline(always)]
                || list_noisy(&mut self.buffer.moves, statistics, context),
            );
            self.upcoming = self.best_below(Ranked::HIGHEST);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(best) = self.take_best() {
                // The better its history, the more a capture may seem to lose.
                if !self.sifts || context.position.exchange_gains(best.mv()?, -best.score() / 48) {
                    return best.mv();
                }
                self.buffer.put_off.push(best);
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.buffer.moves.clear();
                cpu.run(
                    #[inline(always)]
                    || list_quiet(&mut self.buffer.moves, statistics, context, threats),
                );
                self.upcoming = self.best_below(Ranked::HIGHEST);
            }
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some(best) = self.take_best()
            {
                return best.mv();
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_given += 1;
        self.buffer.put_off.get(self.bad_given - 1)?.mv()
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        loop {
            let (best, mv) = (self.upcoming, self.upcoming.mv()?);
            self.upcoming = self.best_below(best);
            if Some(mv) != self.table_move {
                return Some(best);
            }
        }
    }

    /// Finding the best each time is cheaper than sorting moves that will never be tried.
    #[inline(always)]
    fn best_below(&self, limit: Ranked) -> Ranked {
        const NONE: i32 = Ranked::PADDING.0;
        let mut best = [NONE; LANES];
        for chunk in self.buffer.moves.as_chunks::<LANES>().0 {
            for (best, ranked) in best.iter_mut().zip(chunk) {
                *best = (*best).max(if ranked.0 < limit.0 { ranked.0 } else { NONE });
            }
        }
        Ranked(best.into_iter().fold(NONE, i32::max))
    }
}

#[inline(always)]
fn list_noisy(moves: &mut Moves, statistics: &MoveStatistics, context: &Context) {
    let position = context.position;
    position.generate(
        Filter::NOISY,
        &mut Each(
            #[inline(always)]
            |mv| moves.push(Ranked::new(mv, 0)),
        ),
    );
    obey(context.rules, moves);
    for ranked in moves.iter_mut() {
        let Some(mv) = ranked.mv() else { continue };
        let queening =
            if mv.promotion() == Some(Role::Queen) { exchange_value(Role::Queen) } else { 0 };
        let gain = position.captured_role(mv).map_or(0, exchange_value) + queening;
        *ranked = Ranked::new(mv, 12 * gain + statistics.noisy(context, mv));
    }
    pad(moves);
}

#[inline(always)]
fn list_quiet(
    moves: &mut Moves,
    statistics: &MoveStatistics,
    context: &Context,
    threats: &Threats,
) {
    let position = context.position;
    statistics.prefetch_quiet(context);
    position.generate(
        Filter::QUIET,
        &mut Each(
            #[inline(always)]
            |mv| moves.push(Ranked::new(mv, 0)),
        ),
    );
    obey(context.rules, moves);
    // Or the compiler picks among the six sets by a jump, which is often mispredicted.
    let checks = std::hint::black_box(checking_squares(position));
    for ranked in moves.iter_mut() {
        let Some(mv) = ranked.mv() else { continue };
        let role = position.mover(mv).role();
        let safe_check = checks[role.index()].contains(mv.to())
            && (!threats.all().contains(mv.to()) || position.exchange_gains(mv, 0));
        let hints =
            check_order() * i32::from(safe_check) + escape_order() * threats.escape(role, mv);
        *ranked = Ranked::new(mv, statistics.quiet_order(context, mv) + hints);
    }
    pad(moves);
}

/// Fills the last vector.
#[inline(always)]
fn pad(moves: &mut Moves) {
    let len = moves.len().next_multiple_of(LANES);
    let _ = moves.try_extend_from_slice(&[Ranked::PADDING; LANES]);
    moves.truncate(len);
}

/// Drops the moves that house rules forbid. The ordinary search pays one test for a whole list.
#[inline(always)]
fn obey(rules: HouseRules, moves: &mut Moves) {
    #[cold]
    #[inline(never)]
    fn sift(rules: HouseRules, moves: &mut Moves) {
        moves.retain(|ranked| ranked.mv().is_some_and(|mv| rules.allow(mv)));
    }
    if !rules.are_usual() {
        sift(rules, moves);
    }
}
