//! The heads: clip, square and weigh both accumulators.
//!
//! It is written once, in a vocabulary of vector operations that each instruction set supplies.
//! All arithmetic is on whole numbers and wraps, so every copy gives the same bits.
#![allow(unsafe_code)]

use super::{HEADS, INPUT_ONE, Row};
use crate::cpu::{Cpu, Isa};

/// One of something for each side and head.
pub type ByHead<T> = [[T; HEADS]; 2];

/// The sums of `clip(value)² × weight`.
#[inline(always)]
pub fn weighed_squares(cpu: Cpu, values: [&Row; 2], weights: &ByHead<Row>) -> ByHead<i32> {
    match cpu.isa() {
        Isa::Portable => portable(values, weights),
        // This many 512-bit products would lower the processor's clock, and so slow the search.
        // SAFETY: a `Cpu` names only an instruction set that was detected.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 | Isa::Avx512 => unsafe { avx2::weighed_squares(values, weights) },
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        Isa::Neon => unsafe { neon::weighed_squares(values, weights) },
    }
}

#[inline(never)]
fn portable(values: [&Row; 2], weights: &ByHead<Row>) -> ByHead<i32> {
    [0, 1].map(|side| {
        let squares = values[side].0.map(|value| value.clamp(0, INPUT_ONE as i16).pow(2));
        weights[side].each_ref().map(|weights| {
            let products =
                squares.iter().zip(&weights.0).map(|(&a, &b)| i32::from(a) * i32::from(b));
            products.fold(0, i32::wrapping_add)
        })
    })
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! kernel {
    ($name:ident, $feature:literal, $arch:ident, $vector:ty, $sums:ty, $lanes:literal,
     $splat:ident, $min:ident, $max:ident, $multiply:ident, $add_products:expr, $add_pairs:expr) => {
        mod $name {
            use std::arch::$arch::*;

            use super::{ByHead, HEADS, INPUT_ONE, Row};

            #[inline]
            #[target_feature(enable = $feature)]
            pub fn weighed_squares(values: [&Row; 2], weights: &ByHead<Row>) -> ByHead<i32> {
                let (zero, one) = ($splat(0), $splat(INPUT_ONE as i16));
                let mut sums: ByHead<$sums> = bytemuck::Zeroable::zeroed();
                for at in 0..size_of::<Row>() / size_of::<$vector>() {
                    let load = |row: &Row| bytemuck::cast_slice::<i16, $vector>(&row.0)[at];
                    for side in 0..2 {
                        let value = $min($max(load(values[side]), zero), one);
                        let square = $multiply(value, value);
                        for head in 0..HEADS {
                            let weight = load(&weights[side][head]);
                            sums[side][head] = $add_products(sums[side][head], square, weight);
                        }
                    }
                }
                // Adding neighbours twice leaves the four heads in every 128 bits.
                let total = |[a, b, c, d]: [$sums; HEADS]| {
                    let parts: [[i32; HEADS]; $lanes / HEADS] =
                        bytemuck::cast($add_pairs($add_pairs(a, b), $add_pairs(c, d)));
                    let add = |head: usize| {
                        parts.iter().map(|part| part[head]).fold(0, i32::wrapping_add)
                    };
                    [add(0), add(1), add(2), add(3)]
                };
                [total(sums[0]), total(sums[1])]
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
kernel! {
    avx2, "avx2", x86_64, __m256i, __m256i, 8,
    _mm256_set1_epi16, _mm256_min_epi16, _mm256_max_epi16, _mm256_mullo_epi16,
    |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)),
    _mm256_hadd_epi32
}

#[cfg(target_arch = "aarch64")]
kernel! {
    neon, "neon", aarch64, int16x8_t, int32x4_t, 4,
    vdupq_n_s16, vminq_s16, vmaxq_s16, vmulq_s16,
    |sum, a, b| vmlal_high_s16(vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b)), a, b),
    vpaddq_s32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_agrees_with_wide_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for largest in [300, i16::MAX].repeat(100) {
            let mut row = |limit: i16| Row(std::array::from_fn(|_| rng.i16(-limit..=limit)));
            let values = [row(largest), row(largest)];
            let weights = [[(); HEADS]; 2].map(|heads| heads.map(|()| row(largest)));
            let exact = [0, 1].map(|side| {
                weights[side].map(|weights| {
                    let pairs = values[side].0.into_iter().zip(weights.0);
                    let products =
                        pairs.map(|(x, w)| i64::from(x.clamp(0, 127)).pow(2) * i64::from(w));
                    products.sum::<i64>() as i32
                })
            });
            for cpu in Cpu::supported() {
                assert_eq!(weighed_squares(cpu, values.each_ref(), &weights), exact, "{cpu:?}");
            }
        }
    }
}
