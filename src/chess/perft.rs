//! Counting the move tree, which is how move generators are proved right.

use super::movegen::{Each, Filter};
use super::{MoveList, Position};
use crate::cpu::Cpu;

impl Position {
    /// How many different series of `depth` legal half-moves there are.
    pub fn perft(&self, depth: u8) -> u64 {
        count(Cpu::best(), self, depth)
    }
}

fn count(cpu: Cpu, position: &Position, depth: u8) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        _ => cpu.run(
            #[inline(always)]
            || {
                let mut moves = MoveList::new();
                position.generate(Filter::ALL, &mut Each(|mv| moves.push(mv)));
                let (mut next, mut total) = (*position, 0);
                for &mv in &moves {
                    position.make_into(mv, &mut next);
                    total += if depth == 2 {
                        next.count_moves() as u64
                    } else {
                        count(cpu, &next, depth - 1)
                    };
                }
                total
            },
        ),
    }
}
