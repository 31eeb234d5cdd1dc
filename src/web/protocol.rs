//! What the page and a worker say to each other.

use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::experiment::{Experiment, Job, Outline, Report};
use crate::policy::Policy;

/// An experiment as text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    pub link: String,
    /// The policy's file, unless the link spells the policy out.
    pub policy: Option<String>,
}

impl Source {
    pub fn policy(&self, experiment: &Experiment) -> Result<Policy, String> {
        match &self.policy {
            Some(text) => Ok(Policy::from_json(text)
                .map_err(|error| format!("The policy's file is damaged: {error}"))?
                .0),
            None => experiment
                .policy
                .spelt_out(experiment.task.domain.spaces())
                .ok_or_else(|| "This domain has no bundled policy.".into()),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Run the pilot, and time samples of the work for up to so many seconds.
    Prepare(Source, f64),
    /// Take on an experiment that is prepared already.
    Join(Source, Outline),
    Work(Vec<Job>),
    /// Write one arm's episodes in one trial.
    Log {
        arm: usize,
        trial: u32,
    },
    /// One of the desk's tasks, by name.
    Task(String, Vec<u8>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// With the seconds that one worker would need for everything.
    Prepared(Outline, f64),
    Reports(Vec<Report>),
    /// The oldest batch of jobs is done, after this many seconds.
    Finished(f64),
    Log {
        csv: Vec<u8>,
        diverged: bool,
    },
    /// What a task gave.
    Performed(Vec<u8>),
    Failed(String),
}

pub fn encode(message: &impl Serialize) -> JsValue {
    Uint8Array::from(&postcard::to_stdvec(message).expect("messages always serialise")[..]).into()
}

pub fn decode<T: DeserializeOwned>(data: &JsValue) -> T {
    postcard::from_bytes(&Uint8Array::new(data).to_vec()).expect("both sides run the same module")
}
