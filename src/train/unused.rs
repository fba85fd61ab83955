//! Rows that no legal position uses. Training fills them with what their groups have learned, and
//! a file packs far smaller with zeros there.

use crate::chess::{Board, Color, Piece, Role, Square, SquareSet};
use crate::nnue::features::{Stage, View};
use crate::nnue::pawn_pairs::{self, PawnPairs};
use crate::nnue::shape::Weights;
use crate::nnue::threats;

/// Every view is White's, turned about, so the rows that White can use are all that can be used.
pub fn clear_unused_rows(stage: Stage, weights: &mut Weights) {
    let pieces = Color::ALL.map(|color| Role::ALL.map(|role| Piece::new(color, role)));
    let pieces = pieces.as_flattened();
    let placed = pieces.iter().flat_map(|&piece| SquareSet::ALL.map(move |square| (square, piece)));
    let can_stand = |&(square, piece): &(Square, Piece)| {
        piece.role() != Role::Pawn || (1..7).contains(&square.rank())
    };
    let placed: Vec<_> = placed.filter(can_stand).collect();

    let mut used = vec![false; weights.pieces.len()];
    for king in SquareSet::ALL {
        let view = View::new(stage, Color::White, king);
        used[view.bias()] = true;
        for &(square, piece) in &placed {
            used[view.input(piece, square)] |= (piece == Piece::WhiteKing) == (square == king);
        }
    }
    clear(&mut weights.pieces, &used);

    let mut used = vec![false; weights.relations.len()];
    for &(square, victim) in &placed {
        for attacker in pieces {
            let victim = Some(victim).filter(|victim| victim.role() != Role::King);
            let is_behind =
                attacker.role() == Role::Pawn && square.seen_by(attacker.color()).rank() < 2;
            used[usize::from(threats::number(attacker.index(), victim, square))] |= !is_behind;
        }
    }
    let pawns: Vec<_> = placed.iter().filter(|(_, piece)| piece.role() == Role::Pawn).collect();
    for (&&(square, pawn), &&(other_square, other)) in
        pawns.iter().flat_map(|one| pawns.iter().map(move |other| (one, other)))
    {
        let mut board = Board::empty();
        if board.place(square, pawn).and(board.place(other_square, other)).is_ok() {
            for pair in PawnPairs::new(&board, &Board::empty()) {
                used[usize::from(pawn_pairs::row(pair, 0))] = true;
            }
        }
    }
    clear(&mut weights.relations, &used);
}

fn clear<const N: usize>(rows: &mut [[i8; N]], used: &[bool]) {
    rows.iter_mut().zip(used).filter(|(_, used)| !**used).for_each(|(row, _)| row.fill(0));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::Cpu;
    use crate::memory::Pages;
    use crate::nnue::{Evaluator, Network};

    #[test]
    fn no_evaluation_changes() {
        let embedded = Network::embedded().unwrap();
        let [mut whole, mut cleared] = [false, true].map(|clears| {
            let mut stages = Pages::<[Weights; 2]>::one().unwrap();
            for (stage, weights) in Stage::ALL.into_iter().zip(stages.iter_mut()) {
                bytemuck::bytes_of_mut(weights)
                    .copy_from_slice(bytemuck::bytes_of(embedded.stage(stage)));
                let rows = weights.pieces.as_flattened_mut().iter_mut();
                rows.chain(weights.relations.as_flattened_mut()).for_each(|weight| *weight |= 1);
                if clears {
                    clear_unused_rows(stage, weights);
                    assert!(weights.pieces.iter().filter(|row| row[0] == 0).count() > 1000);
                }
            }
            Evaluator::new(Network::of(stages))
        });
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..30 {
            let mut position = crate::Position::chess960(rng.u32(..));
            for _ in 0..200 {
                let [before, after] = [&mut whole, &mut cleared].map(|evaluator| {
                    evaluator.reset();
                    evaluator.evaluate(Cpu::best(), &position)
                });
                assert_eq!(before, after, "{}", position.fen());
                position =
                    rng.choice(position.legal_moves()).map_or(position, |mv| position.after(mv));
            }
        }
    }
}
