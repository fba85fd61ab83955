//! The teacher's three small layers.

use bytemuck::Zeroable;

use super::Activations;
use super::file::WIDTH;
use crate::cpu::Cpu;
use crate::nnue::kernels::{Block, sparse_products};

/// The layers for one range of piece counts.
#[derive(Zeroable)]
pub struct Stack {
    pub first_biases: [i32; 16],
    pub first: [Block; WIDTH / 4],
    pub second_biases: [i32; 32],
    /// By input, then output.
    pub second: [[i16; 32]; 32],
    pub third_bias: i32,
    pub third: [i32; 32],
}

impl Stack {
    #[inline(always)]
    pub(super) fn run(&self, cpu: Cpu, activations: &Activations) -> i32 {
        let mut first = sparse_products(cpu, &activations.0, &self.first);
        first.iter_mut().zip(&self.first_biases).for_each(|(x, &bias)| *x = x.wrapping_add(bias));
        let squared = first.map(|value| (value.clamp(-1 << 14, 1 << 14).pow(2) >> 19).min(127));
        let clipped = first.map(|value| (value >> 6).clamp(0, 127));

        let mut second = self.second_biases;
        for at in 0..15 {
            // Both are whole numbers below 128 and so are the weights, so the sum fits 16 bits.
            let (squared, clipped) = (squared[at] as i16, clipped[at] as i16);
            for (out, sum) in second.iter_mut().enumerate() {
                let pair = squared * self.second[at][out] + clipped * self.second[15 + at][out];
                *sum = sum.wrapping_add(pair.into());
            }
        }
        let third = second.iter().zip(&self.third).map(|(x, w)| (x >> 6).clamp(0, 127) * w);
        // The first layer's last output skips the others.
        let skip = (i64::from(first[15]) * 9600 / 8128) as i32;
        third.fold(self.third_bias, i32::wrapping_add).wrapping_add(skip)
    }
}
