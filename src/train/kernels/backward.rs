//! The chain rule, one layer at a time: from the slope of the loss by a layer's results to its
//! slopes by that layer's weights and inputs. Rounding is taken to have a slope of 1.
//!
//! Members of a family share most of their error. Plain least squares would count that part once
//! for each of them, and its noise would drown what their differences teach. So the gradient is
//! that of generalised least squares, which discounts it.

use super::RUN;
use super::forward::{factors, sigmoid};
use super::layout::{Job, Recipe, TOP_ROWS, Trace};
use super::tiles::{LANES, Tile, add, each, put, tile};
use crate::nnue::mixer::{TERMS, Terms};
use crate::nnue::shape::{GAP, HIDDEN, ONE, OUTPUT_BUCKETS, PRODUCT_UNIT};

/// About how strongly the errors of a family's members are correlated.
pub const CORRELATION: f32 = 0.4;
/// Winning chances cannot tell one large lead from another, so this much of the logit is added.
pub const TILT: f32 = 0.01;

/// From one position's error to the slopes by its gates, values and hidden sums.
#[inline(always)]
pub unsafe fn unmix(job: &Job, _: usize, row: usize) {
    let trace = job.trace(row);
    // SAFETY: this kernel writes none of these.
    let (label, logit, [first, end], inputs, [gates, values], weights) = unsafe {
        let weights = &(*job.model).weights;
        (
            (*trace).label,
            (*trace).logit,
            (*trace).family,
            &(*trace).inputs,
            &(*trace).mixed,
            weights,
        )
    };
    // The family's errors, from this position's side.
    let error_of = |nth: usize| {
        // SAFETY: as above.
        let (guess, truth) = unsafe { ((*job.trace(nth)).logit, (*job.trace(nth)).label) };
        let error = sigmoid(guess) - sigmoid(truth.logit) + TILT * (guess - truth.logit);
        if truth.turn == label.turn { error } else { -error }
    };
    let total: f32 = (first as usize..end as usize).map(error_of).sum();
    let common = total * CORRELATION / (1.0 + (end - first - 1) as f32 * CORRELATION);
    let (error, chance) = ((error_of(row) - common) / (1.0 - CORRELATION), sigmoid(logit));
    let slope = 2.0 * error * (chance * (1.0 - chance) + TILT);

    let by_gates: Terms = each(|at| if is_open(gates[at]) { slope * values[at] } else { 0.0 });
    let by_values: Terms = each(|at| slope * gates[at].clamp(0.0, 1.0));
    let [gates, values] = &weights.tops[usize::from(label.bucket)].mixer;
    let by_input = |nth: usize| -> f32 {
        let (gates, values): (Terms, Terms) = (tile(&gates[nth], 0), tile(&values[nth], 0));
        (0..TERMS).map(|at| by_gates[at] * gates[at] + by_values[at] * values[at]).sum()
    };
    // SAFETY: these slopes are this cell's.
    unsafe {
        (*trace).by_mixed = [by_gates, by_values];
        for (at, &value) in inputs[..HIDDEN].iter().enumerate() {
            let rise = if is_open(value) { 2.0 * value } else { 0.0 };
            (*trace).by_hidden[at] = by_input(at) + rise * by_input(HIDDEN + at);
        }
    }
}

/// Whether clipping leaves a value free to move.
#[inline(always)]
fn is_open(value: f32) -> bool {
    0.0 < value && value < 1.0
}

/// For a grid with a row for each run of positions and each output bucket: the bucket, and the
/// run's traces that are in it.
#[inline(always)]
unsafe fn run_of(job: &Job, row: usize) -> (usize, impl Iterator<Item = &Trace>) {
    let (first, bucket) = (row / OUTPUT_BUCKETS * RUN, row % OUTPUT_BUCKETS);
    // SAFETY: the caller's kernel writes no trace.
    let traces = (first..job.positions.min(first + RUN)).map(|nth| unsafe { &*job.trace(nth) });
    (bucket, traces.filter(move |trace| usize::from(trace.label.bucket) == bucket))
}

/// The gradient of one row of a top.
#[inline(always)]
pub unsafe fn gather_top(job: &Job, column: usize, row: usize) {
    const MIXER_ROWS: usize = 2 * HIDDEN + 1;
    const { assert!(HIDDEN.is_multiple_of(TERMS) && TOP_ROWS == 2 * MIXER_ROWS + HIDDEN / TERMS) };
    // SAFETY: this kernel writes no trace.
    let ((bucket, traces), mut sum) = (unsafe { run_of(job, row) }, [0.0; TERMS]);
    for trace in traces {
        let (input, slopes): (f32, Terms) = match trace.by_mixed.get(column / MIXER_ROWS) {
            Some(slopes) => {
                (*trace.inputs.get(column % MIXER_ROWS).unwrap_or(&1.0), tile(slopes, 0))
            }
            None => (1.0, tile(&trace.by_hidden, column % MIXER_ROWS)),
        };
        sum = each(|at| sum[at] + input * slopes[at]);
    }
    // SAFETY: the tile is this column's.
    unsafe { add(&raw mut (*job.model).gradient.tops[bucket], column, sum) };
}

/// The gradient of one tile of every row of hidden weights.
#[inline(always)]
pub unsafe fn gather_hidden(job: &Job, column: usize, row: usize) {
    // SAFETY: this kernel writes no trace.
    let ((bucket, traces), mut sums) = (unsafe { run_of(job, row) }, [[0.0; LANES]; HIDDEN]);
    let (side, nth) = (column / (GAP / LANES), column % (GAP / LANES));
    for trace in traces {
        let products: Tile<u8> = tile(&trace.products[side], nth);
        let products: Tile<f32> = each(|at| f32::from(products[at]) * PRODUCT_UNIT);
        let slopes: [f32; HIDDEN] = tile(&trace.by_hidden, 0);
        for (sum, slope) in sums.iter_mut().zip(&slopes) {
            *sum = each(|at| sum[at] + slope * products[at]);
        }
    }
    for (nth, &sum) in sums.iter().enumerate() {
        // SAFETY: the tile is this column's.
        unsafe { add(&raw mut (*job.model).gradient.hidden[bucket][nth], column, sum) };
    }
}

/// From the slopes by the hidden sums to those by two tiles of one side's accumulator.
#[inline(always)]
pub unsafe fn unweigh(job: &Job, column: usize, row: usize) {
    let (trace, side) = (job.trace(row / 2), row % 2);
    // SAFETY: this kernel writes none of these.
    let (rows, slopes, [first, second]): (_, [f32; HIDDEN], _) = unsafe {
        let rows = &(*job.model).weights.hidden[usize::from((*trace).label.bucket)];
        (rows, tile(&(*trace).by_hidden, 0), factors(&(*trace).sums[side], column))
    };
    let mut by_products = [0.0; LANES];
    for (weights, slope) in rows.iter().zip(&slopes) {
        let weights: Tile<i8> = tile(weights, side * GAP / LANES + column);
        by_products = each(|at| by_products[at] + slope * f32::from(weights[at]));
    }
    for (nth, own, other) in [(column, &first, &second), (column + GAP / LANES, &second, &first)] {
        let by_own: Tile<f32> = each(|at| {
            let rise = if 0 < own[at] && own[at] < ONE { other[at].clamp(0, ONE) } else { 0 };
            by_products[at] * f32::from(rise) * (1.0 / f32::from(ONE * ONE))
        });
        // SAFETY: both tiles are this cell's.
        unsafe { put(&raw mut (*trace).by_sums[side], nth, by_own) };
    }
}

/// Hands the slopes by one tile of a family's accumulators to the rows that they were made of. The
/// shared board's rows get the members' total.
#[inline(always)]
pub unsafe fn scatter(job: &Job, column: usize, row: usize) {
    // SAFETY: this kernel writes no trace, and adds only to this column's tiles.
    unsafe {
        let (ticket, _, mut words) = job.lesson(row);
        let gradient = &raw mut (*job.model).gradient;
        let (pieces, relations) = (&raw mut (*gradient).pieces, &raw mut (*gradient).relations);
        let shared = [Recipe::read(&mut words), Recipe::read(&mut words)];
        let (mut by_pieces, mut by_relations) = ([0.0; LANES], [0.0; LANES]);
        for nth in ticket.first..ticket.first + ticket.members {
            let trace = &*job.trace(nth as usize);
            let slopes = tile(&trace.by_sums[(row ^ usize::from(trace.label.turn)) % 2], column);
            hand_out(pieces, Recipe::read(&mut words), column, slopes, &mut by_pieces);
            hand_out(relations, Recipe::read(&mut words), column, slopes, &mut by_relations);
        }
        hand_out(pieces, shared[0], column, by_pieces, &mut [0.0; _]);
        hand_out(relations, shared[1], column, by_relations, &mut [0.0; _]);
    }
}

#[inline(always)]
unsafe fn hand_out<const N: usize, const ROWS: usize>(
    rows: *mut [[f32; N]; ROWS],
    recipe: Recipe,
    column: usize,
    slopes: Tile<f32>,
    by_shared: &mut Tile<f32>,
) {
    if column >= N / LANES || slopes.iter().all(|&slope| slope == 0.0) {
        return;
    }
    if recipe.on_shared {
        *by_shared = each(|at| by_shared[at] + slopes[at]);
    }
    for (numbers, slopes) in [(recipe.added, slopes), (recipe.removed, each(|at| -slopes[at]))] {
        for &row in numbers {
            // SAFETY: the caller's promise that the tile is its column's.
            unsafe { add(&raw mut (*rows)[usize::from(row)], column, slopes) };
        }
    }
}
