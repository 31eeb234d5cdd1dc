//! The gallery: every figure and table of the thesis, with the time that its full size would take here.

use yew::prelude::*;

use super::caption::UNPUBLISHED;
use crate::experiment::{Experiment, Query, Registry};
use crate::gallery::{self, Panel, Size};
use crate::web::Shared;
use crate::web::address::Address;
use crate::web::runner::{Event, Phase, Runner, Start};
use crate::words;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub on_open: Callback<Address>,
}

/// Times a sample of each panel in turn.
pub struct Gallery {
    seconds: Vec<Option<f64>>,
    timing: Option<Runner>,
}

impl Gallery {
    fn time_next(&mut self, context: &Context<Self>) {
        let number = self.seconds.len();
        let next = gallery::panels().nth(number).and_then(|(_, panel)| {
            Experiment::parse(&panel.link(Size::Full), &context.props().registry).ok()
        });
        let on_event = context.link().callback(move |event| (number, event));
        self.timing = next.map(|experiment| Runner::start(Shared::new(experiment), Start::Never, on_event));
    }
}

impl Component for Gallery {
    type Message = (usize, Event);
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let mut gallery = Self { seconds: Vec::new(), timing: None };
        gallery.time_next(context);
        gallery
    }

    fn update(&mut self, context: &Context<Self>, (number, event): Self::Message) -> bool {
        let Some(runner) = self.timing.as_mut().filter(|_| number == self.seconds.len()) else {
            return false;
        };
        runner.handle(event);
        if runner.phase == Phase::Preparing {
            return false;
        }
        self.seconds.push((runner.phase == Phase::Offered).then(|| runner.seconds_left()));
        self.time_next(context);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let mut seconds = self.seconds.iter();
        let mut card = |panel: &'static Panel| {
            let anchor = |size: Size, text: String| {
                let address = Address::of(Query::parse(&panel.link(size)), Some(panel));
                address.anchor(size.name(), &text, &context.props().on_open)
            };
            let time = seconds
                .next()
                .copied()
                .flatten()
                .map_or(String::new(), |seconds| format!(", about {}", words::duration(seconds)));
            html! {
                <li class="card" data-testid={panel.name}>
                    <h3>{panel.title}</h3>
                    <p>{panel.look_for}</p>
                    <div>{anchor(Size::Quick, "Run".into())}{anchor(Size::Full, format!("Full size{time}"))}</div>
                </li>
            }
        };
        let entries: Vec<_> = gallery::entries()
            .map(|entry| {
                html! {
                    <section>
                        <h2><span>{entry.number}</span>{entry.title}</h2>
                        <ul>{entry.panels.iter().map(&mut card).collect::<Html>()}</ul>
                    </section>
                }
            })
            .collect();
        html! {
            <main class="gallery" data-testid="gallery">
                <h2>{"The thesis, figure by figure"}</h2>
                <p>
                    {"Every figure and table of chapters 3 to 5 of Rujie Zhong’s "}
                    <cite>{"Data collection for policy evaluation in reinforcement learning"}</cite>
                    {". Each is an ordinary link: run it in under half a minute, or at the thesis’s size, and then change any setting. Our own methods and those of Josiah Hanna’s dissertation follow.  "}
                    {UNPUBLISHED}
                </p>
                {for entries}
            </main>
        }
    }
}
