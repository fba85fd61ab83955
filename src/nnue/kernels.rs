//! The few steps that need vector instructions by name.
//!
//! The hidden layer is written once, in a vocabulary of vector operations that each instruction set
//! supplies. All arithmetic is on whole numbers and exact, so every copy gives the same bits.
#![allow(unsafe_code)]

use super::shape::{HIDDEN, WIDTH};
use crate::cpu::{Cpu, Isa};

/// Both sides' activations, each under 128.
#[repr(C, align(64))]
pub struct Products(pub [u8; WIDTH]);

/// For each row of weights, the sum of `product × weight`.
#[inline(always)]
pub fn weigh(cpu: Cpu, products: &Products, rows: &[[i8; WIDTH]; HIDDEN]) -> [i32; HIDDEN] {
    match cpu.isa() {
        Isa::Portable => portable(products, rows),
        // SAFETY: a `Cpu` names only an instruction set that was detected.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx2 => unsafe { avx2::weigh(products, rows) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Isa::Avx512 => unsafe { avx512::weigh(products, rows) },
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        Isa::Neon => unsafe { neon::weigh(products, rows) },
    }
}

#[inline(never)]
fn portable(products: &Products, rows: &[[i8; WIDTH]; HIDDEN]) -> [i32; HIDDEN] {
    let term = |(&product, &weight): (&u8, &i8)| i32::from(product) * i32::from(weight);
    rows.each_ref().map(|row| products.0.iter().zip(row).map(term).fold(0, i32::wrapping_add))
}

/// `$rows` rows are summed at a time, each in a register of its own.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! kernel {
    ($name:ident, $feature:literal, $arch:ident, $bytes:ty, $sums:ty, $rows:literal,
     $add_products:expr, $add_pairs:expr) => {
        mod $name {
            use std::arch::$arch::*;

            use super::{HIDDEN, Products, WIDTH};

            #[inline]
            #[target_feature(enable = $feature)]
            pub fn weigh(products: &Products, rows: &[[i8; WIDTH]; HIDDEN]) -> [i32; HIDDEN] {
                const BYTES: usize = size_of::<$bytes>();
                let mut totals = [0; HIDDEN];
                let groups = totals.as_chunks_mut::<$rows>().0.iter_mut();
                for (totals, rows) in groups.zip(rows.as_chunks::<$rows>().0) {
                    let mut sums: [$sums; $rows] = bytemuck::Zeroable::zeroed();
                    for (at, &products) in products.0.as_chunks::<BYTES>().0.iter().enumerate() {
                        let products: $bytes = bytemuck::cast(products);
                        for row in 0..$rows {
                            let weights: $bytes =
                                bytemuck::cast(rows[row].as_chunks::<BYTES>().0[at]);
                            sums[row] = $add_products(sums[row], products, weights);
                        }
                    }
                    // Each round halves the registers, and the lanes that a row has in them.
                    let mut count = $rows;
                    while count > 1 {
                        count /= 2;
                        for at in 0..count {
                            sums[at] = $add_pairs(sums[2 * at], sums[2 * at + 1]);
                        }
                    }
                    *totals = bytemuck::cast(sums[0]);
                }
                totals
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
kernel! {
    avx2, "avx2", x86_64, __m256i, __m256i, 8,
    |sum, a, b| _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1))),
    |a, b| _mm256_permute4x64_epi64::<0xd8>(_mm256_hadd_epi32(a, b))
}

#[cfg(target_arch = "x86_64")]
kernel! {
    avx512, "avx512f,avx512bw,avx512vnni", x86_64, __m512i, __m512i, 16,
    _mm512_dpbusd_epi32,
    |a, b| {
        let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
        let odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
        _mm512_add_epi32(_mm512_permutex2var_epi32(a, even, b), _mm512_permutex2var_epi32(a, odd, b))
    }
}

#[cfg(target_arch = "aarch64")]
kernel! {
    neon, "neon", aarch64, int8x16_t, int32x4_t, 4,
    |sum, a, b| vpadalq_s16(sum, vmlal_high_s8(vmull_s8(vget_low_s8(a), vget_low_s8(b)), a, b)),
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
        for (least, most) in [(0, i8::MAX), (127, i8::MIN)].repeat(20) {
            let products = Products(std::array::from_fn(|_| rng.u8(least..128)));
            let rows = [(); HIDDEN].map(|()| std::array::from_fn(|_| rng.i8(..=most)));
            let exact = rows.map(|row: [i8; WIDTH]| {
                (0..WIDTH).map(|at| i64::from(products.0[at]) * i64::from(row[at])).sum::<i64>()
            });
            for cpu in Cpu::supported() {
                assert_eq!(weigh(cpu, &products, &rows).map(i64::from), exact, "{cpu:?}");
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
