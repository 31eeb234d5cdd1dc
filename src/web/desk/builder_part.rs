//! The builder's form for one experiment and its questions.

use yew::prelude::*;

use super::forms::{Editor, Select};
use crate::course::{Ask, Part, Quantity, Question};
use crate::experiment::settings::{SEED, VERSION};
use crate::experiment::{Curve, Experiment, Field, Query, Reading, Registry};
use crate::io::cells::typed_number;
use crate::words;

/// Its questions are numbered from `before` + 1.
pub fn part_form(
    part: &Part,
    before: usize,
    edit: &Editor<Part>,
    registry: &crate::web::Shared<Registry>,
) -> Html {
    let Reading { fields, experiment } = part.reading(registry);
    let curves = experiment.as_ref().map(Experiment::curves).unwrap_or_default();
    let registry = registry.clone();
    let on_link = edit.on_text(move |part, link| {
        let Reading { fields, experiment } = Reading::of_comparison(&Query::parse(&link), &registry);
        part.link = experiment.map_or(link, |experiment| experiment.link.to_string());
        let keeps = |key: &String, rule: fn(&Field) -> bool| {
            fields.iter().any(|field| field.setting.key == key && rule(field))
        };
        part.free.retain(|key| keeps(key, Part::can_free));
        part.hidden.retain(|key| keeps(key, Part::can_hide));
    });
    let on_truth = {
        let experiment = experiment.clone().ok();
        edit.on(move |part, _| {
            part.hide_truth = !part.hide_truth;
            let as_set = part.clone();
            part.free.retain(|key| {
                experiment.as_ref().is_none_or(|experiment| !as_set.guards_truth(key, experiment))
            });
        })
    };
    let questions = part.questions.iter().enumerate().map(|(index, question)| html! {
        <fieldset data-testid={format!("question-{}", before + index + 1)}>
            <legend>{format!("Question {}", before + index + 1)}</legend>
            {question_form(question, &curves, &edit.within(move |part| &mut part.questions[index]), edit.on(move |part, _| _ = part.questions.remove(index)))}
        </fieldset>
    });
    let add = |asks: Option<Ask>| {
        edit.on(move |part, _| {
            part.questions.push(Question { text: String::new(), points: 1.0, asks: asks.clone() })
        })
    };
    html! {
        <>
            <label class="labelled"><span>{"Its link, from the lab"}</span><input type="text" spellcheck="false" value={part.link.clone()} onchange={on_link} /></label>
            if let Ok(experiment) = &experiment {
                <small>{words::introduction(experiment)}{" "}<a href={format!("?{}", experiment.link)} target="_blank">{"Open it in the lab"}</a></small>
                <details>
                    <summary>{format!("Controls: {} free, {} hidden, and the rest locked", part.free.len(), fields.iter().filter(|field| part.hides(field.setting.key, experiment)).count())}</summary>
                    <div class="grid">{for fields.iter().filter(|field| ![SEED, VERSION].contains(&field.setting)).filter_map(|field| control(part, field, experiment, edit))}</div>
                </details>
            }
            <label class="switch"><input type="checkbox" checked={part.hide_truth} onchange={on_truth} />{"Hide the true value, and all that would give it away"}</label>
            <label class="labelled"><span>{"What students read above it"}</span>
                <textarea value={part.text.clone()} oninput={edit.on_text(|part, text| part.text = text)} /></label>
            {for questions}
            <div class="row">
                <button disabled={curves.is_empty()} onclick={add(curves.first().map(|curve| Ask::of(curve, &curves)))}>{"Add a numeric question"}</button>
                <button onclick={add(None)}>{"Add a text question"}</button>
            </div>
        </>
    }
}

fn control(part: &Part, field: &Field, experiment: &Experiment, edit: &Editor<Part>) -> Option<Html> {
    let (key, is_guard) = (field.setting.key, part.guards_truth(field.setting.key, experiment));
    let offered = [
        ("Locked", !is_guard),
        ("Free", Part::can_free(field) && !is_guard),
        ("Hidden", Part::can_hide(field)),
    ];
    let options: Vec<_> =
        offered.into_iter().filter(|(_, offered)| *offered).map(|(name, _)| name.to_owned()).collect();
    let present = if part.hides(key, experiment) {
        "Hidden"
    } else if part.free.iter().any(|free| free == key) {
        "Free"
    } else {
        "Locked"
    };
    let (chosen, names) = (options.iter().position(|name| name == present)?, options.clone());
    let on_choose = edit.on(move |part, &chosen: &usize| {
        for (name, keys) in [("Free", &mut part.free), ("Hidden", &mut part.hidden)] {
            keys.retain(|other| other != key);
            keys.extend((names[chosen] == name).then(|| key.to_owned()));
        }
    });
    Part::can_hide(field).then(|| html! { <Select label={key} {options} {chosen} {on_choose} /> })
}

fn question_form(
    question: &Question,
    curves: &[Curve],
    edit: &Editor<Question>,
    on_remove: Callback<MouseEvent>,
) -> Html {
    let on_points =
        edit.on_text(|question, text| question.points = typed_number(&text).unwrap_or(question.points));
    html! {
        <>
            <label class="labelled"><span>{"Wording"}</span>
                <textarea value={question.text.clone()} oninput={edit.on_text(|question, text| question.text = text)} /></label>
            <div class="row ends">
                {question.asks.as_ref().map(|ask| ask_form(ask, curves, &edit.within(|question| question.asks.as_mut().expect("it is numeric"))))}
                <label class="labelled short"><span>{"Points"}</span><input type="text" inputmode="decimal" value={question.points.to_string()} onchange={on_points} /></label>
                <button onclick={on_remove}>{"Remove"}</button>
            </div>
        </>
    }
}

fn ask_form(ask: &Ask, curves: &[Curve], edit: &Editor<Ask>) -> Html {
    let each: Vec<_> = curves.iter().map(|curve| Ask::of(curve, curves)).collect();
    let on_curve = edit.on(move |ask, &place: &usize| {
        (ask.curve, ask.params) = (each[place].curve.clone(), each[place].params.clone())
    });
    let quantity = Quantity::ALL.iter().position(|(quantity, _)| *quantity == ask.quantity).unwrap_or(0);
    html! {
        <>
            <Select label="Curve" options={words::measure_labels(curves)} chosen={ask.place(curves).unwrap_or(curves.len())} on_choose={on_curve} />
            <Select label="Number" options={Quantity::ALL.map(|(_, name)| name.to_owned()).to_vec()} chosen={quantity}
                on_choose={edit.on(|ask, &place: &usize| ask.quantity = Quantity::ALL[place].0)} />
            <label class="labelled short"><span>{"Digits"}</span>
                <input type="text" inputmode="numeric" value={ask.digits.to_string()} onchange={edit.on_text(|ask, text| ask.digits = text.trim().parse().unwrap_or(ask.digits))} /></label>
        </>
    }
}
