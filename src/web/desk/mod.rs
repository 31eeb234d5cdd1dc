//! The views beyond the lab. A first visit does not download them.

mod builder;
mod builder_part;
mod caption;
mod course;
mod data;
mod estimates;
mod files;
mod forms;
mod gallery;
mod lesson;
mod marker;
mod metrics;
mod picture;
mod policy_editor;
mod race;
mod running;
mod steps;
mod student;
mod student_part;
mod study;
mod systems;
mod tasks;

pub use caption::Props as CaptionProps;
pub use data::RUN_AT_ONCE;
pub use study::Props as StudyProps;
pub use tasks::serve;
use yew::prelude::*;

use super::Shared;
use super::address::{Address, View};
use crate::chart::Theme;
use crate::experiment::Registry;

/// What every view gets.
#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub view: View,
    pub address: Address,
    pub theme: Theme,
    pub on_open: Callback<Address>,
}

impl Props {
    /// An anchor to a view of the same experiment.
    fn anchor(&self, class: &'static str, text: &str, view: View, subject: &str) -> Html {
        Address::at(view, subject, self.address.link.clone()).anchor(class, text, &self.on_open)
    }
}

pub fn view(props: Props) -> Html {
    // Another subject starts its view afresh.
    let key = format!("{}#{}", props.address.link, props.address.subject());
    let view = match props.view {
        View::Data => html! { <data::Data {key} ..props /> },
        View::Policy => html! { <policy_editor::PolicyEditor {key} ..props /> },
        View::Lesson => html! { <lesson::LessonView {key} ..props /> },
        View::Steps => html! { <steps::Steps {key} ..props /> },
        View::Build => html! { <builder::Builder {key} ..props /> },
        View::Assignment => html! { <student::Student {key} ..props /> },
        View::Mark => html! { <marker::Marker {key} ..props /> },
        View::Gallery => {
            html! { <gallery::Gallery {key} registry={props.registry} on_open={props.on_open} /> }
        }
        View::Course | View::Lab => html! { <course::Course {key} ..props /> },
    };
    [view].into_iter().collect()
}

/// What stands above a run that was opened from the gallery.
pub fn caption(props: CaptionProps) -> Html {
    html! { <caption::Caption ..props /> }
}

/// A study's charts and results.
pub fn study(props: StudyProps) -> Html {
    html! { <study::StudyView ..props /> }
}
