//! Rounding the trained weights to the whole numbers that the engine uses.

use super::model::{Floats, Model};
use crate::nnue::features::OUTPUT_BUCKETS;
use crate::nnue::format::Weights;
use crate::nnue::{INPUT_ONE, OUTPUT_ONE, Row};

/// The content of the model's network file.
pub fn quantise(model: &Model) -> Vec<u8> {
    let round =
        |row: &Floats, one: i32| Row(row.0.map(|weight| (weight * one as f32).round() as i16));
    let mut weights: Box<Weights> = bytemuck::zeroed_box();
    for (rounded, row) in weights.inputs.iter_mut().zip(&model.inputs) {
        *rounded = round(row, INPUT_ONE);
    }
    for (rounded, row) in weights.outputs.as_flattened_mut().iter_mut().zip(&model.outputs) {
        *rounded = round(row, OUTPUT_ONE);
    }
    let biases = round(&model.outputs[Model::BIASES], INPUT_ONE);
    weights.output_biases[..OUTPUT_BUCKETS].copy_from_slice(&biases.0[..OUTPUT_BUCKETS]);
    weights.encode()
}
