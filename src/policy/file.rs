//! The policy file: JSON, described in `docs/files.md`.

use serde::{Deserialize, Serialize};

use super::{Categorical, DeviationFunction, Head, Policy};
use crate::math::{Activation, Dense, Network, Standardiser};
use crate::stamp::Stamp;

/// The most parameters of a policy.
pub const MAX_PARAMETERS: usize = 1_000_000;
/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 256 << 20;
const FORMAT: &str = "rollout-lab-policy";
const VERSION: u32 = 1;
/// Admits a row typed as 0.333, 0.333, 0.333.
const SUM_TOLERANCE: f64 = 2e-3;

/// Why a file is not a policy.
#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    /// It is not JSON of the right shape.
    #[error("not a policy file: {0}")]
    Json(#[from] serde_json::Error),
    /// Its numbers make no policy.
    #[error("{0}")]
    Invalid(String),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: String,
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    env: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    logits: Option<Vec<Vec<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probabilities: Option<Vec<Vec<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Standardiser>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<Vec<Dense>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<Head>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log_std: Option<Vec<f32>>,
}

impl Policy {
    /// Reads a policy file's text. Also returns the domain that the file names, if any.
    pub fn from_json(text: &str) -> Result<(Self, Option<String>), PolicyError> {
        serde_json::from_str::<Stamp>(text)?.check(FORMAT, VERSION).map_err(PolicyError::Invalid)?;
        let mut file: File = serde_json::from_str(text)?;
        let domain = file.env.take();
        Ok((file.into_policy().map_err(PolicyError::Invalid)?, domain))
    }

    /// A table from `logits[state][action]`.
    pub fn from_logits(logits: &[Vec<f64>]) -> Result<Self, String> {
        tabular("logits", logits)
    }

    /// A table from `probabilities[state][action]`.
    pub fn from_probabilities(probabilities: &[Vec<f64>]) -> Result<Self, String> {
        let logits = probabilities.iter().enumerate().map(|(state, row)| logarithms(state, row));
        tabular("probabilities", &logits.collect::<Result<Vec<_>, _>>()?)
    }

    /// The text of its file.
    pub fn to_json(&self, domain: Option<&str>) -> String {
        let mut file =
            File { format: FORMAT.into(), version: VERSION, env: domain.map(Into::into), ..File::default() };
        match self {
            Self::Tabular(rows)
                if rows.iter().flat_map(Categorical::logits).all(|logit| logit.is_finite()) =>
            {
                file.logits = Some(rows.iter().map(|row| row.logits().to_vec()).collect());
            }
            Self::Tabular(rows) => {
                file.probabilities = Some(rows.iter().map(|row| row.probabilities().to_vec()).collect())
            }
            Self::Neural(network, head) => {
                let (input, layers) = network.to_dense();
                (file.input, file.layers, file.head) = (Some(input), Some(layers), Some(*head));
            }
        }
        serde_json::to_string(&file).expect("numbers and text always serialise")
    }
}

impl File {
    fn into_policy(self) -> Result<Policy, String> {
        let is_table = self.input.is_none() && self.log_std.is_none();
        match (self.logits, self.probabilities, self.layers, self.head) {
            (Some(logits), None, None, None) if is_table => Policy::from_logits(&logits),
            (None, Some(probabilities), None, None) if is_table => Policy::from_probabilities(&probabilities),
            (None, None, Some(mut layers), Some(head)) => {
                self.log_std.map_or(Ok(()), |log_std| add_deviations(&mut layers, head, log_std))?;
                neural(self.input, &layers, head)
            }
            _ => Err("a policy has \"logits\", or \"probabilities\", or \"layers\" with a \"head\"".into()),
        }
    }
}

fn check_size(parameters: usize) -> Result<(), String> {
    if parameters > MAX_PARAMETERS {
        return Err(format!("it has {parameters} parameters, and the limit is {MAX_PARAMETERS}"));
    }
    Ok(())
}

fn logarithms(state: usize, probabilities: &[f64]) -> Result<Vec<f64>, String> {
    let total: f64 = probabilities.iter().sum();
    if let Some(negative) = probabilities.iter().find(|&&probability| probability < 0.0) {
        return Err(format!("probabilities[{state}] holds {negative}, which is negative"));
    }
    if (total - 1.0).abs() > SUM_TOLERANCE {
        return Err(format!("probabilities[{state}] adds up to {total}, not to 1"));
    }
    Ok(probabilities.iter().map(|&probability| libm::log(probability)).collect())
}

fn tabular(field: &str, logits: &[Vec<f64>]) -> Result<Policy, String> {
    check_size(logits.iter().map(Vec::len).sum())?;
    let actions = logits.first().map_or(0, Vec::len);
    if actions == 0 {
        return Err(format!("{field} needs at least one state and one action"));
    }
    let rows = logits.iter().enumerate().map(|(state, row)| {
        if row.len() != actions {
            return Err(format!("{field}[{state}] has {} actions, but {field}[0] has {actions}", row.len()));
        }
        Categorical::new(row).map_err(|error| format!("{field}[{state}]: {error}"))
    });
    Ok(Policy::Tabular(rows.collect::<Result<_, _>>()?))
}

/// Deviations that are the same in every state become outputs whose weights are zero.
fn add_deviations(layers: &mut [Dense], head: Head, log_std: Vec<f32>) -> Result<(), String> {
    let fits = |last: &&mut Dense| {
        matches!(head, Head::Gaussian { std: DeviationFunction::Exp, .. })
            && last.activation == Activation::Identity
            && last.bias.len() == log_std.len()
    };
    let last = layers.last_mut().filter(fits).ok_or("log_std needs a gaussian head with \"std\": \"exp\", and an identity layer with one output for each of its numbers")?;
    let zeros = vec![0.0; last.weight.first().map_or(0, Vec::len)];
    last.weight.extend(vec![zeros; log_std.len()]);
    last.bias.extend(log_std);
    Ok(())
}

fn neural(input: Option<Standardiser>, layers: &[Dense], head: Head) -> Result<Policy, String> {
    let weights = || layers.iter().flat_map(|layer| layer.weight.iter().flatten().chain(&layer.bias));
    check_size(weights().count())?;
    let inputs = layers.first().and_then(|layer| layer.weight.first()).map_or(0, Vec::len);
    let input = input.unwrap_or_else(|| Standardiser::identity(inputs));
    if !weights().chain(&input.scale).chain(&input.shift).all(|number| number.is_finite()) {
        return Err("a weight is too large for a 32-bit number".into());
    }
    let network = Network::new(input, layers)?;
    if let Head::Greedy { epsilon } = head
        && !(0.0..=1.0).contains(&epsilon)
    {
        return Err(format!("epsilon is {epsilon}, and not from 0 to 1"));
    }
    if matches!(head, Head::Gaussian { .. }) && network.outputs() % 2 == 1 {
        let outputs = network.outputs();
        return Err(format!(
            "a gaussian head needs a mean and a deviation for each action, not {outputs} outputs"
        ));
    }
    Ok(Policy::Neural(network, head))
}
