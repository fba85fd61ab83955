//! Solving a problem: the shortest mate and all its keys.

use std::io;
use std::time::{Duration, Instant};

use super::prover::{GoOn, Interrupted, MOST_MOVES, Prover};
use crate::chess::{Move, Position};

/// Mates this short are ruled out first: that is quick, and a far limit would hide them.
const SHORT: u32 = 3;

/// What [`solve`] found out.
///
/// ```
/// let solution = kouprey::solve(&kouprey::Position::standard(), 2, None, 1)?;
/// assert!(solution.complete && solution.keys.is_empty());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// For each first move that mates in the fewest moves found, a line to the mate.
    pub keys: Vec<Vec<Move>>,
    /// It is proved that there is no mate in this many moves.
    pub none_within: u32,
    /// Whether the search was exhaustive: then `keys` has every key of the shortest mate, or is
    /// empty because there is no mate.
    pub complete: bool,
}

impl Solution {
    /// The moves that the shortest mate found takes.
    pub fn moves(&self) -> Option<u32> {
        self.keys.iter().map(|line| line.len().div_ceil(2) as u32).max()
    }
}

/// Looks for a forced mate in at most `moves` (up to 250) for the side to move. As in composed
/// problems, the fifty-move rule does not apply. It fails only if the memory cannot be had.
///
/// ```
/// let position = "7k/8/5K2/8/8/8/8/6R1 w - -".parse()?;
/// let solution = kouprey::solve(&position, 5, None, 16)?;
/// assert_eq!((solution.moves(), solution.keys.len()), (Some(2), 1));
/// assert_eq!(position.san(solution.keys[0][0]), "Kf7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(
    position: &Position,
    moves: u32,
    time: Option<Duration>,
    megabytes: usize,
) -> io::Result<Solution> {
    let (started, mut solution) = (Instant::now(), Solution::default());
    let mut prover = Prover::for_problem(position.turn(), megabytes)?;
    let mut go_on = |_| time.is_none_or(|time| started.elapsed() < time);
    let result = narrow(&mut prover, position, moves.min(MOST_MOVES), &mut solution, &mut go_on);
    Ok(Solution { complete: result.is_ok(), ..solution })
}

/// Closes in on the shortest mate from both sides, then tries every other first move.
fn narrow(
    prover: &mut Prover,
    position: &Position,
    most: u32,
    solution: &mut Solution,
    go_on: GoOn,
) -> Result<(), Interrupted> {
    let legal = position.legal_moves();
    loop {
        let ceiling = solution.moves().map_or(most, |moves| moves - 1);
        if solution.none_within >= ceiling {
            break;
        }
        let moves = if solution.none_within < SHORT { solution.none_within + 1 } else { ceiling };
        match prover.find(position, &legal, moves, go_on)? {
            Some(line) => solution.keys = vec![line],
            None => solution.none_within = moves,
        }
    }
    let Some((moves, known)) = solution.moves().zip(solution.keys.first().map(|line| line[0]))
    else {
        return Ok(());
    };
    for &key in legal.iter().filter(|&&key| key != known) {
        solution.keys.extend(prover.find(position, &[key], moves, go_on)?);
    }
    Ok(())
}
