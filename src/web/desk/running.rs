//! An experiment that runs for as long as its view is shown.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use crate::experiment::{Experiment, Plan, Summary};
use crate::web::Shared;
use crate::web::browser::now;
use crate::web::runner::{Phase, Runner, Start};

/// In seconds.
const REDRAW_PAUSE: f64 = 0.25;

/// How far a run has come.
#[derive(Clone, Default, PartialEq)]
pub struct Progress {
    pub phase: Option<Phase>,
    pub plan: Option<Shared<Plan>>,
    pub summary: Option<Shared<Summary>>,
}

#[hook]
pub fn use_run(experiment: Option<Shared<Experiment>>, start: Start) -> Progress {
    let progress = use_state(Progress::default);
    let setter = progress.setter();
    use_effect_with(experiment, move |experiment| {
        let runner = Rc::new(RefCell::new(None::<Runner>));
        let (weak, drawn_at) = (Rc::downgrade(&runner), std::cell::Cell::new(0.0));
        let on_event = Callback::from(move |event| {
            let Some(cell) = weak.upgrade() else { return };
            let due = cell.borrow_mut().as_mut().and_then(|runner| {
                let before = runner.phase.clone();
                runner.handle(event);
                let is_due = runner.phase != before || now() - drawn_at.get() > REDRAW_PAUSE;
                is_due.then(|| Progress {
                    phase: Some(runner.phase.clone()),
                    plan: runner.plan.clone(),
                    summary: runner.summary.clone(),
                })
            });
            if let Some(progress) = due {
                drawn_at.set(now());
                setter.set(progress);
            }
        });
        *runner.borrow_mut() =
            experiment.clone().map(|experiment| Runner::start(experiment, start, on_event));
        || drop(runner)
    });
    (*progress).clone()
}
