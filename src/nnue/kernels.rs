//! The output layer: clip, square and weigh both accumulators.
//!
//! It is written once, in a vocabulary of vector operations that each instruction set supplies.
//! All arithmetic is on whole numbers and wraps, so every copy gives the same bits.
#![allow(unsafe_code)]

use super::{INPUT_ONE, Row};
use crate::cpu::{Cpu, Isa};

/// The sum of `clip(value)² × weight` over both sides.
#[inline(always)]
pub fn weighed_squares(cpu: Cpu, values: [&Row; 2], weights: &[Row; 2]) -> i32 {
    match cpu.isa() {
        Isa::Portable => portable(values, weights),
        // SAFETY: a `Cpu` names only an instruction set that was detected.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 => unsafe { avx2::weighed_squares(values, weights) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => unsafe { avx512::weighed_squares(values, weights) },
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        Isa::Neon => unsafe { neon::weighed_squares(values, weights) },
    }
}

#[inline(never)]
fn portable(values: [&Row; 2], weights: &[Row; 2]) -> i32 {
    let weigh = |values: &Row, weights: &Row| {
        values.0.iter().zip(&weights.0).fold(0_i32, |sum, (&value, &weight)| {
            let value = value.clamp(0, INPUT_ONE as i16);
            sum.wrapping_add(i32::from(value * weight) * i32::from(value))
        })
    };
    weigh(values[0], &weights[0]).wrapping_add(weigh(values[1], &weights[1]))
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! kernel {
    ($name:ident, $feature:literal, $arch:ident, $vector:ty, $sums:ty, $lanes:literal,
     $splat:ident, $min:ident, $max:ident, $multiply:ident, $add_products:expr) => {
        mod $name {
            use std::arch::$arch::*;

            use super::{INPUT_ONE, Row};

            #[inline]
            #[target_feature(enable = $feature)]
            pub fn weighed_squares(values: [&Row; 2], weights: &[Row; 2]) -> i32 {
                let (zero, one) = ($splat(0), $splat(INPUT_ONE as i16));
                let mut sums: [$sums; 2] = bytemuck::Zeroable::zeroed();
                for at in 0..size_of::<Row>() / size_of::<$vector>() {
                    for side in 0..2 {
                        let value = bytemuck::cast_slice::<i16, $vector>(&values[side].0)[at];
                        let weight = bytemuck::cast_slice::<i16, $vector>(&weights[side].0)[at];
                        let value = $min($max(value, zero), one);
                        // A value times a weight fits in 16 bits, and the last product widens.
                        sums[side] = $add_products(sums[side], $multiply(value, weight), value);
                    }
                }
                bytemuck::cast::<_, [i32; 2 * $lanes]>(sums).into_iter().fold(0, i32::wrapping_add)
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
kernel! {
    avx2, "avx2", x86_64, __m256i, __m256i, 8,
    _mm256_set1_epi16, _mm256_min_epi16, _mm256_max_epi16, _mm256_mullo_epi16,
    |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b))
}

#[cfg(target_arch = "x86_64")]
kernel! {
    avx512, "avx512bw", x86_64, __m512i, __m512i, 16,
    _mm512_set1_epi16, _mm512_min_epi16, _mm512_max_epi16, _mm512_mullo_epi16,
    |sum, a, b| _mm512_add_epi32(sum, _mm512_madd_epi16(a, b))
}

#[cfg(target_arch = "aarch64")]
kernel! {
    neon, "neon", aarch64, int16x8_t, int32x4_t, 4,
    vdupq_n_s16, vminq_s16, vmaxq_s16, vmulq_s16,
    |sum, a, b| vmlal_high_s16(vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b)), a, b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_agrees_with_wide_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for largest in [300, i16::MAX].repeat(100) {
            let mut row = |limit: i16| Row(std::array::from_fn(|_| rng.i16(-limit..=limit)));
            let (values, weights) = ([row(largest), row(largest)], [row(255), row(255)]);
            let pairs =
                values.iter().flat_map(|row| row.0).zip(weights.iter().flat_map(|row| row.0));
            let exact: i64 =
                pairs.map(|(x, w)| i64::from(x.clamp(0, 127)).pow(2) * i64::from(w)).sum();
            for cpu in Cpu::supported() {
                assert_eq!(
                    weighed_squares(cpu, values.each_ref(), &weights),
                    exact as i32,
                    "{cpu:?}"
                );
            }
        }
    }
}
