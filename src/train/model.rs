//! The loss and gradient of one stage's weights.
//!
//! The way forward uses the engine's own rounded weights and kernel, so training sees the rounding
//! that play will. The inputs' gradients are 16-bit, because the time goes on moving rows
//! through the cache.
//!
//! Members of a family differ from their shared board by a few inputs. So the board's rows are
//! summed once on the way forward, and receive the members' summed gradient once on the way
//! back, which is about a third of the work of treating each member alone.
//!
//! Members also share most of their error. Plain least squares would count that part once for each
//! of them, and its noise would drown what their differences teach. So the gradient is that of
//! generalised least squares, which discounts it.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::samples::{Family, MAX_MEMBERS};
use super::slopes::{differentiate, unmix, with_restraint};
use crate::chess::{Board, Color};
use crate::cpu::Cpu;
use crate::nnue::features::{
    Change, INPUTS, KING_BUCKETS, OUTPUT_BUCKETS, PieceChange, Stage, View,
};
use crate::nnue::layers::Weights;
use crate::nnue::mixer::{Heads, Mixer};
use crate::nnue::threats::{Scene, THREATS, ThreatChange};
use crate::nnue::{Accumulator, ByHead, CENTIPAWNS_PER_LOGIT, Row, THREAT_WIDTH, WIDTH};

/// About how strongly the errors of a family's members are correlated.
const CORRELATION: f32 = 0.4;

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
    /// What a 1 stands for in each column of the inputs' gradients.
    pub units: Floats,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Gradient {
    pub pieces: [Row; KING_BUCKETS * INPUTS],
    pub threats: [[i16; THREAT_WIDTH]; THREATS],
    pub outputs: [ByHead<Floats>; OUTPUT_BUCKETS],
    pub mixers: [Floats; OUTPUT_BUCKETS],
}

/// One side's accumulator, as changes to the shared board's or to nothing.
#[derive(Default)]
struct Recipe {
    view: View,
    pieces: PieceChange,
    pieces_on_shared: bool,
    threats: ThreatChange,
    threats_on_shared: bool,
}

/// A board on its way forward, with what the way back needs to know.
struct Trace {
    recipes: [Recipe; 2],
    sums: [Accumulator; 2],
    turn: Color,
    bucket: usize,
    heads: Heads,
    /// The network's winning chances for the side to move, and how far above the label's they are.
    guess: f32,
    error: f32,
}

/// The summed squared error of some labels.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub sum: f64,
    pub labels: u64,
}

/// One thread's room for studying families.
pub struct Student<'a> {
    model: &'a Model,
    stage: Stage,
    rng: Rng,
    shared: Trace,
    members: Vec<Trace>,
    /// How many of `members` the last family filled.
    count: usize,
}

impl<'a> Student<'a> {
    pub fn new(model: &'a Model, stage: Stage, seed: u64) -> Self {
        let members = (0..MAX_MEMBERS).map(|_| Trace::blank()).collect();
        Self { model, stage, rng: Rng::with_seed(seed), shared: Trace::blank(), members, count: 0 }
    }

    /// The loss of those members of a family that are in this stage.
    #[inline(always)]
    pub fn forward(&mut self, cpu: Cpu, family: &Family) -> Loss {
        let (weights, shared, mut sum) = (&self.model.weights, Scene::of(&family.shared), 0.0);
        self.shared.sum(cpu, weights, self.stage, &shared, None);
        self.count = 0;
        for member in &family.members {
            let board = member.board(&family.shared);
            let (stage, bucket) = Stage::and_bucket(&board);
            if stage != self.stage {
                continue;
            }
            let trace = &mut self.members[self.count];
            self.count += 1;
            trace.sum(cpu, weights, stage, &Scene::of(&board), Some((&shared, &self.shared)));
            (trace.turn, trace.bucket) = (member.turn, bucket);
            trace.heads = weights.heads(cpu, &trace.sums, member.turn, bucket);
            trace.guess = sigmoid(weights.mixers[bucket].mix(&trace.heads));
            trace.error = trace.guess - chance(member.centipawns.into());
            sum += trace.error * trace.error;
        }
        Loss { sum: sum.into(), labels: self.count as u64 }
    }

    /// The part of the last family's errors that is discounted, from White's side.
    #[inline(always)]
    fn common_error(&self) -> f32 {
        let errors = self.members[..self.count].iter().map(Trace::whites_error);
        errors.sum::<f32>() * CORRELATION / (1.0 + (self.count as f32 - 1.0) * CORRELATION)
    }

    /// Adds the gradient of the family that has just gone forward.
    #[inline(always)]
    pub fn backward(&mut self, gradient: &mut Gradient) {
        let (traces, common) = (&self.members[..self.count], self.common_error());
        let mut head_slopes = [Heads::default(); MAX_MEMBERS];
        for (trace, head_slopes) in traces.iter().zip(&mut head_slopes) {
            let mixer = &self.model.weights.mixers[trace.bucket];
            let mixer_slopes = gradient.mixers[trace.bucket].as_mixer_mut();
            let error = (trace.error - common * trace.turn.sign() as f32) / (1.0 - CORRELATION);
            let slope = 2.0 * error * trace.guess * (1.0 - trace.guess);
            *head_slopes = unmix(mixer, &trace.heads, slope, mixer_slopes);
        }
        // One side at a time, so that its output weights stay in the fastest cache.
        for (at, shared) in self.shared.recipes.iter().enumerate() {
            let (mut shared_pieces, mut shared_threats) = ([0; WIDTH], [0; THREAT_WIDTH]);
            for (trace, slopes) in traces.iter().zip(&head_slopes) {
                let (recipe, row) = (&trace.recipes[at], at ^ trace.turn.index());
                let leverage = &self.model.leverage[trace.bucket][row];
                let output_slopes = &mut gradient.outputs[trace.bucket][row];
                let mut values = trace.sums[at].total();
                differentiate(
                    &mut values,
                    slopes[row],
                    self.rng.f32() - 0.5,
                    leverage,
                    output_slopes,
                );
                let by_threats = with_restraint(&values, &trace.sums[at].threats);
                gradient.distribute(recipe, &values, &by_threats);
                if recipe.pieces_on_shared {
                    gather(&mut shared_pieces, &values, i16::saturating_add);
                }
                if recipe.threats_on_shared {
                    gather(&mut shared_threats, &by_threats, i16::saturating_add);
                }
            }
            gradient.distribute(shared, &shared_pieces, &shared_threats);
        }
    }
}

impl Trace {
    fn blank() -> Self {
        let (recipes, sums, heads) = (Default::default(), Zeroable::zeroed(), Heads::default());
        Self { recipes, sums, turn: Color::White, bucket: 0, heads, guess: 0.0, error: 0.0 }
    }

    #[inline(always)]
    fn whites_error(&self) -> f32 {
        self.error * self.turn.sign() as f32
    }

    /// Sums a board, from the shared one as far as each side's view allows.
    #[inline(always)]
    fn sum(
        &mut self,
        cpu: Cpu,
        weights: &Weights,
        stage: Stage,
        scene: &Scene,
        shared: Option<(&Scene, &Self)>,
    ) {
        static NOTHING: (Scene, Accumulator) =
            (Scene::EMPTY, Accumulator { pieces: [0; WIDTH], threats: [0; THREAT_WIDTH] });
        for (at, side) in Color::ALL.into_iter().enumerate() {
            let (recipe, sum) = (&mut self.recipes[at], &mut self.sums[at]);
            let view = view_of(&scene.board, stage, side);
            let base = |is_usable: bool| match shared {
                Some((scene, trace)) if is_usable => (scene, &trace.sums[at]),
                _ => (&NOTHING.0, &NOTHING.1),
            };
            let shared_view = shared.map(|(_, trace)| trace.recipes[at].view);
            recipe.view = view;
            recipe.pieces_on_shared = shared_view == Some(view);
            recipe.threats_on_shared =
                shared_view.map(View::threat_flip) == Some(view.threat_flip());

            let (before, start) = base(recipe.pieces_on_shared);
            recipe
                .pieces
                .set(&before.board, &scene.board, |piece, square| view.input(piece, square));
            if !recipe.pieces_on_shared {
                recipe.pieces.added.push(view.bias() as u16);
            }
            weights.sum_pieces(cpu, &start.pieces, &recipe.pieces, &mut sum.pieces);

            let (before, start) = base(recipe.threats_on_shared);
            recipe.threats.set(cpu, before, scene, |_| ());
            sum.threats = weights.sum_threats(&start.threats, &recipe.threats, view.threat_flip());
        }
    }
}

#[inline(always)]
pub fn view_of(board: &Board, stage: Stage, side: Color) -> View {
    board.king(side).map_or(View::default(), |king| View::new(stage, side, king))
}

impl Gradient {
    /// Hands an accumulator's gradient to the rows that it was made of.
    #[inline(always)]
    fn distribute(&mut self, recipe: &Recipe, by_pieces: &Row, by_threats: &[i16]) {
        scatter(&mut self.pieces, &recipe.pieces, 0, by_pieces);
        scatter(&mut self.threats, &recipe.threats, recipe.view.threat_flip(), by_threats);
    }
}

/// A sum that outgrows 16 bits is clipped, which keeps its sign.
#[inline(always)]
fn scatter<const N: usize, const MOST: usize>(
    rows: &mut [[i16; N]],
    change: &Change<MOST>,
    flip: u16,
    slopes: &[i16],
) {
    for &row in &change.added {
        gather(&mut rows[usize::from(row ^ flip)], slopes, i16::saturating_add);
    }
    for &row in &change.removed {
        gather(&mut rows[usize::from(row ^ flip)], slopes, i16::saturating_sub);
    }
}

#[inline(always)]
fn gather<const N: usize>(sum: &mut [i16; N], slopes: &[i16], operation: impl Fn(i16, i16) -> i16) {
    for (sum, &slope) in sum.iter_mut().zip(&slopes[..N]) {
        *sum = operation(*sum, slope);
    }
}

#[inline(always)]
fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The winning chances that a teacher's centipawns stand for, from 0 to 1.
#[inline(always)]
pub fn chance(centipawns: i32) -> f32 {
    sigmoid(centipawns as f32 / CENTIPAWNS_PER_LOGIT)
}

impl Loss {
    pub fn plus(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, labels: self.labels + other.labels }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.labels.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::super::optimiser::Optimiser;
    use super::super::samples::{Label, write_family};
    use super::*;
    use crate::chess::{Piece, Position};
    use crate::memory::Pages;
    use crate::nnue::{INPUT_ONE, OUTPUT_ONE};

    fn steepest(slopes: impl Iterator<Item = f32>) -> (usize, f32) {
        slopes.enumerate().max_by_key(|(_, slope)| slope.abs().to_bits()).unwrap()
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        // The king's moves change its bucket, and one of them its mirroring.
        let start: Position = "r3k3/8/8/3p4/4P3/8/8/4K2R w Kq -".parse().unwrap();
        let label = |&mv| Label { position: start.after(mv), centipawns: 200 };
        let mut labels: Vec<Label> = start.legal_moves().iter().map(label).collect();
        // With the other side to move, and against the family's common error.
        labels.push(Label { position: start, centipawns: 200 });
        let mut bytes = Vec::new();
        write_family(&mut bytes, start.board(), &labels);
        let family = Family::read(&mut bytes.as_slice()).unwrap();
        let (stage, bucket) = Stage::and_bucket(start.board());

        let mut optimiser = Pages::<Optimiser>::one().unwrap();
        let mut model = Pages::<Model>::one().unwrap();
        let mut gradient = Pages::<Gradient>::one().unwrap();
        optimiser.randomise(&mut Rng::with_seed(3));
        optimiser.publish(&mut model);
        // Larger terms, so that their rounding does not drown a small nudge.
        let values = model.weights.mixers[bucket].values.weights.as_flattened_mut();
        values.as_flattened_mut().iter_mut().for_each(|weight| *weight *= 16.0);
        let mut student = Student::new(&model, stage, 1);
        student.forward(Cpu::best(), &family);
        student.backward(&mut gradient);

        let units = model.units.0;
        let mut check = |slope: f32, size: f32, nudge: &dyn Fn(&mut Weights, f32)| {
            let [above, below, _] = [size, -2.0 * size, size].map(|change| {
                nudge(&mut model.weights, change);
                let mut student = Student::new(&model, stage, 1);
                let squares = student.forward(Cpu::best(), &family).sum as f32;
                let total: f32 = student.members.iter().map(Trace::whites_error).sum();
                (squares - total * student.common_error()) / (1.0 - CORRELATION)
            });
            let measured = (above - below) / (2.0 * size);
            assert!((measured / slope - 1.0).abs() < 0.05, "{measured} against {slope}");
        };
        let of_row =
            |row: &[i16]| steepest(row.iter().zip(units).map(|(&x, unit)| f32::from(x) * unit));
        let (one, whole) =
            (INPUT_ONE as f32, |change: f32| (change * INPUT_ONE as f32).round() as i8);

        // A piece that some members move, one that none does, and the bias.
        let view = View::new(stage, Color::White, start.king(Color::White));
        let input = |piece, name: &str| view.input(piece, name.parse().unwrap());
        for row in [input(Piece::WhiteRook, "h1"), input(Piece::BlackRook, "a8"), view.bias()] {
            let (at, slope) = of_row(&gradient.pieces[row]);
            check(slope, 4.0 / one, &|weights, change| weights.pieces[row][at] += whole(change));
        }
        // The pawns' attacks on each other, which two members end.
        let threats: Vec<_> =
            Scene::of(start.board()).without(Cpu::best(), &Scene::EMPTY).collect();
        assert_eq!(threats.len(), 2);
        for row in threats.iter().map(|threat| usize::from(threat ^ view.threat_flip())) {
            let (at, slope) = of_row(&gradient.threats[row]);
            check(slope, 4.0 / one, &|weights, change| weights.threats[row][at] += whole(change));
        }

        let (size, mixer) = (1.0 / 64.0, gradient.mixers[bucket].as_mixer());
        let (at, slope) = steepest(mixer.gates.weights[0][2].into_iter());
        check(slope, size, &|weights, change| {
            weights.mixers[bucket].gates.weights[0][2][at] += change
        });
        let (at, slope) = steepest(mixer.values.biases.into_iter());
        check(slope, size, &|weights, change| weights.mixers[bucket].values.biases[at] += change);
        let (at, slope) = steepest(gradient.outputs[bucket][1][3].0.into_iter());
        check(slope, size, &|weights, change| {
            weights.outputs[bucket][1][3][at] += (change * OUTPUT_ONE as f32) as i16;
        });
    }
}
