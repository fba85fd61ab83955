//! What a score means for the result of a game. That depends on the material: the lead that wins
//! half of all middlegames is not the one that wins half of all endings.

use super::{PAWN, Score};
use crate::chess::{Position, SquareSet};

/// The material of both sides in pawns (78 at the start); the score, in the search's units, at
/// which Kouprey wins half its games against an equal; and the width of the logistic curve around
/// that score. Material between two rows lies on a straight line. `scripts/fit_wdl.py` fits them.
const CURVES: [(f64, f64, f64); 4] =
    [(10.0, 291.0, 70.0), (30.0, 237.0, 69.0), (54.0, 232.0, 89.0), (78.0, 209.0, 108.0)];

/// The win, draw and loss chances of a position that neither side can win.
pub const CERTAIN_DRAW: [u16; 3] = [0, 1000, 0];

/// The curve from scores to results, for one amount of material.
#[derive(Clone, Copy, Debug)]
pub struct Chances {
    even_chance: f64,
    spread: f64,
}

impl Chances {
    pub fn of(position: &Position) -> Self {
        let pieces = position.board().pieces_on(SquareSet::ALL);
        let material: f64 = pieces.filter_map(|(_, piece)| piece.value()).map(f64::from).sum();
        let row = CURVES.partition_point(|row| row.0 < material).clamp(1, CURVES.len() - 1);
        let (below, above) = (CURVES[row - 1], CURVES[row]);
        let share = ((material - below.0) / (above.0 - below.0)).clamp(0.0, 1.0);
        let between = |low: f64, high: f64| low + (high - low) * share;
        Self { even_chance: between(below.1, above.1), spread: between(below.2, above.2) }
    }

    /// A middlegame's curve, for scores that have been normalised.
    pub fn typical() -> Self {
        let (_, even_chance, spread) = CURVES[2];
        Self { even_chance: PAWN, spread: spread * PAWN / even_chance }
    }

    /// One of the search's own scores as callers get it: scaled so that an even chance of winning
    /// is +100 centipawns whatever the material.
    pub fn normalise(self, score: Score) -> Score {
        if score.is_decisive() {
            return score;
        }
        Score::estimate((f64::from(score.0) * PAWN / self.even_chance).round() as i32)
    }

    /// The chances of a win, a draw and a loss per mille, for one of the search's own scores.
    pub fn wdl(self, score: Score) -> [u16; 3] {
        let wins = |units: i32| {
            let shortfall = (self.even_chance - f64::from(units)) / self.spread;
            (1000.0 / (1.0 + shortfall.exp())).round() as u16
        };
        let (win, loss) = (wins(score.0), wins(-score.0));
        [win, 1000 - win - loss, loss]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_is_an_even_chance_whatever_the_material() {
        for fen in [
            "4k3/8/8/8/8/8/4P3/4K3 w - -",
            "r3k3/pppp4/8/8/8/8/PPPP4/R3K3 w - -",
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -",
            "qqqqkqqq/pppppppp/8/8/8/8/PPPPPPPP/QQQQKQQQ w - -",
        ] {
            let chances = Chances::of(&fen.parse().unwrap());
            let even = (0..).map(Score).find(|&score| chances.wdl(score)[0] >= 500).unwrap();
            assert!(chances.normalise(even).centipawns().abs_diff(100) <= 1, "{fen}");
            assert!(chances.normalise(even).wdl()[0].abs_diff(500) <= 5, "{fen}");
            assert_eq!(chances.wdl(-Score::mating(9)), [0, 0, 1000]);
            assert_eq!(chances.normalise(Score::mating(9)), Score::mating(9));
        }
    }
}
