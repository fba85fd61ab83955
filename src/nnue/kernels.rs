//! The few steps that need vector instructions by name.
//!
//! The heads are written once, in a vocabulary of vector operations that each instruction set
//! supplies. All arithmetic is on whole numbers and wraps, so every copy gives the same bits.
#![allow(unsafe_code)]

use super::{Accumulator, HEADS, INPUT_ONE, Row};
use crate::cpu::{Cpu, Isa};

/// One of something for each side and head.
pub type ByHead<T> = [[T; HEADS]; 2];

/// The heads, with SCReLU as the activation: the sums of `clip(value)² × weight`.
#[inline(always)]
pub fn weighed_squares(cpu: Cpu, values: [&Accumulator; 2], weights: &ByHead<Row>) -> ByHead<i32> {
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
fn portable(values: [&Accumulator; 2], weights: &ByHead<Row>) -> ByHead<i32> {
    [0, 1].map(|side| {
        let squares = values[side].total().map(|value| value.clamp(0, INPUT_ONE as i16).pow(2));
        weights[side].each_ref().map(|weights| {
            let products = squares.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
            products.fold(0, i32::wrapping_add)
        })
    })
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! kernel {
    ($name:ident, $feature:literal, $arch:ident, $vector:ty, $sums:ty, $lanes:literal,
     $splat:ident, $widen:ident, $add:ident, $min:ident, $max:ident, $multiply:ident,
     $add_products:expr, $add_pairs:expr) => {
        mod $name {
            use std::arch::$arch::*;

            use crate::nnue::{Accumulator, ByHead, HEADS, INPUT_ONE, Row, THREAT_WIDTH, WIDTH};

            #[inline]
            #[target_feature(enable = $feature)]
            pub fn weighed_squares(
                values: [&Accumulator; 2],
                weights: &ByHead<Row>,
            ) -> ByHead<i32> {
                let (zero, one) = ($splat(0), $splat(INPUT_ONE as i16));
                let mut sums: ByHead<$sums> = bytemuck::Zeroable::zeroed();
                let load = |row: &[i16], at: usize| -> $vector {
                    bytemuck::cast(row.as_chunks::<{ 2 * $lanes }>().0[at])
                };
                let mut weigh = |side: usize, at: usize, value: $vector| {
                    let value = $min($max(value, zero), one);
                    let square = $multiply(value, value);
                    for head in 0..HEADS {
                        let weight = load(&weights[side][head], at);
                        sums[side][head] = $add_products(sums[side][head], square, weight);
                    }
                };
                for at in 0..THREAT_WIDTH / (2 * $lanes) {
                    for (side, Accumulator { pieces, threats }) in values.into_iter().enumerate() {
                        let threats = bytemuck::cast(threats.as_chunks::<{ 2 * $lanes }>().0[at]);
                        weigh(side, at, $add(load(pieces, at), $widen(threats)));
                    }
                }
                for at in THREAT_WIDTH / (2 * $lanes)..WIDTH / (2 * $lanes) {
                    for (side, Accumulator { pieces, .. }) in values.into_iter().enumerate() {
                        weigh(side, at, load(pieces, at));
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
    _mm256_set1_epi16, _mm256_cvtepi8_epi16,
    _mm256_add_epi16, _mm256_min_epi16, _mm256_max_epi16, _mm256_mullo_epi16,
    |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)),
    _mm256_hadd_epi32
}

#[cfg(target_arch = "x86_64")]
kernel! {
    avx512, "avx512f,avx512bw,avx512vnni", x86_64, __m512i, __m512i, 16,
    _mm512_set1_epi16, _mm512_cvtepi8_epi16,
    _mm512_add_epi16, _mm512_min_epi16, _mm512_max_epi16, _mm512_mullo_epi16,
    _mm512_dpwssd_epi32,
    |a, b| {
        let (a, b) = (_mm512_castsi512_ps(a), _mm512_castsi512_ps(b));
        let (even, odd) = (_mm512_shuffle_ps::<0x88>(a, b), _mm512_shuffle_ps::<0xdd>(a, b));
        _mm512_add_epi32(_mm512_castps_si512(even), _mm512_castps_si512(odd))
    }
}

#[cfg(target_arch = "aarch64")]
kernel! {
    neon, "neon", aarch64, int16x8_t, int32x4_t, 4,
    vdupq_n_s16, vmovl_s8, vaddq_s16, vminq_s16, vmaxq_s16, vmulq_s16,
    |sum, a, b| vmlal_high_s16(vmlal_s16(sum, vget_low_s16(a), vget_low_s16(b)), a, b),
    vpaddq_s32
}

/// A bit for each number that is not zero.
#[inline(always)]
pub fn nonzero_lanes(cpu: Cpu, lanes: &[u64; 16]) -> u32 {
    match cpu.isa() {
        // SAFETY: a `Cpu` names only an instruction set that was detected.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => unsafe {
            use std::arch::x86_64::_mm512_test_epi64_mask as test;
            let [low, high] = bytemuck::cast(*lanes);
            u32::from(test(low, low)) | u32::from(test(high, high)) << 8
        },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 => unsafe {
            use std::arch::x86_64::*;
            let (vectors, mut zeros) = (bytemuck::cast::<_, [__m256i; 4]>(*lanes), 0);
            for (nth, vector) in vectors.into_iter().enumerate() {
                let is_zero = _mm256_cmpeq_epi64(vector, _mm256_setzero_si256());
                zeros |= _mm256_movemask_pd(_mm256_castsi256_pd(is_zero)) << (4 * nth);
            }
            zeros as u32 ^ 0xffff
        },
        _ => (0..16).fold(0, |bits, at| bits | u32::from(lanes[at] != 0) << at),
    }
}

/// The weights from four neighbouring inputs to each of 16 outputs.
#[cfg(feature = "train")]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [[i8; 4]; 16]);

/// The teacher's first layer. Most of its inputs are zero, and those are passed over.
#[cfg(feature = "train")]
#[inline(always)]
pub fn sparse_products(cpu: Cpu, inputs: &[u8; 3072], weights: &[Block; 768]) -> [i32; 16] {
    match cpu.isa() {
        // SAFETY: a `Cpu` names only an instruction set that was detected.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => unsafe { sparse_products_avx512(inputs, weights) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 => unsafe { sparse_products_avx2(inputs, weights) },
        _ => {
            let mut sums = [0; 16];
            for (four, block) in inputs.as_chunks::<4>().0.iter().zip(weights) {
                if *four != [0; 4] {
                    for (sum, weights) in sums.iter_mut().zip(&block.0) {
                        let product = |at: usize| i32::from(four[at]) * i32::from(weights[at]);
                        *sum += product(0) + product(1) + product(2) + product(3);
                    }
                }
            }
            sums
        }
    }
}

#[cfg(all(feature = "train", target_arch = "x86_64"))]
#[target_feature(enable = "avx2,bmi1")]
fn sparse_products_avx2(inputs: &[u8; 3072], weights: &[Block; 768]) -> [i32; 16] {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let (zero, ones) = (_mm256_setzero_si256(), _mm256_set1_epi16(1));
    let mut sums = [zero; 2];
    for (inputs, weights) in inputs.as_chunks::<256>().0.iter().zip(weights.as_chunks::<64>().0) {
        // A bit for each four that is not zero. Inputs are below 128, so no four is negative.
        let mut live = 0_u64;
        for (nth, &bytes) in inputs.as_chunks::<32>().0.iter().enumerate() {
            let bits = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(cast(bytes), zero)));
            live |= (bits as u64) << (8 * nth);
        }
        while live != 0 {
            let at = live.trailing_zeros() as usize;
            live &= live - 1;
            let four = _mm256_set1_epi32(cast(inputs.as_chunks::<4>().0[at]));
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 2]>(weights[at])) {
                let products = _mm256_madd_epi16(_mm256_maddubs_epi16(four, weights), ones);
                *sum = _mm256_add_epi32(*sum, products);
            }
        }
    }
    cast(sums)
}

#[cfg(all(feature = "train", target_arch = "x86_64"))]
#[target_feature(enable = "avx512f,avx512vnni,popcnt")]
fn sparse_products_avx512(inputs: &[u8; 3072], weights: &[Block; 768]) -> [i32; 16] {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    // First list the fours that are not zero, with their places. The lists end in zeros.
    let (mut fours, mut places, mut count) = ([0_i32; 768 + 32], [0_i32; 768 + 32], 0);
    let mut here: __m512i = cast::<[i32; 16], _>(std::array::from_fn(|at| at as i32));
    for &bytes in inputs.as_chunks::<64>().0 {
        let live = _mm512_test_epi32_mask(cast(bytes), cast(bytes));
        for (list, values) in [(&mut fours, cast(bytes)), (&mut places, here)] {
            let packed: [i32; 16] = cast(_mm512_maskz_compress_epi32(live, values));
            list[count..][..16].copy_from_slice(&packed);
        }
        count += live.count_ones() as usize;
        here = _mm512_add_epi32(here, _mm512_set1_epi32(16));
    }
    // Several sums, so that no product waits for the one before.
    let mut sums = [_mm512_setzero_si512(); 8];
    let lists = fours.as_chunks::<8>().0.iter().zip(places.as_chunks::<8>().0);
    for (fours, places) in lists.take(count.div_ceil(8)) {
        for at in 0..8 {
            let block = cast(weights[(places[at] as usize).min(767)]);
            sums[at] = _mm512_dpbusd_epi32(sums[at], _mm512_set1_epi32(fours[at]), block);
        }
    }
    cast(sums.into_iter().fold(_mm512_setzero_si512(), |a, b| _mm512_add_epi32(a, b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_agrees_with_wide_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for largest in [300, i16::MAX].repeat(100) {
            let mut row = |limit: i16| -> Row { std::array::from_fn(|_| rng.i16(-limit..=limit)) };
            let values = [(); 2].map(|()| {
                let threats = row(largest).first_chunk().unwrap().map(|value| value as i8);
                Accumulator { pieces: row(largest), threats }
            });
            let weights = [[(); HEADS]; 2].map(|heads| heads.map(|()| row(largest)));
            let exact = [0, 1].map(|side| {
                weights[side].map(|weights| {
                    let pairs = values[side].total().into_iter().zip(weights);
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

    #[test]
    fn each_lane_that_is_not_zero_sets_its_bit() {
        let mut rng = fastrand::Rng::with_seed(1);
        for cpu in Cpu::supported().repeat(50) {
            let bits = u32::from(rng.u16(..));
            let lanes = std::array::from_fn(|at| u64::from(bits >> at & 1) << rng.u8(..64));
            assert_eq!(nonzero_lanes(cpu, &lanes), bits, "{cpu:?}");
        }
    }

    #[test]
    #[cfg(feature = "train")]
    fn passing_over_zeros_changes_no_sum() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut weights: Box<[Block; 768]> = bytemuck::zeroed_box();
        rng.fill(bytemuck::cast_slice_mut(&mut weights[..]));
        for live in [0, 1, 10, 100] {
            let inputs = std::array::from_fn(|_| rng.u8(..127) * u8::from(rng.u8(..100) < live));
            let exact: [i32; 16] = std::array::from_fn(|out| {
                let weight = |at: usize| i32::from(weights[at / 4].0[out][at % 4]);
                (0..3072).map(|at| i32::from(inputs[at]) * weight(at)).sum()
            });
            for cpu in Cpu::supported() {
                assert_eq!(sparse_products(cpu, &inputs, &weights), exact, "{cpu:?}");
            }
        }
    }
}
