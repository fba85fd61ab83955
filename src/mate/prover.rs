//! Depth-first proof-number search with a limit on moves.
//!
//! The attacker needs one move that mates and the defender one that does not. At each step the
//! search goes where settling the root looks cheapest, which leads it along checks and moves that
//! leave few replies. Guesses only order the work: "proved" and "refuted" are both exhaustive.

use std::io;

use super::proof_table::{ProofNumbers, ProofTable};
use crate::chess::movegen::Filter;
use crate::chess::{Color, Move, Position, SquareSet, zobrist::scramble};
use crate::cpu::Cpu;
use crate::game::History;

/// The longest mate that is looked for.
pub const MOST_MOVES: u32 = 250;
const POLL_INTERVAL: u64 = 2048;
/// The guessed effort for one ordinary position.
const UNIT: u32 = 4;

/// Is told the positions visited so far, and says whether to go on.
pub type GoOn<'a> = &'a mut dyn FnMut(u64) -> bool;

/// The caller said to stop. What was learned is kept for the next call.
pub struct Interrupted;

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub mv: Move,
    key: u64,
    pub effort: ProofNumbers,
}

pub struct Prover {
    proof_table: ProofTable,
    pub(super) attacker: Color,
    /// Whether the fifty-move rule applies; in problems it does not.
    fifty_moves: bool,
    /// Positions that would stand for the third time.
    drawn: Vec<u64>,
    /// The children of every node on the current line, end to end.
    children: Vec<Child>,
    nodes: u64,
    next_poll: u64,
}

impl Prover {
    /// For a composed problem, where only mate and stalemate end the play.
    pub fn for_problem(attacker: Color, megabytes: usize) -> io::Result<Self> {
        let proof_table = ProofTable::new(megabytes)?;
        Ok(Self {
            proof_table,
            attacker,
            fifty_moves: false,
            drawn: Vec::new(),
            children: Vec::new(),
            nodes: 0,
            next_poll: 0,
        })
    }

    /// For a game, where the defender may claim a draw.
    pub fn for_game(history: &History, megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            fifty_moves: true,
            drawn: history.repeated_keys(),
            ..Self::for_problem(history.position().turn(), megabytes)?
        })
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// A line that mates in at most `moves` and starts with one of `first`, or `None` if there
    /// is no such mate.
    pub fn find(
        &mut self,
        root: &Position,
        first: &[Move],
        moves: u32,
        go_on: GoOn,
    ) -> Result<Option<Vec<Move>>, Interrupted> {
        let Some(Child { mv, effort, .. }) =
            self.best_try(root, first, moves.clamp(1, MOST_MOVES) as u8, go_on)?
        else {
            return Ok(None);
        };
        let mut line = self.defence(&root.after(mv), effort.moves, go_on)?;
        line.push(mv);
        line.reverse();
        Ok(Some(line))
    }

    /// The quickest known mating move among `moves`, searching until there is one or none can be.
    pub(super) fn best_try(
        &mut self,
        position: &Position,
        moves: &[Move],
        moves_left: u8,
        go_on: GoOn,
    ) -> Result<Option<Child>, Interrupted> {
        self.children.clear();
        self.expand(position, moves, moves_left);
        self.work(position, 0, moves_left, ProofNumbers::open(u32::MAX, u32::MAX), true, go_on)?;
        Ok(self
            .children
            .iter()
            .filter(|child| child.effort.prove == 0)
            .min_by_key(|child| child.effort.moves)
            .copied())
    }

    /// Near the fifty-move limit, the same placement is another problem.
    #[inline(always)]
    fn key(&self, position: &Position, moves_left: u8) -> u64 {
        let clock = position.halfmove_clock();
        let matters = self.fifty_moves && clock + 2 * u32::from(moves_left) > 100;
        position.key() ^ if matters { scramble(clock.into()) ^ 1 } else { 0 }
    }

    pub(super) fn remember(&mut self, position: &Position, moves_left: u8, effort: ProofNumbers) {
        self.proof_table.put(self.key(position, moves_left), moves_left, effort);
    }

    /// Works on a position until it is settled, or either of its numbers reaches `limit`'s.
    fn visit(
        &mut self,
        position: &Position,
        moves_left: u8,
        limit: ProofNumbers,
        go_on: GoOn,
    ) -> Result<ProofNumbers, Interrupted> {
        if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + POLL_INTERVAL;
            if !go_on(self.nodes) {
                return Err(Interrupted);
            }
        }
        let first = self.children.len();
        Cpu::best().run(
            #[inline(always)]
            || self.expand(position, &position.moves_matching(Filter::ALL), moves_left),
        );
        let effort = self.work(position, first, moves_left, limit, false, go_on)?;
        self.children.truncate(first);
        self.remember(position, moves_left, effort);
        Ok(effort)
    }

    /// Works on the most promising child for as long as it stays so.
    fn work(
        &mut self,
        position: &Position,
        first: usize,
        moves_left: u8,
        limit: ProofNumbers,
        to_the_end: bool,
        go_on: GoOn,
    ) -> Result<ProofNumbers, Interrupted> {
        let attacks = position.turn() == self.attacker;
        // The mover's number, for which one child is enough, and the other, which needs them all.
        let split = |effort: ProofNumbers| {
            if attacks { (effort.prove, effort.refute) } else { (effort.refute, effort.prove) }
        };
        let join = |own: u32, other: u32| {
            if attacks { ProofNumbers::open(own, other) } else { ProofNumbers::open(other, own) }
        };
        loop {
            let (mut best, mut least, mut second, mut sum, mut longest) =
                (0, ProofNumbers::NEVER, ProofNumbers::NEVER, 0_u32, 0);
            for (at, child) in self.children.iter().enumerate().skip(first) {
                let (own, other) = split(child.effort);
                if own < least {
                    (best, least, second) = (at, own, least);
                } else {
                    second = second.min(own);
                }
                (sum, longest) = (sum.saturating_add(other), longest.max(child.effort.moves));
            }
            match (least, sum, attacks) {
                (0, _, true) => {
                    return Ok(ProofNumbers::proved(self.children[best].effort.moves + 1));
                }
                (_, 0, false) => return Ok(ProofNumbers::proved(longest)),
                (0, _, false) | (_, 0, true) => return Ok(ProofNumbers::REFUTED),
                _ => {}
            }
            let (own_limit, other_limit) = split(limit);
            // A limit at the ceiling is none, or numbers that reach it would stall the search.
            let reached =
                |value: u32, limit: u32| value >= limit && limit < ProofNumbers::NEVER - 1;
            if !to_the_end && (reached(least, own_limit) || reached(sum, other_limit)) {
                return Ok(join(least, sum));
            }
            // Letting the child overrun its rival a little saves coming back to it again and again.
            let Child { mv, effort, .. } = self.children[best];
            let other_room = if other_limit >= ProofNumbers::NEVER - 1 {
                u32::MAX
            } else {
                other_limit - sum + split(effort).1
            };
            let child_limit = join(own_limit.min(second + second / 2 + 1), other_room);
            self.children[best].effort = self.visit(
                &position.after(mv),
                moves_left - u8::from(attacks),
                child_limit,
                go_on,
            )?;
        }
    }

    /// Lists the children, each with what the proof table knows of it or else a first guess.
    #[inline(always)]
    fn expand(&mut self, position: &Position, moves: &[Move], moves_left: u8) {
        let (attacks, first, mut next) =
            (position.turn() == self.attacker, self.children.len(), *position);
        let moves_left = moves_left - u8::from(attacks);
        for &mv in moves {
            position.make_into(mv, &mut next);
            self.nodes += 1;
            let effort = if attacks {
                self.guess_after_attack(&next, moves_left)
            } else {
                self.guess_after_defence(&next)
            };
            if attacks && effort.refute == 0 {
                continue;
            }
            let key = self.key(&next, moves_left);
            self.proof_table.prefetch(key);
            self.children.push(Child { mv, key, effort });
            if effort.prove == 0 || effort.refute == 0 {
                break;
            }
        }
        for child in self.children[first..]
            .iter_mut()
            .filter(|child| child.effort.prove != 0 && child.effort.refute != 0)
        {
            child.effort = self.proof_table.get(child.key, moves_left).unwrap_or(child.effort);
        }
    }

    #[inline(always)]
    fn is_drawn(&self, position: &Position) -> bool {
        self.fifty_moves && position.halfmove_clock() >= 100
            || !position.board().side(self.attacker).has_several()
            || self.drawn.contains(&position.key())
    }

    /// The fewer replies, and above all the fewer for the king, the nearer the mate.
    #[inline(always)]
    fn guess_after_attack(&self, position: &Position, moves_left: u8) -> ProofNumbers {
        if moves_left == 0 {
            return if position.is_checkmate() {
                ProofNumbers::proved(0)
            } else {
                ProofNumbers::REFUTED
            };
        }
        let king = SquareSet::of(position.king(position.turn()));
        let flights = position.count_matching(Filter { from: king, ..Filter::ALL }) as u32;
        let others = position.count_matching(Filter { from: !king, ..Filter::ALL }) as u32;
        match flights + others {
            0 if position.in_check() => ProofNumbers::proved(0),
            0 => ProofNumbers::REFUTED,
            _ if self.is_drawn(position) => ProofNumbers::REFUTED,
            _ => {
                // Beyond the first few, other replies mostly fail to the same threat.
                let replies = 16 * flights + 4 * others.min(4) + others;
                ProofNumbers::open(replies + if position.in_check() { 0 } else { UNIT }, UNIT)
            }
        }
    }

    /// A reply that gives check is the likeliest to refute.
    #[inline(always)]
    fn guess_after_defence(&self, position: &Position) -> ProofNumbers {
        if self.is_drawn(position) {
            ProofNumbers::REFUTED
        } else {
            ProofNumbers::open(UNIT, if position.in_check() { UNIT / 2 } else { 2 * UNIT })
        }
    }
}
