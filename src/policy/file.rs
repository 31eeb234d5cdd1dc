//! The policy file: JSON, described in `docs/files.md`.

use serde::{Deserialize, Serialize};

use super::{Categorical, Head, Policy};
use crate::math::{Dense, Network, Standardiser};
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
}

impl Policy {
    /// Reads a policy file's text. Also returns the domain that the file names, if any.
    pub fn from_json(text: &str) -> Result<(Self, Option<String>), PolicyError> {
        serde_json::from_str::<Stamp>(text)?.check(FORMAT, VERSION).map_err(PolicyError::Invalid)?;
        let mut file: File = serde_json::from_str(text)?;
        let domain = file.env.take();
        Ok((file.into_policy().map_err(PolicyError::Invalid)?, domain))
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
        match (self.logits, self.probabilities, self.layers, self.head) {
            (Some(logits), None, None, None) if self.input.is_none() => tabular("logits", &logits),
            (None, Some(probabilities), None, None) if self.input.is_none() => {
                let logits = probabilities.iter().enumerate().map(|(state, row)| logarithms(state, row));
                tabular("probabilities", &logits.collect::<Result<Vec<_>, _>>()?)
            }
            (None, None, Some(layers), Some(head)) => neural(self.input, &layers, head),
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

fn neural(input: Option<Standardiser>, layers: &[Dense], head: Head) -> Result<Policy, String> {
    let weights = || layers.iter().flat_map(|layer| layer.weight.iter().flatten().chain(&layer.bias));
    check_size(weights().count())?;
    let inputs = layers.first().and_then(|layer| layer.weight.first()).map_or(0, Vec::len);
    let input = input.unwrap_or_else(|| Standardiser::identity(inputs));
    if !weights().chain(&input.scale).chain(&input.shift).all(|number| number.is_finite()) {
        return Err("a weight is too large for a 32-bit number".into());
    }
    let network = Network::new(input, layers)?;
    if head != Head::Softmax && network.outputs() % 2 == 1 {
        let outputs = network.outputs();
        return Err(format!(
            "a gaussian head needs a mean and a deviation for each action, not {outputs} outputs"
        ));
    }
    Ok(Policy::Neural(network, head))
}
