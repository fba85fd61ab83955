//! The network's loss and gradient.
//!
//! The way forward uses the engine's own rounded weights and kernel, so training sees the rounding
//! that play will. The inputs' gradients are 16-bit, because the time goes on moving rows
//! through the cache.
//!
//! Members of a family differ from their shared board by a few inputs. So the board's rows are
//! summed once on the way forward, and receive the members' summed gradient once on the way
//! back, which is about a third of the work of treating each member alone.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::samples::{Family, MAX_MEMBERS, Member};
use super::slopes::{differentiate, unmix};
use crate::chess::{Board, Color, Piece, Role};
use crate::cpu::Cpu;
use crate::nnue::features::{INPUTS, KING_BUCKETS, OUTPUT_BUCKETS, View, output_bucket};
use crate::nnue::format::Weights;
use crate::nnue::mixer::{Heads, Mixer};
use crate::nnue::{ByHead, Row, WIDTH};

/// The teacher's centipawns for one logit of winning chances.
const CENTIPAWNS_PER_LOGIT: f32 = 130.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Floats(pub [f32; WIDTH]);

/// A mixer is kept at the start of a row, so that the optimiser need know only rows.
impl Floats {
    pub fn as_mixer(&self) -> &Mixer {
        bytemuck::from_bytes(&bytemuck::bytes_of(self)[..size_of::<Mixer>()])
    }

    #[inline(always)]
    pub fn as_mixer_mut(&mut self) -> &mut Mixer {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(self)[..size_of::<Mixer>()])
    }
}

#[derive(Clone, Copy, Zeroable)]
pub struct Model {
    pub weights: Weights,
    /// The output weights before rounding, divided by `units`.
    pub leverage: [ByHead<Floats>; OUTPUT_BUCKETS],
    /// What a 1 stands for in each column of [`Gradient::inputs`].
    pub units: Floats,
}

#[derive(Clone, Copy, Zeroable)]
pub struct Gradient {
    pub inputs: [Row; KING_BUCKETS * INPUTS],
    pub outputs: [ByHead<Floats>; OUTPUT_BUCKETS],
    pub mixers: [Floats; OUTPUT_BUCKETS],
}

/// One side's accumulator, as rows to add to and take from the shared board's or from nothing.
#[derive(Default)]
struct Recipe {
    on_shared: bool,
    added: ArrayVec<u16, 128>,
    removed: ArrayVec<u16, 64>,
}

impl Recipe {
    #[inline(always)]
    fn set_whole(&mut self, board: &Board, view: View) {
        self.clear(false);
        self.added.push(view.bias() as u16);
        for (square, piece) in board.pieces_on(board.occupied()) {
            self.added.push(view.input(piece, square) as u16);
        }
    }

    #[inline(always)]
    fn set_member(&mut self, shared: &Board, shared_view: View, member: &Member, side: Color) {
        let king = member.changes().find(|&(_, piece)| piece == Some(Piece::new(side, Role::King)));
        let view = king.map_or(shared_view, |(square, _)| View::new(side, square));
        if view == shared_view {
            self.clear(true)
        } else {
            self.set_whole(shared, view)
        }
        for (square, piece) in member.changes().take(63) {
            if let Some(old) = shared[square] {
                self.removed.push(view.input(old, square) as u16);
            }
            if let Some(new) = piece {
                self.added.push(view.input(new, square) as u16);
            }
        }
    }

    #[inline(always)]
    fn clear(&mut self, on_shared: bool) {
        self.on_shared = on_shared;
        self.added.clear();
        self.removed.clear();
    }
}

/// What the way back needs to know of a member's way forward.
#[derive(Default)]
struct Trace {
    recipes: [Recipe; 2],
    sums: [Row; 2],
    bucket: usize,
    heads: Heads,
    guess: f32,
    error: f32,
}

/// One thread's room for studying families.
pub struct Student<'a> {
    model: &'a Model,
    cpu: Cpu,
    rng: Rng,
    shared: [Recipe; 2],
    traces: [Trace; MAX_MEMBERS],
}

impl<'a> Student<'a> {
    pub fn new(model: &'a Model, seed: u64) -> Self {
        let (cpu, rng) = (Cpu::best(), Rng::with_seed(seed));
        Self { model, cpu, rng, shared: Default::default(), traces: Default::default() }
    }

    /// The family's summed squared error.
    #[inline(always)]
    pub fn forward(&mut self, family: &Family) -> f32 {
        let (board, weights) = (&family.shared, &self.model.weights);
        let (mut views, mut shared_sums) = ([View::default(); 2], [Row::default(); 2]);
        for (at, side) in Color::ALL.into_iter().enumerate() {
            views[at] = board.king(side).map_or(View::default(), |king| View::new(side, king));
            self.shared[at].set_whole(board, views[at]);
            weights.sum(&Row::ZERO, &self.shared[at].added, &[], &mut shared_sums[at]);
        }
        let mut loss = 0.0;
        for (member, trace) in family.members.iter().zip(&mut self.traces) {
            for (at, side) in Color::ALL.into_iter().enumerate() {
                let recipe = &mut trace.recipes[at];
                recipe.set_member(board, views[at], member, side);
                let start = if recipe.on_shared { &shared_sums[at] } else { &Row::ZERO };
                weights.sum(start, &recipe.added, &recipe.removed, &mut trace.sums[at]);
            }
            let Recipe { on_shared, added, removed } = &trace.recipes[0];
            let rows = added.len() + usize::from(*on_shared) * self.shared[0].added.len();
            trace.bucket = output_bucket((rows - 1).saturating_sub(removed.len()));
            trace.heads = weights.heads(self.cpu, &trace.sums, member.turn, trace.bucket);
            trace.guess = sigmoid(weights.mixers[trace.bucket].mix(&trace.heads));
            trace.error =
                trace.guess - sigmoid(f32::from(member.centipawns) / CENTIPAWNS_PER_LOGIT);
            loss += trace.error * trace.error;
        }
        loss
    }

    /// Adds the gradient of the family that has just gone forward.
    #[inline(always)]
    pub fn backward(&mut self, family: &Family, gradient: &mut Gradient) {
        let traces = &mut self.traces[..family.members.len()];
        let mut head_slopes = [Heads::default(); MAX_MEMBERS];
        for (trace, head_slopes) in traces.iter().zip(&mut head_slopes) {
            let slope = 2.0 * trace.error * trace.guess * (1.0 - trace.guess);
            let mixer = &self.model.weights.mixers[trace.bucket];
            *head_slopes =
                unmix(mixer, &trace.heads, slope, gradient.mixers[trace.bucket].as_mixer_mut());
        }
        // One side at a time, so that its output weights stay in the fastest cache.
        for (at, shared) in self.shared.iter().enumerate() {
            let mut shared_slopes = Row::ZERO;
            for ((member, trace), slopes) in
                family.members.iter().zip(&mut *traces).zip(&head_slopes)
            {
                let (values, row) = (&mut trace.sums[at], at ^ member.turn.index());
                let leverage = &self.model.leverage[trace.bucket][row];
                let output_slopes = &mut gradient.outputs[trace.bucket][row];
                differentiate(values, slopes[row], self.rng.f32() - 0.5, leverage, output_slopes);
                gradient.distribute(&trace.recipes[at], values);
                if trace.recipes[at].on_shared {
                    gather(&mut shared_slopes, values, i16::saturating_add);
                }
            }
            gradient.distribute(shared, &shared_slopes);
        }
    }
}

impl Gradient {
    /// Hands an accumulator's gradient to the rows that it was made of. A sum that outgrows
    /// 16 bits is clipped, which keeps its sign.
    #[inline(always)]
    fn distribute(&mut self, recipe: &Recipe, slopes: &Row) {
        for &row in &recipe.added {
            gather(&mut self.inputs[usize::from(row)], slopes, i16::saturating_add);
        }
        for &row in &recipe.removed {
            gather(&mut self.inputs[usize::from(row)], slopes, i16::saturating_sub);
        }
    }
}

#[inline(always)]
fn gather(sum: &mut Row, slopes: &Row, operation: impl Fn(i16, i16) -> i16) {
    for at in 0..WIDTH {
        sum.0[at] = operation(sum.0[at], slopes.0[at]);
    }
}

#[inline(always)]
fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[cfg(test)]
mod tests {
    use super::super::optimiser::Optimiser;
    use super::super::samples::{Label, write_family};
    use super::*;
    use crate::Position;
    use crate::nnue::{INPUT_ONE, OUTPUT_ONE};

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let start: Position = "r3k3/8/8/3p4/4P3/8/8/4K2R w Kq -".parse().unwrap();
        let label = |&mv| Label { position: start.after(mv), centipawns: 200 };
        let labels: Vec<Label> = start.legal_moves().iter().map(label).collect();
        let mut bytes = Vec::new();
        write_family(&mut bytes, start.board(), &labels);
        let family = Family::read(&mut bytes.as_slice()).unwrap();

        let mut optimiser: Box<Optimiser> = bytemuck::zeroed_box();
        let mut model: Box<Model> = bytemuck::zeroed_box();
        let mut gradient: Box<Gradient> = bytemuck::zeroed_box();
        optimiser.randomise(&mut Rng::with_seed(3));
        optimiser.publish(&mut model);
        // Larger terms, so that their rounding does not drown a small nudge.
        let bucket = output_bucket(start.board().occupied().len());
        let values = model.weights.mixers[bucket].values.weights.as_flattened_mut();
        values.as_flattened_mut().iter_mut().for_each(|weight| *weight *= 16.0);
        let mut student = Student::new(&model, 1);
        student.forward(&family);
        student.backward(&family, &mut gradient);

        // A piece that some members move, one that none does, and the bias.
        let view = View::new(Color::White, start.king(Color::White));
        let input = |piece, name: &str| view.input(piece, name.parse().unwrap());
        for row in [input(Piece::WhiteRook, "h1"), input(Piece::BlackRook, "a8"), view.bias()] {
            let slopes = gradient.inputs[row].0;
            let at = (0..WIDTH).max_by_key(|&at| slopes[at].abs()).unwrap();
            let slope = f32::from(slopes[at]) * model.units.0[at];
            let mut loss_after = |nudge: i8| {
                model.weights.inputs[row].0[at] += nudge;
                Student::new(&model, 1).forward(&family)
            };
            let measured = (loss_after(4) - loss_after(-8)) * INPUT_ONE as f32 / 8.0;
            loss_after(4);
            assert!((measured / slope - 1.0).abs() < 0.05, "{measured} against {slope}");
        }

        // The mixer's steepest gate and value, and the steepest weight of the last head.
        let check = |slopes: &[f32], nudge: &dyn Fn(&mut Weights, usize, f32)| {
            let at = (0..slopes.len()).max_by_key(|&at| slopes[at].abs().to_bits()).unwrap();
            let loss_after = |change: f32| {
                let mut nudged: Box<Model> = bytemuck::zeroed_box();
                bytemuck::bytes_of_mut(&mut nudged.weights)
                    .copy_from_slice(bytemuck::bytes_of(&model.weights));
                nudge(&mut nudged.weights, at, change);
                Student::new(&nudged, 1).forward(&family)
            };
            let measured = (loss_after(1.0 / 64.0) - loss_after(-1.0 / 64.0)) * 32.0;
            assert!((measured / slopes[at] - 1.0).abs() < 0.05, "{measured} for {}", slopes[at]);
        };
        check(&gradient.mixers[bucket].as_mixer().gates.weights[0][2], &|weights, at, change| {
            weights.mixers[bucket].gates.weights[0][2][at] += change;
        });
        check(&gradient.mixers[bucket].as_mixer().values.biases, &|weights, at, change| {
            weights.mixers[bucket].values.biases[at] += change;
        });
        check(&gradient.outputs[bucket][1][3].0, &|weights, at, change| {
            weights.outputs[bucket][1][3].0[at] += (change * OUTPUT_ONE as f32) as i16;
        });
    }
}
