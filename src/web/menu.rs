//! A menu that always shows what the link says.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::experiment::Choice;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    pub label: &'static str,
    pub chosen: String,
    pub choices: Vec<Choice>,
    pub on_choose: Callback<String>,
}

#[component]
pub fn Menu(Props { name, label, chosen, choices, on_choose }: &Props) -> Html {
    let node = use_node_ref();
    // A menu that has been used ignores `selected`.
    use_effect_with((chosen.clone(), choices.clone(), node.clone()), |(chosen, _, node)| {
        node.cast::<HtmlSelectElement>().inspect(|select| select.set_value(chosen));
    });
    let present = chosen.clone();
    let onchange = on_choose.reform(move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let picked = select.value();
        // Only the link moves the menu: after a quick Back, the pick may never be drawn.
        select.set_value(&present);
        picked
    });
    let unknown = choices.iter().all(|choice| choice.name != chosen);
    html! {
        <select ref={node} autocomplete="off" name={*name} aria-label={*label} aria-invalid={unknown.to_string()} {onchange}>
            {for choices.iter().map(|choice| html! { <option value={choice.name}>{choice.title}</option> })}
        </select>
    }
}
