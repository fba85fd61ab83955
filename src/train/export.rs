//! Between the trainer's weights and the whole numbers that the engine uses.

use super::model::{Floats, Model};
use crate::nnue::features::OUTPUT_BUCKETS;
use crate::nnue::format::Weights;
use crate::nnue::{INPUT_ONE, Network, OUTPUT_ONE, Row};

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

/// The model that [`quantise`] would turn into this network.
pub fn restore(network: &Network) -> Box<Model> {
    let real = |row: &Row, one: i32| Floats(row.0.map(|weight| f32::from(weight) / one as f32));
    let (weights, mut model) = (network.weights(), bytemuck::zeroed_box::<Model>());
    for (row, rounded) in model.inputs.iter_mut().zip(&weights.inputs) {
        *row = real(rounded, INPUT_ONE);
    }
    for (row, rounded) in model.outputs.iter_mut().zip(weights.outputs.as_flattened()) {
        *row = real(rounded, OUTPUT_ONE);
    }
    for (bias, &rounded) in model.outputs[Model::BIASES].0.iter_mut().zip(&weights.output_biases) {
        *bias = f32::from(rounded) / INPUT_ONE as f32;
    }
    model
}

#[cfg(test)]
mod tests {
    use super::super::optimiser::Optimiser;
    use super::*;

    #[test]
    fn training_can_start_from_exactly_the_embedded_network() {
        let network = Network::embedded().unwrap();
        let mut optimiser: Box<Optimiser> = bytemuck::zeroed_box();
        let mut model: Box<Model> = bytemuck::zeroed_box();
        optimiser.adopt(&restore(&network));
        optimiser.publish(&mut model);
        assert!(quantise(&model) == network.weights().encode());
    }
}
