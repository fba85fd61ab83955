//! The point of a line: what one side gets out of it, and by which tactics.

use super::Motif;
use super::course::{Course, Draw, Step};
use super::material::{Trade, value};
use super::tactics::{Attack, Profit, Tactic};
use crate::chess::Color;
use crate::game::Outcome;

/// The most half-moves that a reason lists to lead up to what it speaks of.
const LONGEST_LEAD_UP: usize = 6;

#[derive(Clone, Copy)]
pub enum Prize {
    /// In so many moves.
    Mate(usize),
    Draw(Draw),
    /// In pawns.
    Material(i32),
}

pub struct Point<'a> {
    pub course: &'a Course,
    pub winner: Color,
    pub prize: Prize,
    /// The place that material is counted from, and the one where the point is made.
    pub from: usize,
    pub end: usize,
    /// The half-move before the line, if that is known.
    previous: Option<&'a Step>,
    tactics: Vec<Tactic>,
}

impl<'a> Point<'a> {
    pub fn find(course: &'a Course, winner: Color, previous: Option<&'a Step>) -> Option<Self> {
        let mate = course.mate_by(winner).map(|moves| (Prize::Mate(moves), course.len()));
        let draw = || course.draw_by(winner).map(|(draw, end)| (Prize::Draw(draw), end));
        match mate.or_else(draw) {
            Some((prize, end)) => Some(Self::new(course, winner, prize, (0, end), previous)),
            None => Self::material(course, winner, 0, previous),
        }
    }

    pub fn material(
        course: &'a Course,
        winner: Color,
        from: usize,
        previous: Option<&'a Step>,
    ) -> Option<Self> {
        let end = course.point(winner, from)?;
        let prize = Prize::Material(course.gain(winner, from, end));
        Some(Self::new(course, winner, prize, (from, end), previous))
    }

    fn new(
        course: &'a Course,
        winner: Color,
        prize: Prize,
        (from, end): (usize, usize),
        previous: Option<&'a Step>,
    ) -> Self {
        let mut point = Self { course, winner, prize, from, end, previous, tactics: Vec::new() };
        if !point.is_draw() {
            point.tactics = point.attack().tactics();
        }
        point
    }

    /// The line from the winner's first move to the point.
    pub fn attack(&self) -> Attack<'a> {
        match &self.course.steps[..self.end] {
            [first, steps @ ..] if self.winner != self.course.mover() => {
                Attack { previous: Some(first), steps }
            }
            steps => Attack { previous: self.previous, steps },
        }
    }

    /// Whether the winner starts by taking back.
    pub fn is_recapture(&self) -> bool {
        let Attack { previous, steps } = self.attack();
        previous.zip(steps.first()).is_some_and(|(previous, first)| first.recaptures(previous))
    }

    /// Whether it takes back, and no more than was just taken.
    pub fn is_restitution(&self) -> bool {
        let lost = self.attack().previous.and_then(Step::victim);
        self.is_recapture() && lost.is_some_and(|(role, _)| self.trade().dearest() <= value(role))
    }

    /// Whether the material comes of no tactic, some moves after a quiet start. It then rests on
    /// the replies that the line happens to show.
    pub fn is_roundabout(&self) -> bool {
        self.gain().is_some()
            && !self.trade().promotes
            && self.tactic().is_none()
            && self.attack().steps.first().is_some_and(|first| !first.is_forcing())
            && self.gaining_move() > 2
    }

    /// Whether the move that gains most is too far off to list the moves up to it.
    pub fn is_distant(&self) -> bool {
        self.gaining_move() > LONGEST_LEAD_UP
    }

    pub fn is_draw(&self) -> bool {
        matches!(self.prize, Prize::Draw(_))
    }

    /// The pawns' worth that is won, if the prize is material.
    pub fn gain(&self) -> Option<i32> {
        if let Prize::Material(gain) = self.prize { Some(gain) } else { None }
    }

    /// How much it matters, in pawns. The end of the game outweighs any material.
    pub fn weight(&self) -> i32 {
        self.gain().unwrap_or(1000)
    }

    /// Whether it still matters beside what the other line of the same move shows.
    pub fn is_worth_adding_to(&self, other: &Self) -> bool {
        match self.prize {
            Prize::Mate(_) | Prize::Draw(Draw::PerpetualCheck) => true,
            Prize::Draw(Draw::ByRule(outcome)) => {
                outcome == Outcome::Stalemate || self.winner != self.course.mover()
            }
            Prize::Material(gain) => {
                let is_harm = self.winner != self.course.mover();
                let is_piece = gain >= 3 && (is_harm || other.gain().is_some());
                is_piece || 2 * gain > other.weight() && (is_harm || gain > 1)
            }
        }
    }

    pub fn trade(&self) -> Trade {
        self.course.trade(self.winner, self.from, self.end)
    }

    pub fn motifs(&self) -> Vec<Motif> {
        let mut motifs: Vec<Motif> = self.tactics.iter().map(|tactic| tactic.motif).collect();
        motifs.extend(match self.prize {
            Prize::Draw(Draw::ByRule(Outcome::Stalemate)) => Some(Motif::Stalemate),
            Prize::Draw(
                Draw::PerpetualCheck | Draw::ByRule(Outcome::Threefold | Outcome::Fivefold),
            ) => Some(Motif::Repetition),
            _ => None,
        });
        motifs.sort_unstable();
        motifs.dedup();
        motifs
    }

    fn has(&self, motif: Motif) -> bool {
        self.tactics.iter().any(|tactic| tactic.motif == motif)
    }

    /// What to add to the words for a mate.
    pub fn mate_kind(&self) -> &'static str {
        if self.has(Motif::BackRankMate) { ", a back-rank mate" } else { "" }
    }

    /// Such as `the undefended knight on e5`, if that is all that is won.
    pub fn hanging_piece(&self) -> Option<String> {
        let (role, square) = self.attack().steps.first()?.victim()?;
        (self.has(Motif::HangingPiece) && self.trade().is_just(role))
            .then(|| format!("the undefended {role} on {square}"))
    }

    /// The tactic that best explains a win of material: the first that wins its dearest piece, or
    /// else one that lets the first moves be played.
    pub fn tactic(&self) -> Option<&Tactic> {
        let is_plain_to_see = |motif| matches!(motif, Motif::HangingPiece | Motif::Promotion);
        let find = |profit, latest| {
            let mut tactics = self.tactics.iter().filter(|it| !is_plain_to_see(it.motif));
            tactics.find(|tactic| tactic.profit == profit && tactic.at <= latest)
        };
        if self.trade().promotes {
            return None;
        }
        find(Profit::Piece(self.trade().dearest()), LONGEST_LEAD_UP).or(find(Profit::Tempo, 2))
    }

    /// Such as `after Rxe8+ Kxe8, Nc7+ forks the king and the rook on a8`.
    pub fn tactic_words(&self, tactic: &Tactic) -> String {
        let steps = self.attack().steps;
        let words = format!("{} {}", steps[tactic.at].san(), tactic.words);
        match &steps[..tactic.at] {
            [] => words,
            lead_up => format!("after {}, {words}", spelt(lead_up)),
        }
    }

    /// The index in the attack of the capture or promotion that gains most.
    pub fn gaining_move(&self) -> usize {
        let (steps, trade) = (self.attack().steps, self.trade());
        let promotes =
            |step: &Step| step.before.turn() == self.winner && step.played.promotion.is_some();
        if let Some(at) = steps.iter().rposition(promotes).filter(|_| trade.promotes) {
            return at;
        }
        let dearest = trade.dearest();
        let gains_most = |step: &Step| {
            let gained = step.victim().map(|(role, _)| value(role));
            step.before.turn() == self.winner && gained == Some(dearest)
        };
        // Of several, the one that is not given back as an even trade.
        let is_kept = |&at: &usize| {
            let answer = steps.get(at + 1).and_then(Step::victim);
            answer.is_none_or(|(role, _)| value(role) != dearest)
        };
        let gains = (0..steps.len()).filter(|&at| gains_most(&steps[at]));
        // A pawn may be won as the piece that it has become.
        let is_capture = |step: &Step| step.before.turn() == self.winner && step.is_noisy();
        gains
            .clone()
            .find(is_kept)
            .or(gains.max())
            .or(steps.iter().rposition(is_capture))
            .unwrap_or(0)
    }

    /// The winner's line as far as that move, or just its first move if that is too far to list.
    pub fn moves_up_to_gain(&self) -> String {
        let last = if self.is_distant() { 0 } else { self.gaining_move() };
        spelt(&self.attack().steps[..=last])
    }
}

fn spelt(steps: &[Step]) -> String {
    steps.iter().map(Step::san).collect::<Vec<_>>().join(" ")
}
