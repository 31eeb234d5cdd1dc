//! The settings, each made from its declaration.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Shared;
use super::address::{Address, View};
use super::menu::Menu;
use crate::chart::Theme;
use crate::collect::CollectorEntry;

use crate::estimate::Needs;
use crate::experiment::settings::{
    BUDGET, COLLECTORS, CURVES, DIAGNOSTICS, EARLIER, ENV, EPISODES, ESTIMATORS, HASH, LOGITS, METHODS,
    PROBABILITIES, SEED, STEPS, STUDY, TRIALS, TRUTH, TRUTH_SE, VERSION,
};
use crate::experiment::{Choice, Experiment, Field, Problem, Registry};
use crate::math::sorted_by;
use crate::setting::{Kind, Setting, Shape};
use crate::words::{NOT_IN_THESIS, mark};

const OF_METHODS: [Setting; 5] = [METHODS, CURVES, COLLECTORS, ESTIMATORS, DIAGNOSTICS];
const OF_RUN: [Setting; 8] = [EARLIER, BUDGET, STEPS, EPISODES, TRIALS, SEED, TRUTH, TRUTH_SE];

type Pair = (&'static str, &'static str);

#[derive(PartialEq, Properties)]
pub struct Props {
    pub registry: Shared<Registry>,
    pub fields: Shared<Vec<Field>>,
    pub problems: Shared<Vec<Problem>>,
    pub experiment: Option<Shared<Experiment>>,
    pub theme: Theme,
    pub on_edit: Callback<(&'static str, String)>,
    pub on_open: Callback<Address>,
}

/// Drawn again only when the link changes, so that arriving results never disturb what is being typed.
pub struct Controls;

impl Component for Controls {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        context.props().fields != old.fields || context.props().theme != old.theme
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let of_studies = || {
            props.registry.studies.iter().flat_map(|entry| entry.methods).flat_map(|method| method.settings)
        };
        let of_collectors = || props.registry.method_settings().chain(of_studies());
        let comparison = props.experiment.as_ref().filter(|experiment| experiment.study.is_none());
        let of_task = |setting: &Setting| {
            !OF_METHODS
                .iter()
                .chain(&OF_RUN)
                .chain(&[ENV, VERSION, PROBABILITIES, LOGITS, HASH])
                .chain(of_collectors())
                .any(|other| other == setting)
        };
        let own_policy = comparison.map(|experiment| {
            let (view, text) = if experiment.task.domain.spaces().is_tabular() {
                (View::Policy, "Edit the policy")
            } else {
                (View::Data, "Use your own policy")
            };
            Address::at(view, "", experiment.link.clone()).anchor("", text, &props.on_open)
        });
        let methods = match comparison {
            Some(experiment) => {
                let (pairs, tabular) = (experiment.pairs(), experiment.task.domain.spaces().is_tabular());
                props
                    .registry
                    .collectors
                    .iter()
                    .enumerate()
                    .filter(|(_, entry)| tabular || !entry.needs_table)
                    .map(|(place, entry)| collector(props, place, entry, &pairs))
                    // A setting that several methods share stands under the first of them, or here if it is an estimator's.
                    .chain([fields(props, |setting| {
                        of_collectors().any(|other| other == setting)
                            && owner(props, &pairs, setting).is_none()
                    })])
                    .collect()
            }
            None => fields(props, |setting| {
                OF_METHODS.iter().chain(of_collectors()).any(|other| other == setting)
            }),
        };
        html! {
            <aside aria-label="Settings">
                <section><h2>{"Task"}</h2>{fields(props, of_task)}{own_policy}</section>
                <section><h2>{"Size"}</h2>{fields(props, |setting| OF_RUN.contains(setting))}</section>
                <section class="methods"><h2>{"Methods"}</h2>{methods}if comparison.is_some() { <small>{NOT_IN_THESIS}</small> }</section>
                {comparison.map(|experiment| diagnostics(props, experiment)).unwrap_or_default()}
            </aside>
        }
    }
}

/// The first collector in use that has a setting.
fn owner(props: &Props, pairs: &[Pair], setting: &Setting) -> Option<&'static str> {
    pairs
        .iter()
        .map(|pair| pair.0)
        .find(|name| props.registry.collector(name).is_some_and(|entry| entry.settings.contains(setting)))
}

fn fields(props: &Props, wanted: impl Fn(&Setting) -> bool) -> Html {
    let view = |field: &Field| {
        let Setting { key, label, help, shape, .. } = field.setting;
        let problem = props.problems.iter().find(|problem| problem.key == key);
        let sweep =
            if shape == Shape::Sweep { "A list, such as 1,10,100, draws a curve for each value" } else { "" };
        html! {
            <label {key} class={classes!("field", (shape == Shape::List || key == STUDY.key).then_some("wide"))} title={sweep}>
                <span>{label}</span>
                {input(field, problem.is_some(), &props.on_edit)}
                <small>{problem.map_or(help, |problem| &problem.message)}</small>
            </label>
        }
    };
    props.fields.iter().filter(|field| wanted(&field.setting)).map(view).collect()
}

/// A menu for one name, and a text box for anything else.
pub fn input(field: &Field, wrong: bool, on_edit: &Callback<(&'static str, String)>) -> Html {
    let Setting { key, label, kind, shape, .. } = field.setting;
    let choices = match kind {
        Kind::Word(words) => words.iter().map(|&name| Choice { name, title: name }).collect(),
        _ => field.choices.clone(),
    };
    if matches!(kind, Kind::Name | Kind::Word(_)) && shape == Shape::One {
        let on_choose = on_edit.reform(move |name| (key, name));
        return html! { <Menu name={key} {label} chosen={field.text.clone()} {choices} {on_choose} /> };
    }
    let onchange =
        on_edit.reform(move |event: Event| (key, event.target_unchecked_into::<HtmlInputElement>().value()));
    html! {
        <input type="text" name={key} value={field.text.clone()} aria-invalid={wrong.to_string()} {onchange}
            autocomplete="off" autocapitalize="off" spellcheck="false" />
    }
}

/// A collector's switch and, if it is on, its estimators and settings.
fn collector(props: &Props, place: usize, entry: &'static CollectorEntry, pairs: &[Pair]) -> Html {
    let earlier = props.experiment.as_ref().is_some_and(|experiment| experiment.earlier > 0);
    let choose = |pairs: Vec<Pair>| {
        let pairs = sorted_by(pairs, |(name, _)| props.registry.place_of(name) as f64);
        let curves = pairs
            .iter()
            .map(|(collector, estimator)| format!("{collector}:{estimator}"))
            .collect::<Vec<_>>()
            .join(",");
        // The last curve cannot be switched off.
        (curves.is_empty(), props.on_edit.reform(move |_: Event| (CURVES.key, curves.clone())))
    };
    let toggled = |matches: &dyn Fn(&Pair) -> bool, added: Pair| {
        let on = pairs.iter().any(matches);
        (
            on,
            choose(
                pairs.iter().copied().filter(|pair| !matches(pair)).chain((!on).then_some(added)).collect(),
            ),
        )
    };
    let estimators = props
        .registry
        .estimators
        .iter()
        .filter(|estimator| estimator.needs.unmet_by(entry.data.after(earlier)).is_none());
    let chips = estimators.map(|estimator| {
        let own = (entry.name, estimator.name);
        let (checked, (disabled, onchange)) = toggled(&|pair| *pair == own, own);
        html! {
            <label class="chip" title={format!("{}. {}", estimator.title, estimator.help)}>
                <input type="checkbox" autocomplete="off" name={format!("{}:{}", own.0, own.1)} {checked} {disabled} {onchange} />
                <span>{estimator.name.to_uppercase()}{mark(estimator.in_thesis)}</span>
            </label>
        }
    });
    let (checked, (disabled, onchange)) =
        toggled(&|pair| pair.0 == entry.name, (entry.name, entry.default_estimator(earlier)));
    html! {
        <div class="collector" style={format!("--own: {}", props.theme.collector(place))}>
            <label class="switch">
                <input type="checkbox" autocomplete="off" name={entry.name} {checked} {disabled} {onchange} />
                <span><b>{entry.name.to_uppercase()}{mark(entry.in_thesis)}</b>{" "}{entry.title}</span>
            </label>
            <small>{entry.help}</small>
            if checked {
                <div class="chips"><span>{"Scored by"}</span>{for chips}</div>
                {fields(props, |setting| owner(props, pairs, setting) == Some(entry.name))}
            }
        </div>
    }
}

fn diagnostics(props: &Props, experiment: &Experiment) -> Html {
    let on: Vec<_> = experiment.arms[0].diagnostics.iter().map(|entry| entry.name).collect();
    let tabular = experiment.task.domain.spaces().is_tabular();
    let switches = props.registry.diagnostics.iter().filter(|entry| tabular || entry.needs != Needs::Tabular).map(|entry| {
        let checked = on.contains(&entry.name);
        let toggled: Vec<_> = on.iter().copied().filter(|name| *name != entry.name).chain((!checked).then_some(entry.name)).collect();
        let onchange = props.on_edit.reform(move |_: Event| (DIAGNOSTICS.key, toggled.join(",")));
        html! {
            <div>
                <label class="switch"><input type="checkbox" autocomplete="off" name={entry.name} {checked} {onchange} />{entry.title}</label>
                <small>{entry.help}</small>
            </div>
        }
    });
    html! { <section><h2>{DIAGNOSTICS.label}</h2>{for switches}</section> }
}
