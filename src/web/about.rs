//! Notes on the experiment in view: its task, its policy, what was left out, and the sources.

use yew::prelude::*;

use super::Shared;
use super::address::Address;
use crate::collect::bpg;
use crate::experiment::{Experiment, PolicyChoice, Query};
use crate::words;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub experiment: Shared<Experiment>,
    pub on_open: Callback<Address>,
}

#[component]
pub fn About(Props { experiment, on_open }: &Props) -> Html {
    let policy = match experiment.policy {
        PolicyChoice::Bundled(bundled) => bundled.provenance(),
        PolicyChoice::Table(_) => "The policy is a table, which the link holds.".into(),
        PolicyChoice::File(_) => {
            "The policy is your own file. The link holds only its hash, so send the file with it.".into()
        }
        PolicyChoice::Uniform | PolicyChoice::Absent => {
            "Every action is equally likely in every state.".into()
        }
    };
    let runs_bpg = experiment.arms.iter().any(|arm| arm.collector.name == bpg::ENTRY.name);
    let winning_case = Address::of(Query::parse(words::bpg::WINNING_LINK), None);
    html! {
        <section class="about">
            if !experiment.notes.is_empty() {
                <div data-testid="notes"><h2>{"Left out"}</h2>{for experiment.notes.iter().map(|note| html! { <p>{note}</p> })}</div>
            }
            <div>
                <h2>{"The task and the policy π"}</h2>
                <p>{experiment.domain.help}{" "}{policy}</p>
            </div>
            if runs_bpg {
                <div>
                    <h2>{"Why does BPG often track OS?"}</h2>
                    <p>
                        {words::bpg::WHY_IT_TRACKS_OS}{" "}
                        {winning_case.anchor("", words::bpg::WHERE_IT_WINS, on_open)}{"."}
                    </p>
                </div>
            }
            <div>
                <h2>{"Reading the charts"}</h2>
                <p>
                    {"Point at a chart, or tap it, for its values. A hollow point comes with a caution, and an arrowhead \
                      stands for a point beyond the frame. In the shaded part at the left a long episode cannot finish, so \
                      the estimates lean towards short ones. The dotted floor is the least error that an unbiased method can reach \
                    once it has much data."}
                </p>
            </div>
            <div>
                <h2>{"Sources"}</h2>
                <p>
                    {"ROS and ROA: Rujie Zhong, "}<cite>{"Data collection for policy evaluation in reinforcement learning"}</cite>
                    {" (Edinburgh, 2021). BPG: Josiah Hanna, "}
                    <cite>{"Data Efficient Reinforcement Learning with Off-policy and Simulated Data"}</cite>
                    {" (UT Austin, 2019). Everything runs in this tab, and nothing is sent anywhere."}
                </p>
            </div>
        </section>
    }
}
