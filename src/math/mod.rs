//! Vector kernels, small networks, optimisers, statistics and random streams.
//!
//! Every result has the same bits on every platform: sums run in a fixed order over 16 logical lanes,
//! nothing is fused, and transcendental functions come from `libm` or from plain arithmetic here.

mod activation;
mod batch;
mod block;
mod carried;
mod evolution;
mod exponential;
mod gradient;
mod kernel;
mod layer;
mod least_squares;
mod linear;
mod maximise;
mod network;
mod normal;
mod normed_sum;
mod order;
mod pass;
mod random;
mod statistics;
mod training;
mod waves;

pub use activation::Activation;
pub use block::{Block, LANES};
pub use evolution::Evolution;
pub use exponential::exp_of_negative;
pub use kernel::{add_scaled, inner_product};
pub use least_squares::Regression;
pub use linear::{Factored, OuterSum, Rows, dot};
pub use maximise::{Evaluation, maximise};
pub use network::{Dense, Network, Standardiser};
pub use normal::{Z_95, normal_probability, normal_quantile, student_95};
pub use normed_sum::NormedSum;
pub use order::sorted_by;
pub use pass::Pass;
pub use random::{Purpose, Stream};
pub use statistics::{Joint, Tally};
pub use training::{Adam, Trainer};
pub use waves::Waves;
