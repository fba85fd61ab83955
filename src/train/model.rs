//! The network in floating point, with its loss and gradient.
//!
//! Members of a family differ from their shared board by a few inputs. So the board's rows are
//! summed once on the way forward, and receive the members' summed gradient once on the way
//! back, which is about a third of the work of treating each member alone.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::samples::{Family, Member};
use crate::chess::{Board, Color, Role};
use crate::nnue::WIDTH;
use crate::nnue::features::{INPUTS, KING_BUCKETS, OUTPUT_BUCKETS, View, output_bucket};

/// The teacher's centipawns for one logit of winning chances.
const CENTIPAWNS_PER_LOGIT: f32 = 130.0;
/// Values that are kept in registers while rows are added to them.
const TILE: usize = 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Floats(pub [f32; WIDTH]);

/// Weights, or their gradients.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    pub inputs: [Floats; KING_BUCKETS * INPUTS],
    /// Two rows for each bucket, and a last row that starts with the buckets' biases.
    pub outputs: [Floats; Model::BIASES + 1],
}

/// One side's accumulator, as rows to add to and take from the shared board's or from nothing.
struct Recipe {
    on_shared: bool,
    added: ArrayVec<usize, 128>,
    removed: ArrayVec<usize, 128>,
}

impl Recipe {
    #[inline(always)]
    fn whole(board: &Board, view: View) -> Self {
        let mut recipe =
            Self { on_shared: false, added: ArrayVec::new(), removed: ArrayVec::new() };
        recipe.added.push(view.bias());
        for (square, piece) in board.pieces_on(board.occupied()) {
            recipe.added.push(view.input(piece, square));
        }
        recipe
    }

    #[inline(always)]
    fn member(shared: &Board, shared_view: View, member: &Member, side: Color) -> Self {
        let is_king = |piece: crate::Piece| piece.color() == side && piece.role() == Role::King;
        let king = member.changes().find(|(_, piece)| piece.is_some_and(is_king));
        let view = king.map_or(shared_view, |(square, _)| View::new(side, square));
        let mut recipe = if view == shared_view {
            Self { on_shared: true, added: ArrayVec::new(), removed: ArrayVec::new() }
        } else {
            Self::whole(shared, view)
        };
        for (square, piece) in member.changes().take(63) {
            recipe.removed.extend(shared[square].map(|old| view.input(old, square)));
            recipe.added.extend(piece.map(|new| view.input(new, square)));
        }
        recipe
    }
}

impl Model {
    pub const BIASES: usize = 2 * OUTPUT_BUCKETS;

    /// The family's summed squared error. Its gradient is added to `gradient`, if there is one.
    #[inline(always)]
    pub fn study(&self, family: &Family, mut gradient: Option<&mut Self>) -> f32 {
        let board = &family.shared;
        let views = Color::ALL
            .map(|side| board.king(side).map_or(View::default(), |king| View::new(side, king)));
        let shared = [Recipe::whole(board, views[0]), Recipe::whole(board, views[1])];
        let [mut shared_sums, mut shared_slopes, mut sums] = [[Floats::zeroed(); 2]; 3];
        for side in 0..2 {
            self.accumulate(&shared[side], &sums[side], &mut shared_sums[side]);
        }
        let mut loss = 0.0;
        for member in &family.members {
            let recipes = [
                Recipe::member(board, views[0], member, Color::White),
                Recipe::member(board, views[1], member, Color::Black),
            ];
            let net_change = |(square, piece): (_, Option<_>)| {
                isize::from(piece.is_some()) - isize::from(board[square].is_some())
            };
            let bucket = output_bucket(
                board
                    .occupied()
                    .len()
                    .saturating_add_signed(member.changes().map(net_change).sum()),
            );
            let output_row = |side: usize| 2 * bucket + (side ^ member.turn.index());

            let mut logit = self.outputs[Self::BIASES].0[bucket];
            for side in 0..2 {
                self.accumulate(&recipes[side], &shared_sums[side], &mut sums[side]);
                logit += weighed_squares(&sums[side], &self.outputs[output_row(side)]);
            }
            let guess = sigmoid(logit);
            let error = guess - sigmoid(f32::from(member.centipawns) / CENTIPAWNS_PER_LOGIT);
            loss += error * error;

            let Some(gradient) = gradient.as_deref_mut() else { continue };
            let slope = 2.0 * error * guess * (1.0 - guess);
            gradient.outputs[Self::BIASES].0[bucket] += slope;
            for side in 0..2 {
                let row = output_row(side);
                differentiate(
                    &mut sums[side],
                    slope,
                    &self.outputs[row],
                    &mut gradient.outputs[row],
                );
                gradient.distribute(&recipes[side], &sums[side]);
                if recipes[side].on_shared {
                    add(&mut shared_slopes[side].0, &sums[side].0, 1.0);
                }
            }
        }
        if let Some(gradient) = gradient {
            for side in 0..2 {
                gradient.distribute(&shared[side], &shared_slopes[side]);
            }
        }
        loss
    }

    #[inline(always)]
    fn accumulate(&self, recipe: &Recipe, shared: &Floats, sum: &mut Floats) {
        for (at, out) in sum.0.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let mut tile = if recipe.on_shared { shared.0.as_chunks().0[at] } else { [0.0; TILE] };
            for &row in &recipe.added {
                add(&mut tile, &self.inputs[row].0.as_chunks().0[at], 1.0);
            }
            for &row in &recipe.removed {
                add(&mut tile, &self.inputs[row].0.as_chunks().0[at], -1.0);
            }
            *out = tile;
        }
    }

    /// Hands an accumulator's gradient to the rows that it was made of.
    #[inline(always)]
    fn distribute(&mut self, recipe: &Recipe, slopes: &Floats) {
        for &row in &recipe.added {
            add(&mut self.inputs[row].0, &slopes.0, 1.0);
        }
        for &row in &recipe.removed {
            add(&mut self.inputs[row].0, &slopes.0, -1.0);
        }
    }
}

#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], row: &[f32; N], sign: f32) {
    for at in 0..N {
        sum[at] += sign * row[at];
    }
}

/// The compiler may not reorder a floating-point sum, so the lanes are spelled out.
#[inline(always)]
fn weighed_squares(values: &Floats, weights: &Floats) -> f32 {
    let mut lanes = [0.0; 32];
    for (values, weights) in values.0.as_chunks::<32>().0.iter().zip(weights.0.as_chunks::<32>().0)
    {
        for at in 0..32 {
            let value = values[at].clamp(0.0, 1.0);
            lanes[at] += value * value * weights[at];
        }
    }
    lanes.iter().sum()
}

/// Replaces an accumulator by its gradient, and adds the output weights' gradient to theirs.
#[inline(always)]
fn differentiate(values: &mut Floats, slope: f32, weights: &Floats, weight_slopes: &mut Floats) {
    for at in 0..WIDTH {
        let value = values.0[at].clamp(0.0, 1.0);
        weight_slopes.0[at] += slope * value * value;
        values.0[at] = if value < 1.0 { 2.0 * slope * value * weights.0[at] } else { 0.0 };
    }
}

#[inline(always)]
fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[cfg(test)]
mod tests {
    use super::super::samples::{Label, write_family};
    use super::*;
    use crate::{Piece, Position};

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let start: Position = "r3k3/8/8/3p4/4P3/8/8/4K2R w Kq -".parse().unwrap();
        let labels: Vec<Label> = start
            .legal_moves()
            .iter()
            .map(|&mv| Label { position: start.after(mv), centipawns: 200 })
            .collect();
        let mut bytes = Vec::new();
        write_family(&mut bytes, start.board(), &labels);
        let family = Family::read(&mut bytes.as_slice()).unwrap();

        let mut rng = fastrand::Rng::with_seed(3);
        let (mut model, mut gradient): (Box<Model>, Box<Model>) =
            (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        model
            .inputs
            .iter_mut()
            .flat_map(|row| &mut row.0)
            .for_each(|weight| *weight = rng.f32() * 0.1);
        model
            .outputs
            .iter_mut()
            .flat_map(|row| &mut row.0)
            .for_each(|weight| *weight = rng.f32() * 0.2 - 0.1);
        model.study(&family, Some(&mut gradient));

        // A piece that some members move, one that none does, and the bias.
        let view = View::new(Color::White, start.king(Color::White));
        let input = |piece, name: &str| view.input(piece, name.parse().unwrap());
        for row in [input(Piece::WhiteRook, "h1"), input(Piece::BlackRook, "a8"), view.bias()] {
            let slopes = &gradient.inputs[row].0;
            let at =
                (0..WIDTH).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap();
            let mut loss_after = |nudge: f32| {
                model.inputs[row].0[at] += nudge;
                model.study(&family, None)
            };
            let measured = (loss_after(0.02) - loss_after(-0.04)) / 0.04;
            assert!(
                (measured / slopes[at] - 1.0).abs() < 0.05,
                "{measured} against {}",
                slopes[at]
            );
        }
    }
}
