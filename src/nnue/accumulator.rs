//! Keeping the accumulators in step with a search, doing no work until a score is wanted.

use super::features::{PieceChange, Stage, View};
use super::layers::Weights;
use super::threats::{Scene, ThreatChange};
use super::{Accumulator, Network, Row, UNITS_PER_LOGIT, WIDTH};
use crate::chess::{Board, Color, Piece, Played, Position, Role};
use crate::cpu::{Cpu, prefetch};
use crate::score::MAX_PLY;

/// No score is larger, whatever the weights.
const LARGEST: i32 = 1 << 16;
/// A place after the last ply, which keeps an empty board and sums of zero.
const BLANK: usize = MAX_PLY + 1;

/// The network's view of a line of play.
pub struct Evaluator {
    network: Network,
    /// For each ply and side.
    sums: Box<[[Accumulator; 2]; BLANK + 1]>,
    plies: [Ply; MAX_PLY + 1],
    /// For each ply, whose threats are in `sums`. That may be a position of an earlier line.
    summed: Box<[Summed; BLANK + 1]>,
    top: usize,
    /// The refresh cache, or Finny table: for each stage and view, the last board that was summed
    /// in it. When a king changes its view, the differences from that board are far fewer than the
    /// pieces.
    cache: Vec<Option<Cached>>,
    #[cfg(all(feature = "train", feature = "tune"))]
    oracle: super::teacher::oracle::Oracle,
}

#[derive(Clone, Copy, Default)]
struct Ply {
    /// The move that led here.
    played: Option<Played>,
    /// For each side, the stage in which its pieces have been summed.
    pieces: [Option<Stage>; 2],
    has_threats: bool,
}

#[derive(Clone, Copy)]
struct Summed {
    scene: Scene,
    /// Which weights the sums are of: the stage, and each side's flip.
    weights: (Stage, [u16; 2]),
}

#[derive(Clone)]
#[repr(C, align(64))]
struct Cached {
    sum: Row,
    board: Board,
}

impl Evaluator {
    pub fn new(network: Network) -> Self {
        Self {
            network,
            sums: bytemuck::zeroed_box(),
            plies: [Ply::default(); MAX_PLY + 1],
            summed: [Summed { scene: Scene::EMPTY, weights: Default::default() }; _].into(),
            top: 0,
            cache: vec![None; Stage::ALL.len() * View::COUNT],
            #[cfg(all(feature = "train", feature = "tune"))]
            oracle: super::teacher::oracle::Oracle::new(),
        }
    }

    /// Starts a new line.
    pub fn reset(&mut self) {
        (self.top, self.plies[0]) = (0, Ply::default());
    }

    #[inline(always)]
    pub fn push(&mut self, played: Played) {
        self.top += 1;
        self.plies[self.top] = Ply { played: Some(played), ..Ply::default() };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The score for the side to move. `position` must be the end of the line.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: Cpu, position: &Position) -> i32 {
        #[cfg(all(feature = "train", feature = "tune"))]
        if let Some(centipawns) = self.oracle.ask(position) {
            return (centipawns as f32 / super::CENTIPAWNS_PER_LOGIT * UNITS_PER_LOGIT) as i32;
        }
        cpu.run(
            #[inline(always)]
            || {
                self.anticipate(cpu, position);
                let (stage, bucket) = Stage::and_bucket(position.board());
                for side in Color::ALL {
                    let view = View::new(stage, side, position.king(side));
                    self.update_pieces(cpu, position.board(), stage, side, view);
                }
                let weights = self.network.stage(stage);
                let heads = weights.heads(cpu, &self.sums[self.top], position.turn(), bucket);
                let logit = weights.mixers[bucket].mix(&heads);
                ((logit * UNITS_PER_LOGIT) as i32).clamp(-LARGEST, LARGEST)
            },
        )
    }

    /// Does part of the work of [`Evaluator::evaluate`] now, for a caller that would otherwise be
    /// waiting for memory.
    #[inline(always)]
    pub fn anticipate(&mut self, cpu: Cpu, position: &Position) {
        if self.network.sees_threats && !self.plies[self.top].has_threats {
            self.plies[self.top].has_threats = true;
            cpu.run(
                #[inline(always)]
                || {
                    self.prefetch_arrival(position);
                    self.update_threats(cpu, position);
                },
            );
        }
    }

    /// Starts fetching the rows for the moved piece on its new square. Those that it left are
    /// usually in the cache already.
    #[inline(always)]
    fn prefetch_arrival(&self, position: &Position) {
        let Some(played) = &self.plies[self.top].played else { return };
        let (stage, _) = Stage::and_bucket(position.board());
        for side in Color::ALL {
            let row = View::new(stage, side, position.king(side)).input(played.placed(), played.to);
            prefetch_row(&self.network.stage(stage).pieces[row]);
        }
    }

    /// Sums one side's pieces, move by move from the nearest earlier ply in the same view.
    #[inline(always)]
    fn update_pieces(&mut self, cpu: Cpu, board: &Board, stage: Stage, side: Color, view: View) {
        let keeps_view = |played: &Played| {
            played.piece != Piece::new(side, Role::King)
                || View::new(stage, side, played.from) == view
        };
        let (mut base, at) = (self.top, side.index());
        while self.plies[base].pieces[at].is_none()
            && self.plies[base].played.as_ref().is_some_and(keeps_view)
        {
            base -= 1;
        }
        if self.plies[base].pieces[at] != Some(stage) {
            self.refresh_pieces(cpu, board, stage, side, view);
            if base < self.top {
                self.share_with_parent(stage, side, view);
            }
            return;
        }
        for ply in base + 1..=self.top {
            if let (Some(played), [.., before, after]) =
                (&self.plies[ply].played, &mut self.sums[..=ply])
            {
                let weights = self.network.stage(stage);
                follow_move::<FORWARDS>(
                    weights,
                    view,
                    played,
                    &before[at].pieces,
                    &mut after[at].pieces,
                );
            }
            self.plies[ply].pieces[at] = Some(stage);
        }
    }

    #[inline(always)]
    fn refresh_pieces(&mut self, cpu: Cpu, board: &Board, stage: Stage, side: Color, view: View) {
        let weights = self.network.stage(stage);
        let cached =
            self.cache[stage.index() * View::COUNT + view.index()].get_or_insert_with(|| Cached {
                sum: weights.pieces[view.bias()].map(i16::from),
                board: Board::empty(),
            });
        let mut change = PieceChange::default();
        change.set(&cached.board, board, |piece, square| view.input(piece, square));
        let fresh = &mut self.sums[self.top][side.index()].pieces;
        weights.sum_pieces(cpu, &cached.sum, &change, fresh);
        (cached.sum, cached.board) = (*fresh, *board);
        self.plies[self.top].pieces[side.index()] = Some(stage);
    }

    /// Works the parent's sum out backwards from a refreshed one in the same view, so that its other
    /// children need no refresh.
    #[inline(always)]
    fn share_with_parent(&mut self, stage: Stage, side: Color, view: View) {
        let (top, at) = (self.top, side.index());
        if let (Some(played), [.., before, after]) =
            (&self.plies[top].played, &mut self.sums[..=top])
            && self.plies[top - 1].pieces[at].is_none()
        {
            let weights = self.network.stage(stage);
            follow_move::<BACKWARDS>(
                weights,
                view,
                played,
                &after[at].pieces,
                &mut before[at].pieces,
            );
            self.plies[top - 1].pieces[at] = Some(stage);
        }
    }

    /// Sums both sides' threats, by how they differ from those of a position nearby. The parent is
    /// the nearest, but the search often takes its score from the hash table and never asks for
    /// its sums. The last position at this ply, usually a sibling, then serves instead.
    #[inline(always)]
    fn update_threats(&mut self, cpu: Cpu, position: &Position) {
        let (board, top) = (position.board(), self.top);
        let (stage, _) = Stage::and_bucket(board);
        let flip = |side| View::new(stage, side, position.king(side)).threat_flip();
        let flips = [flip(Color::White), flip(Color::Black)];
        let distance = |ply: usize| {
            let Summed { scene, weights } = &self.summed[ply];
            let squares = scene.board.differences(board).len();
            (if *weights == (stage, flips) { squares } else { usize::MAX }, ply)
        };
        let (squares, nearest) = distance(top.saturating_sub(1)).min(distance(top));
        let base = if squares == usize::MAX { BLANK } else { nearest };
        let (weights, scene) = (self.network.stage(stage), Scene::of(board));
        let mut change = ThreatChange::default();
        change.set(
            cpu,
            &self.summed[base].scene,
            &scene,
            #[inline(always)]
            |threat| {
                for flip in flips {
                    prefetch_row(&weights.threats[usize::from(threat ^ flip)])
                }
            },
        );
        for (at, flip) in flips.into_iter().enumerate() {
            self.sums[top][at].threats =
                weights.sum_threats(&self.sums[base][at].threats, &change, flip);
        }
        self.summed[top] = Summed { scene, weights: (stage, flips) };
    }
}

#[inline(always)]
fn prefetch_row(row: &[i8]) {
    row.as_chunks::<64>().0.iter().for_each(prefetch);
}

const FORWARDS: i16 = 1;
const BACKWARDS: i16 = -1;

/// Makes `sum` what `start` is once a move has been made, or taken back.
#[inline(always)]
fn follow_move<const WAY: i16>(
    weights: &Weights,
    view: View,
    played: &Played,
    start: &Row,
    sum: &mut Row,
) {
    let row = |piece, square| &weights.pieces[view.input(piece, square)];
    let (left, arrived) = (row(played.piece, played.from), row(played.placed(), played.to));
    if let Some((victim, square)) = played.captured {
        combine::<WAY, _, _>(start, [arrived], [left, row(victim, square)], sum);
    } else if let Some((from, to)) = played.rook {
        let rook = Piece::new(played.piece.color(), Role::Rook);
        combine::<WAY, _, _>(start, [arrived, row(rook, to)], [left, row(rook, from)], sum);
    } else {
        combine::<WAY, _, _>(start, [arrived], [left], sum);
    }
}

/// A plain loop: the compiler turns it into the widest vectors that `Cpu::run` allows.
#[inline(always)]
fn combine<const WAY: i16, const A: usize, const R: usize>(
    start: &Row,
    added: [&[i8; WIDTH]; A],
    removed: [&[i8; WIDTH]; R],
    sum: &mut Row,
) {
    for at in 0..WIDTH {
        let weight = |row: &[i8; WIDTH]| WAY * i16::from(row[at]);
        let value = added.iter().fold(start[at], |value, row| value.wrapping_add(weight(row)));
        sum[at] = removed.iter().fold(value, |value, row| value.wrapping_sub(weight(row)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::THREAT_WIDTH;

    /// Inputs' weights that differ in every stage and bucket, with the embedded network's outputs.
    fn random_network() -> Network {
        let (embedded, mut rng) = (Network::embedded().unwrap(), fastrand::Rng::with_seed(3));
        let stages = Stage::ALL.map(|stage| {
            let mut weights = crate::memory::Pages::<Weights>::one().unwrap();
            let Weights { pieces, threats, outputs, mixers } = &mut *weights;
            for rows in [pieces.as_flattened_mut(), threats.as_flattened_mut()] {
                rng.fill(bytemuck::cast_slice_mut(rows));
            }
            (*outputs, *mixers) = (embedded.stage(stage).outputs, embedded.stage(stage).mixers);
            weights
        });
        Network::of([&stages[0], &stages[1]]).unwrap()
    }

    fn exact_threats(network: &Network, position: &Position, side: Color) -> [i16; THREAT_WIDTH] {
        let (scene, (stage, _)) =
            (Scene::of(position.board()), Stage::and_bucket(position.board()));
        let flip = View::new(stage, side, position.king(side)).threat_flip();
        let mut sums = [0; _];
        for threat in scene.without(Cpu::best(), &Scene::EMPTY) {
            let row = network.stage(stage).threats[usize::from(threat ^ flip)];
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += i16::from(weight));
        }
        sums
    }

    /// One side's sums, row by row from nothing.
    fn recomputed(network: &Network, position: &Position, side: Color) -> Accumulator {
        let (board, (stage, _)) = (position.board(), Stage::and_bucket(position.board()));
        let (weights, view) = (network.stage(stage), View::new(stage, side, position.king(side)));
        let pieces = board.pieces_on(board.occupied()).map(|(at, piece)| view.input(piece, at));
        let pieces: Vec<_> = pieces.chain([view.bias()]).map(|row| &weights.pieces[row]).collect();
        Accumulator {
            pieces: std::array::from_fn(|at| pieces.iter().map(|row| i16::from(row[at])).sum()),
            threats: exact_threats(network, position, side).map(|sum| sum as i8),
        }
    }

    /// Wanders up and down random lines, evaluating only now and then, as a search does.
    #[test]
    fn updated_sums_equal_recomputed_ones_on_every_instruction_set() {
        let network = random_network();
        let mut rng = fastrand::Rng::with_seed(2);
        for cpu in Cpu::supported().repeat(6) {
            let mut evaluator = Evaluator::new(network.clone());
            let mut line = vec![Position::chess960(rng.u32(..))];
            while line.len() < MAX_PLY {
                let mut position = line[line.len() - 1];
                if rng.u8(..3) == 0 {
                    let score = evaluator.evaluate(cpu, &position);
                    assert_eq!(
                        score,
                        Evaluator::new(network.clone()).evaluate(Cpu::supported()[0], &position)
                    );
                    let expected = Color::ALL.map(|side| recomputed(&network, &position, side));
                    assert!(expected == evaluator.sums[evaluator.top], "{}", position.fen());
                }
                let moves = position.legal_moves();
                let castle = moves.iter().copied().find(|mv| mv.wing().is_some());
                match castle.or(rng.choice(moves)).filter(|_| line.len() == 1 || rng.u8(..4) > 0) {
                    Some(mv) => {
                        evaluator.push(position.make(mv));
                        line.push(position);
                    }
                    None => {
                        evaluator.pop();
                        line.pop();
                    }
                }
            }
        }
    }

    /// Even after random moves, which leave far more pieces hanging than a game would.
    #[test]
    fn the_embedded_networks_threats_hardly_ever_wrap_around() {
        let (network, mut rng) = (Network::embedded().unwrap(), fastrand::Rng::with_seed(5));
        let (mut sums, mut wrapped) = (0, 0);
        for start in (0..20).flat_map(|_| crate::search::bench_positions()) {
            let wander =
                |at: Position, _| rng.choice(at.legal_moves()).map_or(at, |mv| at.after(mv));
            let position = (0..8).fold(start, wander);
            for side in Color::ALL {
                let exact = exact_threats(&network, &position, side);
                sums += exact.len();
                wrapped += exact.iter().filter(|&&sum| i8::try_from(sum).is_err()).count();
            }
        }
        assert!(wrapped * 100_000 <= sums, "{wrapped} of {sums}");
    }

    #[test]
    fn a_position_and_its_mirror_images_score_the_same() {
        let mut evaluator = Evaluator::new(random_network());
        for position in crate::search::bench_positions() {
            let scores = [0, 7, 0o70, 0o77].map(|flip| {
                let swap = |color: Color| if flip >= 0o70 { !color } else { color };
                let mut board = Board::empty();
                for (square, piece) in position.board().pieces_on(position.board().occupied()) {
                    let square = crate::chess::Square::from_index(square.index() ^ flip);
                    board.put(square, Piece::new(swap(piece.color()), piece.role()));
                }
                let image = Position::new(crate::chess::Setup::new(board, swap(position.turn())));
                evaluator.reset();
                evaluator.evaluate(Cpu::best(), &image.unwrap())
            });
            assert_eq!(scores, [scores[0]; 4], "{}", position.fen());
        }
    }
}
