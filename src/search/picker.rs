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

/// Room for a node's moves. It is apart from the picker so that building one copies nothing.
pub struct MoveBuffer(ArrayVec<Ranked, MAX_MOVES>);

impl MoveBuffer {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }
}

pub struct Picker<'a> {
    stage: Stage,
    table_move: Option<Move>,
    /// The captures put off as bad, then the moves still to hand out in this stage.
    moves: &'a mut ArrayVec<Ranked, MAX_MOVES>,
    put_off: usize,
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
            moves: &mut buffer.0,
            put_off: 0,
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
                || list_noisy(self.moves, statistics, context),
            );
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(best) = self.take_best() {
                // The better its history, the more a capture may seem to lose.
                if !self.sifts || context.position.exchange_gains(best.mv()?, -best.score() / 48) {
                    return best.mv();
                }
                self.moves.push(best);
                let last = self.moves.len() - 1;
                self.moves.swap(self.put_off, last);
                self.put_off += 1;
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                cpu.run(
                    #[inline(always)]
                    || list_quiet(self.moves, statistics, context, threats),
                );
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
        self.moves[..self.put_off].get(self.bad_given - 1)?.mv()
    }

    /// Finding the best each time is cheaper than sorting moves that will never be tried.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        loop {
            let mut best = i64::MIN;
            for (at, ranked) in self.moves.iter().enumerate().skip(self.put_off) {
                best = best.max(i64::from(ranked.0) << 32 | at as i64);
            }
            let best = (best != i64::MIN).then(|| self.moves.swap_remove(best as u32 as usize))?;
            if best.mv() != self.table_move {
                return Some(best);
            }
        }
    }
}

#[inline(always)]
fn list_noisy(
    moves: &mut ArrayVec<Ranked, MAX_MOVES>,
    statistics: &MoveStatistics,
    context: &Context,
) {
    let position = context.position;
    position.generate(
        Filter::NOISY,
        &mut Each(
            #[inline(always)]
            |mv| moves.push(Ranked::new(mv, 0)),
        ),
    );
    obey(context.rules, moves);
    for ranked in moves {
        let Some(mv) = ranked.mv() else { continue };
        let queening =
            if mv.promotion() == Some(Role::Queen) { exchange_value(Role::Queen) } else { 0 };
        let gain = position.captured_role(mv).map_or(0, exchange_value) + queening;
        *ranked = Ranked::new(mv, 12 * gain + statistics.noisy(context, mv));
    }
}

#[inline(always)]
fn list_quiet(
    moves: &mut ArrayVec<Ranked, MAX_MOVES>,
    statistics: &MoveStatistics,
    context: &Context,
    threats: &Threats,
) {
    let (position, first) = (context.position, moves.len());
    statistics.prefetch_quiet(context);
    position.generate(
        Filter::QUIET,
        &mut Each(
            #[inline(always)]
            |mv| moves.push(Ranked::new(mv, 0)),
        ),
    );
    obey(context.rules, moves);
    let checks = checking_squares(position);
    for ranked in &mut moves[first..] {
        let Some(mv) = ranked.mv() else { continue };
        let role = position.mover(mv).role();
        let safe_check = checks[role.index()].contains(mv.to())
            && (!threats.all().contains(mv.to()) || position.exchange_gains(mv, 0));
        let hints =
            check_order() * i32::from(safe_check) + escape_order() * threats.escape(role, mv);
        *ranked = Ranked::new(mv, statistics.quiet_order(context, mv) + hints);
    }
}

/// Drops the moves that house rules forbid. The ordinary search pays one test for a whole list.
#[inline(always)]
fn obey(rules: HouseRules, moves: &mut ArrayVec<Ranked, MAX_MOVES>) {
    #[cold]
    #[inline(never)]
    fn sift(rules: HouseRules, moves: &mut ArrayVec<Ranked, MAX_MOVES>) {
        moves.retain(|ranked| ranked.mv().is_some_and(|mv| rules.allow(mv)));
    }
    if !rules.are_usual() {
        sift(rules, moves);
    }
}
