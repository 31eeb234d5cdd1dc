//! The interactive picture of a correction in one state.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::chart::{Correction, Theme};
use crate::collect::{os, roa, ros};
use crate::web::plot::Plot;
use crate::words::significant;

/// The slider runs over these powers of ten.
const ALPHA_POWERS: (f64, f64) = (-1.0, 2.0);
const HANDFUL: usize = 10;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub gaussian: bool,
    pub theme: Theme,
}

#[component]
pub fn Picture(&Props { gaussian, theme }: &Props) -> Html {
    let correction = use_state(|| Correction::new(gaussian));
    let change = {
        let correction = correction.clone();
        move |edit: &dyn Fn(&mut Correction)| {
            let mut changed = (*correction).clone();
            edit(&mut changed);
            correction.set(changed);
        }
    };
    let [pick, slide, clear, enter] = [(); 4].map(|()| change.clone());
    let oninput = move |event: InputEvent| {
        let power = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
        slide(&|correction| correction.alpha = libm::exp10(power));
    };
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let _ = input.value().trim().parse().map(|action: f64| {
            enter(&|correction| {
                if action.is_finite() {
                    correction.add(action)
                }
            })
        });
        input.set_value("");
    };
    let collect = [&os::ENTRY, &ros::ENTRY, &roa::ENTRY].map(|entry| {
        let change = change.clone();
        let onclick = move |_| change(&|correction| (0..HANDFUL).for_each(|_| correction.collect(entry)));
        html! { <button {onclick}>{format!("Add {HANDFUL} by {}", entry.name.to_uppercase())}</button> }
    });
    let smoothed = if gaussian { ", smoothed" } else { "" };
    html! {
        <div class="picture">
            <Plot name="correction" title="One state" figure={correction.figure()} {theme}
                subtitle={format!("{} actions so far{smoothed}. Click the plot to add one.", correction.actions.len())}
                on_pick={Callback::from(move |action| pick(&|correction| correction.add(action)))} />
            <div class="playback">
                {for collect}
                <label>{"Add the action"}<input type="text" inputmode="decimal" size="3" {onchange} /></label>
                <button onclick={move |_| clear(&|correction| correction.actions.clear())}>{"Clear"}</button>
                <label>
                    <input type="range" min={ALPHA_POWERS.0.to_string()} max={ALPHA_POWERS.1.to_string()} step="0.05"
                        value={libm::log10(correction.alpha).to_string()} {oninput} />
                    {format!("α = {}", significant(correction.alpha, 2))}
                </label>
            </div>
        </div>
    }
}
