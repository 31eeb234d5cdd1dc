//! The controls and notices that the desk's views share.

use std::rc::Rc;

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

type Apply<T> = dyn Fn(&dyn Fn(&mut T));

/// Turns events into changes of one part of a view's state.
pub struct Editor<T>(Rc<Apply<T>>);

impl<T: 'static> Editor<T> {
    pub fn new(state: &UseStateHandle<T>) -> Self
    where
        T: Clone,
    {
        let state = state.clone();
        Self(Rc::new(move |change| {
            let mut changed = (*state).clone();
            change(&mut changed);
            state.set(changed);
        }))
    }

    pub fn within<U>(&self, part: impl Fn(&mut T) -> &mut U + 'static) -> Editor<U> {
        let outer = Rc::clone(&self.0);
        Editor(Rc::new(move |change| outer(&|whole| change(part(whole)))))
    }

    pub fn on<E: 'static>(&self, change: impl Fn(&mut T, &E) + 'static) -> Callback<E> {
        let apply = Rc::clone(&self.0);
        Callback::from(move |event| apply(&|state| change(state, &event)))
    }

    /// Gives `change` the text of the box that an event comes from.
    pub fn on_text<E: AsRef<Event> + 'static>(
        &self,
        change: impl Fn(&mut T, String) + 'static,
    ) -> Callback<E> {
        self.on(move |state, event: &E| change(state, typed(event)))
    }
}

/// The text of an input or a text area.
pub fn typed(event: &impl AsRef<Event>) -> String {
    event.as_ref().target_unchecked_into::<HtmlInputElement>().value()
}

/// Letters and digits, for the name of a file.
pub fn slug(text: &str) -> String {
    crate::io::cells::tidy_name(text).replace('_', "-").chars().take(60).collect()
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    pub label: AttrValue,
    pub options: Vec<String>,
    pub chosen: usize,
    pub on_choose: Callback<usize>,
}

#[component]
pub fn Select(SelectProps { label, options, chosen, on_choose }: &SelectProps) -> Html {
    let node = use_node_ref();
    // A menu that has been used ignores `selected`.
    use_effect_with((*chosen, options.clone(), node.clone()), |(chosen, _, node)| {
        node.cast::<HtmlSelectElement>().inspect(|select| select.set_selected_index(*chosen as i32));
    });
    let onchange = on_choose
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! {
        <label class="labelled">
            <span>{label}</span>
            <select ref={node} aria-label={label} autocomplete="off" {onchange}>{for options.iter().map(|option| html! { <option>{option}</option> })}</select>
        </label>
    }
}

/// Why something cannot be done.
pub fn refusal(title: &str, causes: &[String]) -> Html {
    html! {
        <section class="notice wrong" data-testid="error" role="alert">
            <h2>{title}</h2>
            {for causes.iter().map(|cause| html! { <p class="plain">{sentence(cause)}</p> })}
        </section>
    }
}

/// A cause as the engine words it, with a capital and a full stop. One that begins with a key or a file keeps its case.
pub fn sentence(cause: &str) -> String {
    let is_name = cause.split(' ').next().is_some_and(|word| word.contains(['.', ':', '_']));
    let (first, rest) = cause.split_at(cause.chars().next().filter(|_| !is_name).map_or(0, char::len_utf8));
    format!("{}{rest}{}", first.to_uppercase(), if cause.ends_with(['.', '?']) { "" } else { "." })
}
