//! The results as CSV, and any trial's episodes as a log.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::address::Address;
use super::copy::CopyButton;
use super::pool::Helper;
use super::protocol::{Reply, Request, Source};
use super::{Shared, export};
use crate::experiment::{Plan, Summary};
use crate::io::log::log_bytes;
use crate::io::results::write_summary;
use crate::policy::MAX_FILE_BYTES;
use crate::words;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub plan: Shared<Plan>,
    pub summary: Shared<Summary>,
    pub source: Shared<Source>,
}

pub enum Message {
    SaveTable,
    MakeLog,
    /// A worker's answer, for the file of this name.
    Made(String, Reply),
}

#[derive(Default)]
pub struct Downloads {
    arm: NodeRef,
    trial: NodeRef,
    /// The worker that is writing a log.
    writer: Option<Helper>,
    note: String,
}

impl Downloads {
    fn make_log(&self, context: &Context<Self>) -> Result<Helper, String> {
        let plan = &context.props().plan;
        let arm =
            self.arm.cast::<HtmlSelectElement>().map_or(0, |select| select.selected_index().max(0) as usize);
        let typed =
            self.trial.cast::<HtmlInputElement>().and_then(|input| input.value().trim().parse::<u32>().ok());
        let trial = typed
            .filter(|&trial| trial < plan.outline.trials)
            .ok_or(format!("The trials are 0 to {}.", plan.outline.trials - 1))?;
        if log_bytes(plan) > MAX_FILE_BYTES as f64 {
            return Err(format!(
                "This log could pass the limit of {} MiB. Use “rollout-lab collect”.",
                MAX_FILE_BYTES >> 20
            ));
        }
        let name = format!(
            "{}-{}-trial-{trial}.csv",
            plan.experiment.domain.name, plan.experiment.arms[arm].collector.name
        );
        let writer = Helper::spawn(context.link().callback(move |reply| Message::Made(name.clone(), reply)))?;
        writer.send(&Request::Join((*context.props().source).clone(), plan.outline.clone()));
        writer.send(&Request::Log { arm, trial });
        Ok(writer)
    }
}

impl Component for Downloads {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let is_another_run = context.props().plan != old.plan;
        if is_another_run {
            (self.writer, self.note) = (None, String::new());
        }
        is_another_run
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        self.note.clear();
        match message {
            Message::SaveTable => {
                save_results(context.props().plan.experiment.domain.name, &context.props().summary)
            }
            Message::MakeLog => {
                self.writer = self.make_log(context).map_err(|message| self.note = message).ok()
            }
            Message::Made(name, reply) => {
                self.writer = None;
                match reply {
                    Reply::Log { csv, diverged } => {
                        export::save(&name, &csv);
                        self.note.extend(
                            diverged.then_some("The collector diverged, and the log ends at its last step."),
                        );
                    }
                    Reply::Failed(message) => self.note = message,
                    _ => {}
                }
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let names = words::arm_labels(&context.props().plan.experiment);
        html! {
            <div class="downloads">
                <button data-testid="save-results" onclick={context.link().callback(|_| Message::SaveTable)}>{"Results as CSV"}</button>
                <span>
                    {"Episodes of "}
                    <select ref={&self.arm} aria-label="Collector of the log">{for names.iter().enumerate().map(|(arm, name)| html! { <option selected={arm == 0}>{name}</option> })}</select>
                    {" in trial "}
                    <input ref={&self.trial} type="text" inputmode="numeric" aria-label="Trial of the log" value="0" />
                    <button data-testid="save-log" disabled={self.writer.is_some()} onclick={context.link().callback(|_| Message::MakeLog)}>
                        {if self.writer.is_some() { "Writing…" } else { "Log as CSV" }}
                    </button>
                </span>
                <CopyButton name="copy-embed" label="Copy embed code" text={embed_code()} />
                <small role="status">{&self.note}</small>
            </div>
        }
    }
}

pub fn save_results(subject: &str, summary: &Summary) {
    let mut csv = Vec::new();
    write_summary(summary, &mut csv).expect("writing to memory cannot fail");
    export::save(&format!("{subject}-results.csv"), &csv);
}

/// A frame for a course page that shows the present link. An address holds no quote, but does hold ampersands.
pub fn embed_code() -> String {
    let source = Address::current().embedded(true).url().replace('&', "&amp;");
    format!(
        r#"<iframe src="{source}" title="Rollout Lab" width="100%" height="820" loading="lazy" style="border: 0"></iframe>"#
    )
}
