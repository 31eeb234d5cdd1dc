//! Work that the desk hands to a worker, so that the page never waits for it.

use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use yew::prelude::*;

use super::systems::Ground;
use crate::course::{self, Assignment, Attempt, HandIn, Marked, Part, Shown};
use crate::experiment::{Query, Registry};
use crate::io::cells::decode;
use crate::io::log::write_log;
use crate::logs::{self, Options, Report};
use crate::policy::Policy;
use crate::web::browser::describe;
use crate::web::pool::Helper;
use crate::web::protocol::{Reply, Request};

pub trait Task: Clone + PartialEq + Serialize + DeserializeOwned + 'static {
    const NAME: &str;
    type Output: Serialize + DeserializeOwned + 'static;

    fn perform(self, file: &JsValue, registry: &Registry) -> Result<Self::Output, String>;

    /// The file that goes with it.
    fn file(&self) -> JsValue {
        JsValue::UNDEFINED
    }
}

pub fn serve(name: &str, task: &[u8], file: &JsValue, registry: &Registry) -> Vec<u8> {
    fn perform<T: Task>(task: &[u8], file: &JsValue, registry: &Registry) -> Vec<u8> {
        let task: T = postcard::from_bytes(task).expect("both sides run the same module");
        postcard::to_stdvec(&task.perform(file, registry)).expect("results always serialise")
    }
    let perform = match name {
        Run::NAME => perform::<Run>,
        Log::NAME => perform::<Log>,
        Review::NAME => perform::<Review>,
        Mark::NAME => perform::<Mark>,
        Ground::NAME => perform::<Ground>,
        Estimate::NAME => perform::<Estimate>,
        _ => unreachable!("both sides run the same module"),
    };
    perform(task, file, registry)
}

/// Starts one worker on `tasks`, which it does in turn until it is dropped.
pub fn start<T: Task>(
    tasks: impl IntoIterator<Item = T>,
    on_done: Callback<Result<T::Output, String>>,
) -> Option<Helper> {
    let on_reply = on_done.reform(|reply| match reply {
        Reply::Performed(bytes) => postcard::from_bytes(&bytes).expect("both sides run the same module"),
        Reply::Failed(message) => Err(message),
        _ => unreachable!("a task has no other reply"),
    });
    let helper = Helper::spawn(on_reply).map_err(|message| on_done.emit(Err(message))).ok()?;
    for task in tasks {
        let bytes = postcard::to_stdvec(&task).expect("tasks always serialise");
        helper.send_with(&Request::Task(T::NAME.into(), bytes), &task.file());
    }
    Some(helper)
}

/// The result of `task`, once there is one. A result never outlives its task.
#[hook]
pub fn use_task<T>(task: Option<T>) -> Option<Rc<Result<T::Output, String>>>
where
    T: Task,
{
    let done = use_state(|| None::<(T, Rc<Result<T::Output, String>>)>);
    let setter = done.setter();
    use_effect_with(task.clone(), move |task| {
        let helper = task.clone().and_then(|task| {
            start(
                [task.clone()],
                Callback::from(move |result| setter.set(Some((task.clone(), Rc::new(result))))),
            )
        });
        || drop(helper)
    });
    done.as_ref().filter(|(of, _)| Some(of) == task.as_ref()).map(|(_, result)| Rc::clone(result))
}

/// A student's run of a part.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Run(pub Part, pub Query);

impl Task for Run {
    const NAME: &str = "run";
    type Output = Shown;

    fn perform(self, _: &JsValue, registry: &Registry) -> Result<Shown, String> {
        Ok(Attempt::run(&self.0.plan(&self.1, registry)?)?.shown(&self.0))
    }
}

/// One arm's episodes in the first trial of such a run.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Log(pub Run, pub usize);

impl Task for Log {
    const NAME: &str = "log";
    type Output = Vec<u8>;

    fn perform(self, _: &JsValue, registry: &Registry) -> Result<Vec<u8>, String> {
        let (Self(Run(part, link), arm), mut csv) = (self, Vec::new());
        let plan = part.plan(&link, registry)?;
        write_log(&plan, &plan.experiment.arms[arm], 0, &mut csv).map_err(|error| error.to_string())?;
        Ok(csv)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Review(pub Assignment);

impl Task for Review {
    const NAME: &str = "review";
    type Output = Vec<String>;

    fn perform(self, _: &JsValue, registry: &Registry) -> Result<Vec<String>, String> {
        Ok(course::review(&self.0, registry))
    }
}

/// A hand-in, with its place among the others.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark(pub Assignment, pub HandIn, pub usize);

impl Task for Mark {
    const NAME: &str = "mark";
    type Output = (usize, Marked);

    fn perform(self, _: &JsValue, registry: &Registry) -> Result<Self::Output, String> {
        Ok((self.2, course::mark(&self.0, &self.1, registry)))
    }
}

/// Scores a log, which the worker reads itself.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    #[serde(skip)]
    pub log: JsValue,
    /// The text of the policy's file.
    pub policy: Option<String>,
    pub options: Options,
    /// Whether to run the estimators that fit something too, which take far longer.
    pub with_fits: bool,
}

impl Task for Estimate {
    const NAME: &str = "estimate";
    type Output = Report;

    fn perform(self, file: &JsValue, registry: &Registry) -> Result<Report, String> {
        let buffer = web_sys::FileReaderSync::new()
            .and_then(|reader| reader.read_as_array_buffer(file.unchecked_ref()));
        let bytes = js_sys::Uint8Array::new(&buffer.map_err(|error| describe(&error))?.into()).to_vec();
        let policy =
            self.policy.as_deref().map(Policy::from_json).transpose().map_err(|error| error.to_string())?;
        let estimators: Vec<_> = registry
            .estimators
            .iter()
            .copied()
            .filter(|entry| self.with_fits || entry.reads.is_none())
            .collect();
        logs::estimate(
            &decode(&bytes),
            policy.map(|(policy, _)| policy),
            &self.options,
            &estimators,
            registry,
        )
    }

    fn file(&self) -> JsValue {
        self.log.clone()
    }
}
