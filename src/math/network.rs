//! A small dense network: its shape, and how its parameters lie in memory.

use serde::{Deserialize, Serialize};

use super::block::{Block, LANES, blocks_for, numbers, numbers_mut};
use super::kernel::{Weights, add_scaled};
use super::layer::{self, Layer, Layers};
use super::{Activation, Stream, Tally};

/// The fixed map `x·scale + shift` that a network applies to its input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Standardiser {
    /// One factor for each input.
    pub scale: Vec<f32>,
    /// One offset for each input.
    pub shift: Vec<f32>,
    /// The most that a mapped input may be, either side of 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<f32>,
}

impl Standardiser {
    /// Leaves `inputs` numbers as they are.
    pub fn identity(inputs: usize) -> Self {
        Self { scale: vec![1.0; inputs], shift: vec![0.0; inputs], clip: None }
    }

    /// Gives each tallied column a mean of 0 and, unless it is constant, a deviation of 1.
    pub fn fitted(columns: &[Tally]) -> Self {
        let scale =
            |column: &Tally| if column.variance() > 1e-24 { 1.0 / column.variance().sqrt() } else { 1.0 };
        Self {
            scale: columns.iter().map(|column| scale(column) as f32).collect(),
            shift: columns.iter().map(|column| (-column.mean() * scale(column)) as f32).collect(),
            clip: None,
        }
    }
}

/// One layer in plain form, as files hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dense {
    /// `weight[output][input]`.
    pub weight: Vec<Vec<f32>>,
    /// One number for each output.
    pub bias: Vec<f32>,
    /// Applied to each output.
    pub activation: Activation,
}

/// A dense network. Its parameters are a gain and an offset on each standardised input, then each layer's
/// weights and biases. Gradients use the same layout.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(super) standardiser: Standardiser,
    pub(super) layers: Vec<Layer>,
    /// How many inputs it has, if it is otherwise [the thesis's](layer::of_thesis).
    pub(super) thesis_inputs: Option<usize>,
    pub(super) parameters: Vec<Block>,
    pub(super) transposed: Vec<Block>,
}

impl Network {
    /// Builds a network, or says which sizes do not fit together.
    pub fn new(standardiser: Standardiser, dense: &[Dense]) -> Result<Self, String> {
        check_sizes(&standardiser, dense)?;
        let mut layers: Vec<Layer> = Vec::new();
        for (index, layer) in dense.iter().enumerate() {
            let (inputs, outputs, is_last) =
                (layer.weight[0].len(), layer.bias.len(), index + 1 == dense.len());
            layers.push(Layer::after(layers.last(), inputs, outputs, layer.activation, is_last));
        }
        let (inputs, last) = (layers[0].inputs, layers[layers.len() - 1]);

        let mut parameters = vec![Block::default(); last.end()];
        let flat = numbers_mut(&mut parameters);
        flat[..standardiser.scale.len()].fill(1.0);
        for (layer, dense) in layers.iter().zip(dense) {
            flat[LANES * layer.bias..][..layer.outputs].copy_from_slice(&dense.bias);
            for (output, row) in dense.weight.iter().enumerate() {
                for (input, &weight) in row.iter().enumerate() {
                    flat[layer.weight_index(output, input)] = weight;
                }
            }
        }
        let thesis_inputs = (layers == layer::of_thesis(inputs, false)).then_some(inputs);
        let transposed = vec![Block::default(); last.transposed_end()];
        let mut network = Self { standardiser, layers, thesis_inputs, parameters, transposed };
        network.transpose();
        Ok(network)
    }

    /// ReLU layers of the given widths, the last one linear, with weights uniform in ±1/√(fan-in).
    pub fn random(standardiser: Standardiser, widths: &[usize], stream: &mut Stream) -> Self {
        let mut inputs = standardiser.scale.len();
        let mut layers = Vec::new();
        for (index, &outputs) in widths.iter().enumerate() {
            let bound = 1.0 / (inputs as f64).sqrt();
            let mut row = |length| (0..length).map(|_| stream.between(-bound, bound) as f32).collect();
            layers.push(Dense {
                weight: (0..outputs).map(|_| row(inputs)).collect(),
                bias: row(outputs),
                activation: if index + 1 == widths.len() { Activation::Identity } else { Activation::Relu },
            });
            inputs = outputs;
        }
        Self::new(standardiser, &layers).expect("each layer was sized by the one before")
    }

    /// The plain form, with the input's gain and offset folded into the standardiser.
    pub fn to_dense(&self) -> (Standardiser, Vec<Dense>) {
        let flat = numbers(&self.parameters);
        let (gain, offset) = flat.split_at(LANES * blocks_for(self.inputs()));
        let Standardiser { scale, shift, clip } = &self.standardiser;
        let standardiser = Standardiser {
            scale: (0..self.inputs()).map(|i| scale[i] * gain[i]).collect(),
            shift: (0..self.inputs()).map(|i| shift[i] * gain[i] + offset[i]).collect(),
            clip: *clip,
        };
        let dense = self.layers.iter().map(|layer| Dense {
            weight: (0..layer.outputs)
                .map(|output| {
                    (0..layer.inputs).map(|input| flat[layer.weight_index(output, input)]).collect()
                })
                .collect(),
            bias: flat[LANES * layer.bias..][..layer.outputs].to_vec(),
            activation: layer.activation,
        });
        (standardiser, dense.collect())
    }

    /// How many numbers go in.
    pub fn inputs(&self) -> usize {
        self.standardiser.scale.len()
    }

    /// How many numbers come out.
    pub fn outputs(&self) -> usize {
        self.layers.last().map_or(0, |layer| layer.outputs)
    }

    /// How many numbers the last layer reads.
    pub fn feature_count(&self) -> usize {
        self.layers.last().map_or(0, |layer| layer.inputs)
    }

    /// The number of parameters, without padding.
    pub fn parameter_count(&self) -> usize {
        2 * self.inputs() + self.layers.iter().map(|layer| (layer.inputs + 1) * layer.outputs).sum::<usize>()
    }

    /// A gradient of zeros in this network's layout.
    pub fn zeros(&self) -> Vec<Block> {
        vec![Block::default(); self.parameters.len()]
    }

    /// Adds `scale · direction` to the parameters.
    pub fn shift(&mut self, direction: &[Block], scale: f32) {
        add_scaled(&mut self.parameters, direction, scale);
        self.transpose();
    }

    /// Writes the standardised input, and what its gains and offsets make of that.
    #[inline(always)]
    pub(super) fn read_input(
        &self,
        weights: Weights,
        input: &[f64],
        standardised: &mut [f32],
        values: &mut [f32],
    ) {
        let (count, Standardiser { scale, shift, clip }) = (standardised.len(), &self.standardiser);
        let (input, scale, shift, values) =
            (&input[..count], &scale[..count], &shift[..count], &mut values[..count]);
        for (index, kept) in standardised.iter_mut().enumerate() {
            let mapped = input[index] as f32 * scale[index] + shift[index];
            *kept = clip.map_or(mapped, |clip| mapped.clamp(-clip, clip));
            values[index] = *kept * weights.number(index) + weights.number(LANES * blocks_for(count) + index);
        }
    }

    fn transpose(&mut self) {
        for layer in Layers::of(&self.layers).inner {
            let weights = numbers(&self.parameters[layer.weights..layer.bias]);
            let width = LANES * blocks_for(layer.outputs);
            let rows = numbers_mut(&mut self.transposed[layer.transposed..])
                .chunks_mut(LANES * blocks_for(layer.inputs));
            for (output, row) in rows.take(layer.outputs).enumerate() {
                for (cell, source) in row.iter_mut().zip(weights.chunks_exact(width)) {
                    *cell = source[output];
                }
            }
        }
    }
}

fn check_sizes(standardiser: &Standardiser, layers: &[Dense]) -> Result<(), String> {
    let (mut inputs, shifts) = (standardiser.scale.len(), standardiser.shift.len());
    if inputs != shifts {
        return Err(format!("input.scale has {inputs} numbers, but input.shift has {shifts}"));
    }
    if standardiser.clip.is_some_and(|clip| clip <= 0.0) {
        return Err("input.clip must be above 0".into());
    }
    if layers.is_empty() || inputs == 0 {
        return Err("a network needs at least one input and one layer".into());
    }
    for (index, layer) in layers.iter().enumerate() {
        let (rows, outputs) = (layer.weight.len(), layer.bias.len());
        if rows != outputs || outputs == 0 {
            return Err(format!("layers[{index}] has {rows} rows of weights and {outputs} biases"));
        }
        if let Some(row) = layer.weight.iter().position(|row| row.len() != inputs) {
            let length = layer.weight[row].len();
            return Err(format!("layers[{index}].weight[{row}] has {length} numbers for {inputs} inputs"));
        }
        inputs = outputs;
    }
    Ok(())
}
