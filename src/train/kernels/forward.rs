//! From lessons to logits. This is the engine's own arithmetic on the engine's own rounded weights,
//! so training sees the rounding that play will.
//!
//! Members of a family differ from their shared board by a few inputs. So the board's rows are
//! summed once, which is about a third of the work of treating each member alone.

use super::RUN;
use super::layout::{Job, LOGIT_PARTS, Label, Recipe};
use super::tiles::{LANES, Tile, add, each, exp, put, tile};
use crate::nnue::mixer::{self, gates_and_values};
use crate::nnue::shape::{GAP, product};

/// One tile of one side's accumulator, for every member of a family.
#[inline(always)]
pub unsafe fn sum(job: &Job, column: usize, row: usize) {
    // SAFETY: this kernel writes no weights.
    let (weights, (ticket, labels, mut words)) =
        unsafe { (&(*job.model).weights, job.lesson(row)) };
    let pieces = cook(&weights.pieces, Recipe::read(&mut words), column, &[0; _]);
    let relations = cook(&weights.relations, Recipe::read(&mut words), column, &[0; _]);
    for nth in 0..ticket.members as usize {
        let pieces = cook(&weights.pieces, Recipe::read(&mut words), column, &pieces);
        let relations = cook(&weights.relations, Recipe::read(&mut words), column, &relations);
        let total: Tile<i16> = each(|at| pieces[at].wrapping_add(relations[at]) as i16);
        let (logit, turn, bucket) =
            (labels[2 * nth], labels[2 * nth + 1] % 2, labels[2 * nth + 1] / 2);
        let trace = job.trace(ticket.first as usize + nth);
        // SAFETY: the tile is this cell's, and so is the label for the family's first cell.
        unsafe {
            put(&raw mut (*trace).sums[(row ^ usize::from(turn)) % 2], column, total);
            if column == 0 && row.is_multiple_of(2) {
                (*trace).label =
                    Label { logit: f32::from(logit as i16) / LOGIT_PARTS, turn, bucket };
                (*trace).family = [ticket.first, ticket.first + ticket.members];
            }
        }
    }
}

/// One tile of the sum that a recipe makes. It is zero beyond the end of the rows.
#[inline(always)]
fn cook<const N: usize>(
    rows: &[[i8; N]],
    recipe: Recipe,
    column: usize,
    shared: &Tile<i32>,
) -> Tile<i32> {
    let mut sum = if recipe.on_shared { *shared } else { [0; _] };
    if column < N / LANES {
        for &row in recipe.added {
            let weights: Tile<i8> = tile(&rows[usize::from(row)], column);
            sum = each(|at| sum[at].wrapping_add(weights[at].into()));
        }
        for &row in recipe.removed {
            let weights: Tile<i8> = tile(&rows[usize::from(row)], column);
            sum = each(|at| sum[at].wrapping_sub(weights[at].into()));
        }
    }
    sum
}

/// One tile of one side's products.
#[inline(always)]
pub unsafe fn activate(job: &Job, column: usize, row: usize) {
    let (trace, side) = (job.trace(row / 2), row % 2);
    // SAFETY: this kernel writes only products, and the tile is this cell's.
    unsafe {
        let [first, second] = factors(&(*trace).sums[side], column);
        let products: Tile<u8> = each(|at| product(first[at], second[at]));
        put(&raw mut (*trace).products[side], column, products);
    }
}

/// The two tiles of an accumulator that are multiplied into one tile of products.
#[inline(always)]
pub fn factors(sums: &[i16; 2 * GAP], column: usize) -> [Tile<i16>; 2] {
    [tile(sums, column), tile(sums, column + GAP / LANES)]
}

/// One hidden sum.
#[inline(always)]
pub unsafe fn weigh(job: &Job, column: usize, row: usize) {
    /// Bytes are small, so their tiles can be longer.
    const BYTES: usize = if LANES < 16 { 16 } else { GAP };
    let trace = job.trace(row);
    // SAFETY: this kernel writes only hidden sums.
    let (products, weights) = unsafe {
        let bucket = usize::from((*trace).label.bucket);
        (&(*trace).products, &(*job.model).weights.hidden[bucket][column])
    };
    let mut sum = 0_i32;
    for (side, products) in products.iter().enumerate() {
        for nth in 0..GAP / BYTES {
            let products: [u8; BYTES] = tile(products, nth);
            let weights: [i8; BYTES] = tile(weights, side * GAP / BYTES + nth);
            for at in 0..BYTES {
                sum = sum.wrapping_add(i32::from(products[at]) * i32::from(weights[at]));
            }
        }
    }
    // SAFETY: the sum is this cell's.
    unsafe { (*trace).hidden[column] = sum };
}

/// One position's logit.
#[inline(always)]
pub unsafe fn mix(job: &Job, _: usize, row: usize) {
    // SAFETY: this kernel writes no weights, and the whole trace is this cell's.
    let (weights, trace) = unsafe { (&(*job.model).weights, &mut *job.trace(row)) };
    let top = &weights.tops[usize::from(trace.label.bucket)];
    let inputs = top.inputs(&trace.hidden);
    let mixed = gates_and_values(&top.mixer, &inputs);
    (trace.inputs, trace.mixed, trace.logit) = (inputs, mixed, mixer::mix(&mixed));
}

/// Adds a run of positions' squared errors, in winning chances, to the loss.
#[inline(always)]
pub unsafe fn tally(job: &Job, _: usize, row: usize) {
    let mut sum = 0.0;
    for nth in RUN * row..job.positions.min(RUN * (row + 1)) {
        // SAFETY: this kernel writes no trace.
        let trace = unsafe { &*job.trace(nth) };
        let error = sigmoid(trace.logit) - sigmoid(trace.label.logit);
        sum += error * error;
    }
    // SAFETY: the grid has one column.
    unsafe { add(job.loss, 0, [sum, 0.0, 0.0, 0.0]) };
}

/// The winning chances that a logit stands for, from 0 to 1.
#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + exp(-logit))
}
