//! A button that copies some text.

use gloo_timers::callback::Timeout;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::browser;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Its `data-testid`.
    pub name: &'static str,
    pub label: &'static str,
    pub text: String,
}

#[component]
pub fn CopyButton(Props { name, label, text }: &Props) -> Html {
    let copied = use_state(|| false);
    let onclick = {
        let (text, copied) = (text.clone(), copied.clone());
        move |_| spawn_local(copy(text.clone(), copied.setter()))
    };
    html! { <button data-testid={*name} class="copy" aria-live="polite" {onclick}>{if *copied { "Copied" } else { label }}</button> }
}

async fn copy(text: String, copied: UseStateSetter<bool>) {
    let window = browser::window();
    // A page served over plain HTTP has no clipboard, and a frame may be denied it.
    if window.is_secure_context()
        && JsFuture::from(window.navigator().clipboard().write_text(&text)).await.is_ok()
    {
        copied.set(true);
        Timeout::new(1500, move || copied.set(false)).forget();
    } else {
        let _ = window.prompt_with_message_and_default("Copy this:", &text);
    }
}
