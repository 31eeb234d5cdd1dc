//! The step-through: one collector's first trial, an action at a time.

use yew::prelude::*;

use super::Props;
use super::forms::{Select, refusal};
use super::race::Race;
use super::running::use_run;
use crate::chart::Theme;
use crate::collect::Explanation;
use crate::course::{Alternative, Frame, MAX_STEPS, Stepper};
use crate::experiment::{Moment, Plan, Reading};
use crate::policy::Distribution;
use crate::web::Shared;
use crate::web::runner::{Phase, Start};
use crate::web::scenes::{action_name, draw_still};
use crate::words::{self, grouped, significant};

#[component]
pub fn Steps(props: &Props) -> Html {
    let experiment = use_memo((), |()| {
        Reading::of_comparison(&props.address.link, &props.registry).experiment.map(Shared::new)
    });
    let progress = use_run((*experiment).clone().ok(), Start::Never);
    let arm = use_state(|| None);
    let body = match (&*experiment, &progress.phase, &progress.plan) {
        (Err(problems), ..) => refusal("This link cannot run", &[problems.to_string()]),
        (_, Some(Phase::Failed(cause)), _) => refusal("This link cannot run", std::slice::from_ref(cause)),
        (_, _, None) => html! { <p>{"Starting…"}</p> },
        (_, _, Some(plan)) => {
            let arms = &plan.experiment.arms;
            let chosen = arm.or(arms.iter().position(|arm| !arm.data.ratios)).unwrap_or(0);
            let place = props.registry.place_of(arms[chosen].collector.name);
            let setter = arm.setter();
            html! {
                <>
                    <h2>{format!("{}, one action at a time", plan.experiment.domain.title)}</h2>
                    <div class="row">
                        <Select label="Collector" options={words::arm_labels(&plan.experiment)} {chosen} on_choose={move |arm| setter.set(Some(arm))} />
                        <small>{arms[chosen].collector.help}</small>
                    </div>
                    <Walk plan={plan.clone()} arm={chosen} {place} theme={props.theme} />
                    if plan.policy.spaces().is_tabular() { <Race desk={props.clone()} plan={plan.clone()} /> }
                </>
            }
        }
    };
    html! { <main class="desk">{body}</main> }
}

#[derive(PartialEq, Properties)]
struct WalkProps {
    plan: Shared<Plan>,
    arm: usize,
    /// The collector's place in the registry.
    place: usize,
    theme: Theme,
}

#[component]
fn Walk(WalkProps { plan, arm, place, theme }: &WalkProps) -> Html {
    let stepper =
        use_memo(*arm, |&arm| Stepper::new(plan, &plan.experiment.arms[arm]).map(std::cell::RefCell::new));
    let wanted = use_state(|| 1usize);
    let mut stepper = match &*stepper {
        Ok(stepper) => stepper.borrow_mut(),
        Err(cause) => return refusal("This link cannot be stepped through", std::slice::from_ref(cause)),
    };
    let has_diverged = (stepper.frames.len()..*wanted).any(|_| stepper.step().is_err());
    let frames = &stepper.frames[..stepper.frames.len().min(*wanted)];
    let (name, domain) =
        (plan.experiment.arms[*arm].collector.name.to_uppercase(), plan.experiment.domain.name);
    let Some(frame) = frames.last() else {
        return refusal(&format!("{name} diverged before its first step"), &[]);
    };

    let button = |text: &str, steps: isize| {
        let (setter, target) =
            (wanted.setter(), frames.len().saturating_add_signed(steps).clamp(1, MAX_STEPS));
        // Unlike `disabled`, this keeps the focus where it is.
        let is_idle = target == frames.len() || has_diverged && steps > 0;
        html! { <button class={(steps == 1).then_some("primary")} aria-disabled={is_idle.to_string()} onclick={move |_| setter.set(target)}>{text}</button> }
    };
    let estimate = frame.estimate.map(|outcome| {
        outcome.map_or_else(|missing| format!("none: {missing}"), |estimate| significant(estimate.value, 5))
    });
    let ratio = |log: f64| significant(libm::exp(log), 4);
    let facts = [
        (format!("Estimate so far ({})", stepper.estimator.unwrap_or_default().to_uppercase()), estimate),
        ("Sampling error so far".into(), frame.sampling_error.map(|error| significant(error, 3))),
        ("Importance ratio π/b of this action".into(), frame.moment.log_ratio.map(ratio)),
        ("Of the episode so far".into(), frame.log_weight.map(ratio)),
    ];
    html! {
        <>
            <div class="row">
                {button("Back 10", -10)}{button("Back", -1)}{button("Next", 1)}{button("Next 10", 10)}{button("Next 100", 100)}
                <small data-testid="step">{format!("Step {}", grouped(frames.len() as u64))}</small>
                if has_diverged { <b>{format!("{name} diverged after this step.")}</b> }
            </div>
            <div class="beside" style={format!("--own: {}", theme.collector(*place))}>
                <Still moments={Shared::new(frames.iter().map(|frame| frame.moment.clone()).collect::<Vec<_>>())} plan={plan.clone()} name={name.clone()} place={*place} theme={*theme} />
                <section class="card padded" data-testid="why">
                    <p aria-live="polite"><b>{words::moment(&frame.moment)}</b>{" "}{reason(frame, &name)}</p>
                    {choices(frame, domain, plan.policy.spaces().is_tabular(), Some(&name))}
                    <dl>{for facts.into_iter().filter_map(|(term, value)| Some(html! { <div><dt>{term}</dt><dd>{value?}</dd></div> }))}</dl>
                </section>
            </div>
        </>
    }
}

fn reason(Frame { moment, .. }: &Frame, name: &str) -> String {
    match (&moment.explanation, &moment.policy) {
        (Explanation::Sampled(own), policy) if own == policy => format!("{name} drew it from π."),
        (Explanation::Sampled(_), _) => {
            format!("{name} drew it from its own probabilities, which are tilted away from π’s.")
        }
        (Explanation::Confined([low, high]), _) => {
            format!(
                "{name} drew it from between π’s quantiles {low} and {high}, where this time step’s earlier actions were lacking."
            )
        }
        (Explanation::Lowest(_), Distribution::Categorical(_)) => {
            format!("{name} took the action with the lowest score.")
        }
        (Explanation::Lowest(scores), _) => {
            format!(
                "{name} scored {} of π’s quantiles, from low to high, and took the one with the lowest score: {}.",
                scores.len(),
                words::numbers(scores)
            )
        }
    }
}

/// The alternatives before a step. With a collector's `name`, also what that made of them.
pub fn choices(frame: &Frame, domain: &str, is_tabular: bool, name: Option<&str>) -> Html {
    let Frame { alternatives, moment, .. } = frame;
    let visits: f64 = alternatives.iter().map(|alternative| alternative.taken).sum();
    let share = |share: f64| html! { <td class="share" style={format!("--share: {share:.3}")}>{format!("{:.1}%", 100.0 * share)}</td> };
    let scores = match (&moment.explanation, &moment.policy) {
        (Explanation::Lowest(scores), Distribution::Categorical(_)) => &scores[..],
        _ => &[],
    };
    let own_column = name.filter(|_| !scores.is_empty() || alternatives[0].own_chance.is_some());
    let rows = alternatives.iter().enumerate().map(|(place, &Alternative { range, chance, taken, due, own_chance })| {
        let is_chosen = name.is_some() && place == frame.chosen;
        let excess = match taken - due {
            excess if excess.abs() < 0.005 => "even".into(),
            excess => format!("{:.2} too {}", excess.abs(), if excess > 0.0 { "many" } else { "few" }),
        };
        html! {
            <tr class={is_chosen.then_some("chosen")}>
                <th scope="row">{range.map_or_else(|| action_name(domain, place), range_name)}if is_chosen { <span class="tag">{"taken"}</span> }</th>
                {share(chance)}
                if visits > 0.0 { {share(taken / visits)} } else { <td>{"–"}</td> }
                <td>{taken}</td>
                <td class={(taken < due - 0.005).then_some("lacking")}>{excess}</td>
                if own_column.is_some() { {own_chance.map_or_else(|| html! { <td>{significant(scores[place], 4)}</td> }, share)} }
            </tr>
        }
    });
    let own_column =
        own_column.map(|name| format!("{name}’s {}", if scores.is_empty() { "chance" } else { "score" }));
    let columns =
        ["Action", "π", "Data", "Count", "Against π"].map(String::from).into_iter().chain(own_column);
    let label = format!(
        "{} {}",
        words::counted(visits as u64, "earlier step"),
        if is_tabular { "in this state" } else { "in all states" }
    );
    html! {
        <div class="scrolls choices" tabindex="0" role="group" aria-label={label.clone()}>
            <table>
                <caption>{label}</caption>
                <thead><tr>{for columns.map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
                <tbody>{for rows}</tbody>
            </table>
        </div>
    }
}

fn range_name([low, high]: [f64; 2]) -> String {
    match (low.is_finite(), high.is_finite()) {
        (false, _) => format!("below {}", significant(high, 2)),
        (_, false) => format!("above {}", significant(low, 2)),
        _ => format!("{} to {}", significant(low, 2), significant(high, 2)),
    }
}

#[derive(Clone, PartialEq, Properties)]
pub struct StillProps {
    pub moments: Shared<Vec<Moment>>,
    pub plan: Shared<Plan>,
    pub name: String,
    pub place: usize,
    pub theme: Theme,
}

/// The scene after the last of some steps.
#[component]
pub fn Still(props: &StillProps) -> Html {
    let node = use_node_ref();
    use_effect_with((props.clone(), node.clone()), |(props, node)| {
        let (StillProps { moments, plan, name, place, theme }, node) = (props.clone(), node.clone());
        let paint = move || {
            node.cast().map(|canvas| draw_still(&canvas, &theme, &plan, (&name, place), moments.iter()))
        };
        paint();
        let listener =
            gloo_events::EventListener::new(&crate::web::browser::window(), "resize", move |_| _ = paint());
        || drop(listener)
    });
    let label = props.moments.last().map_or("No step yet.".into(), words::moment);
    html! { <div class="card still"><canvas ref={node} role="img" aria-label={format!("{}. {label}", props.name)} /></div> }
}
