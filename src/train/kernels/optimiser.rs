//! AdamW on the weights in floating point, and their rounding for use.

use super::layout::{Job, Learner, TOP_FLOATS, Task};
use super::tiles::{LANES, Tile, each, get, put, sqrt};
use crate::nnue::mixer::{TERMS, Terms, nearest};
use crate::nnue::shape::{HIDDEN, INPUTS, KING_BUCKETS, LARGEST_HIDDEN, ONE, OUTPUT_BUCKETS};

const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// A row's own part has less data behind it than its group's, so it decays this many times as fast.
const OWN_DECAY: f32 = 3.0;
/// No hidden weight is larger, and no float of a top. The inputs' weights stay within 1, so that
/// they round to 8 bits.
const HIDDEN_LIMIT: f32 = LARGEST_HIDDEN as f32 / ONE as f32;
const TOP_LIMIT: f32 = 8.0;

/// One tile of a group of pieces' rows.
#[inline(always)]
pub unsafe fn pieces(job: &Job, column: usize, row: usize) {
    // SAFETY: the group's tiles are this cell's.
    unsafe {
        let (weights, gradient) =
            (&raw mut (*job.model).weights.pieces, &raw mut (*job.model).gradient.pieces);
        let learners = &raw mut (*job.model).optimiser.pieces[row];
        group(job, column, learners, weights, gradient, |bucket| bucket * INPUTS + row);
    }
}

/// One tile of a group of relations' rows.
#[inline(always)]
pub unsafe fn relations(job: &Job, column: usize, row: usize) {
    // SAFETY: the group's tiles are this cell's.
    unsafe {
        let (weights, gradient) =
            (&raw mut (*job.model).weights.relations, &raw mut (*job.model).gradient.relations);
        let learners = &raw mut (*job.model).optimiser.relations[row];
        group(job, column, learners, weights, gradient, |square| 64 * row + square);
    }
}

/// In adopting, the rows' mean becomes the shared part. In a step, tiles that the batch did not use
/// are passed over, which is about half of them.
#[inline(always)]
unsafe fn group<const N: usize, const SIZE: usize, const ROWS: usize>(
    job: &Job,
    column: usize,
    learners: *mut [Learner<N>; SIZE],
    weights: *mut [[i8; N]; ROWS],
    gradient: *mut [[f32; N]; ROWS],
    number: impl Fn(usize) -> usize,
) {
    let (count, mut total) = (SIZE - 1, [0.0; LANES]);
    // SAFETY: the caller's promise that the tiles are its cell's.
    unsafe {
        if job.task == Task::Adopt {
            for nth in 0..count {
                let row = unrounded(get(&raw const (*weights)[number(nth)], column));
                total = each(|at| total[at] + row[at] / count as f32);
            }
            put(&raw mut (*learners)[count][0], column, total);
            for nth in 0..count {
                let row = unrounded(get(&raw const (*weights)[number(nth)], column));
                let own: Tile<f32> = each(|at| row[at] - total[at]);
                put(&raw mut (*learners)[nth][0], column, own);
            }
            return;
        }
        for nth in 0..count {
            let slopes: Tile<f32> = take(&raw mut (*gradient)[number(nth)], column, job.share);
            if is_used(&slopes) {
                adam(
                    &raw mut (*learners)[nth],
                    column,
                    &slopes,
                    job.rate,
                    job.decay * OWN_DECAY,
                    1.0,
                );
                total = each(|at| total[at] + slopes[at]);
            }
        }
        if is_used(&total) {
            let shared =
                adam(&raw mut (*learners)[count], column, &total, job.rate, job.decay, 1.0);
            for nth in 0..count {
                let own: Tile<f32> = get(&raw const (*learners)[nth][0], column);
                put(
                    &raw mut (*weights)[number(nth)],
                    column,
                    rounded(each(|at| shared[at] + own[at])),
                );
            }
        }
    }
}

/// One tile of a row of hidden weights.
#[inline(always)]
pub unsafe fn hidden(job: &Job, column: usize, row: usize) {
    let (model, bucket, nth) = (job.model, row / HIDDEN, row % HIDDEN);
    // SAFETY: the tiles are this cell's.
    unsafe {
        let weights = &raw mut (*model).weights.hidden[bucket][nth];
        let learner = &raw mut (*model).optimiser.hidden[bucket][nth];
        if job.task == Task::Adopt {
            return put(&raw mut (*learner)[0], column, unrounded(get(weights, column)));
        }
        let slopes = take(&raw mut (*model).gradient.hidden[bucket][nth], column, job.share);
        put(
            weights,
            column,
            rounded(adam(learner, column, &slopes, job.rate, job.decay, HIDDEN_LIMIT)),
        );
    }
}

/// One row of a top.
#[inline(always)]
pub unsafe fn tops(job: &Job, column: usize, bucket: usize) {
    // SAFETY: a top is nothing but floats, and the tiles are this cell's.
    unsafe {
        let weights = (&raw mut (*job.model).weights.tops[bucket]).cast::<[f32; TOP_FLOATS]>();
        let learner = &raw mut (*job.model).optimiser.tops[bucket];
        if job.task == Task::Adopt {
            return put(&raw mut (*learner)[0], column, get::<_, _, TERMS>(weights, column));
        }
        let slopes: Terms = take(&raw mut (*job.model).gradient.tops[bucket], column, job.share);
        put(weights, column, adam(learner, column, &slopes, job.rate, job.decay, TOP_LIMIT));
    }
}

/// Gives blank weights their first values, ready to be adopted. A cell does one weight of a piece in
/// every king bucket, and one of each later layer if that has so many rows.
#[inline(always)]
pub unsafe fn randomise(job: &Job, column: usize, row: usize) {
    // From -1 to 1, by a multiplicative hash.
    let noise = |salt: u64| {
        let scramble = |x: u64| (x ^ x >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = scramble(scramble(scramble(salt << 40 | (row << 20 | column) as u64)));
        (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    // SAFETY: the weights are this cell's.
    unsafe {
        let weights = &raw mut (*job.model).weights;
        // The bias keeps most values above zero, where they can learn.
        let piece = if row == INPUTS - 1 { 32 } else { nearest(10.0 * noise(1)) as i8 };
        for bucket in 0..KING_BUCKETS {
            (*weights).pieces[bucket * INPUTS + row][column] = piece;
        }
        if row < OUTPUT_BUCKETS * HIDDEN {
            (*weights).hidden[row / HIDDEN][row % HIDDEN][column] = nearest(12.0 * noise(2)) as i8;
        }
        if row < 2 * HIDDEN && column < OUTPUT_BUCKETS * TERMS {
            let (top, term) = (&raw mut (*weights).tops[column / TERMS], column % TERMS);
            (*top).mixer[0][row][term] = 0.2 * noise(3);
            (*top).mixer[1][row][term] = 0.2 * noise(4);
            if row == 0 {
                (*top).mixer[0][2 * HIDDEN][term] = 0.5;
            }
        }
    }
}

#[inline(always)]
fn rounded(weights: Tile<f32>) -> Tile<i8> {
    each(|at| nearest(weights[at].clamp(-1.0, 1.0) * f32::from(ONE)) as i8)
}

#[inline(always)]
fn unrounded(weights: Tile<i8>) -> Tile<f32> {
    each(|at| f32::from(weights[at]) / f32::from(ONE))
}

#[inline(always)]
fn is_used<const L: usize>(slopes: &[f32; L]) -> bool {
    slopes.iter().fold(false, |any, &slope| any | (slope != 0.0))
}

/// A tile of the gradient times `share`. The tile is left at zero for the next batch.
#[inline(always)]
unsafe fn take<const N: usize, const L: usize>(
    row: *mut [f32; N],
    nth: usize,
    share: f32,
) -> [f32; L] {
    // SAFETY: the caller's promise that the tile is its cell's.
    unsafe {
        let sums: [f32; L] = get(row, nth);
        if is_used(&sums) {
            put(row, nth, [0.0; L]);
        }
        each(|at| sums[at] * share)
    }
}

/// Moves a tile of weights, and returns it.
#[inline(always)]
unsafe fn adam<const N: usize, const L: usize>(
    learner: *mut Learner<N>,
    nth: usize,
    slopes: &[f32; L],
    rate: f32,
    decay: f32,
    limit: f32,
) -> [f32; L] {
    // Arithmetic on numbers that have decayed to almost nothing is very slow.
    let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
    let part = |nth: usize| learner.cast::<[f32; N]>().wrapping_add(nth);
    // SAFETY: the caller's promise that the tiles are its cell's.
    let [mut weights, mut means, mut squares]: [[f32; L]; 3] =
        unsafe { [get(part(0), nth), get(part(1), nth), get(part(2), nth)] };
    for (at, &slope) in slopes.iter().enumerate() {
        means[at] = flush(MEAN_MEMORY * means[at] + (1.0 - MEAN_MEMORY) * slope);
        squares[at] = flush(SQUARE_MEMORY * squares[at] + (1.0 - SQUARE_MEMORY) * slope * slope);
        let change = means[at] / (sqrt(squares[at]) + 1e-8) + decay * weights[at];
        weights[at] = flush(weights[at] - rate * change).max(-limit).min(limit);
    }
    // SAFETY: as above.
    unsafe {
        put(part(0), nth, weights);
        put(part(1), nth, means);
        put(part(2), nth, squares);
    }
    weights
}
