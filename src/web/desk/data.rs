//! Takes the visitor's own policy and log.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::Props;
use super::estimates::Estimates;
use super::files::{Pick, Picked, picker, use_drops};
use super::forms::{refusal, sentence};
use crate::experiment::settings::{ENV, POLICY};
use crate::experiment::{PolicyChoice, Query, Reading, Registry};
use crate::io::cells::{decode, too_large};
use crate::logs::header_of;
use crate::policy::{MAX_FILE_BYTES, Policy};
use crate::web::address::{Address, View};
use crate::web::own;

/// The view's subject when files were dropped on another view: a policy alone then runs without a further click.
pub const RUN_AT_ONCE: &str = "dropped";
/// Enough of a log to hold its header.
const HEAD_BYTES: u64 = 1 << 19;

#[derive(PartialEq)]
pub struct PolicyFile {
    name: String,
    policy: Policy,
    pub text: String,
    domain: Option<String>,
}

#[derive(PartialEq)]
pub struct LogFile {
    pub picked: Picked,
    pub header: Vec<(String, Option<&'static str>)>,
}

enum Opened {
    Policy(PolicyFile),
    Log(LogFile),
}

async fn open(picked: Picked) -> Result<Opened, String> {
    if picked.file.size() > MAX_FILE_BYTES as f64 {
        return Err(too_large());
    }
    if picked.has_extension(&["zip", "pt", "pth", "pkl", "hdf5", "h5", "onnx", "xlsx", "parquet"]) {
        return Err("it is neither a policy in JSON nor a log in CSV. The script below converts models and Minari datasets".into());
    }
    let head = decode(&picked.read(HEAD_BYTES).await?).into_owned();
    if !picked.has_extension(&["json"]) && !head.trim_start().starts_with('{') {
        return Ok(Opened::Log(LogFile { header: header_of(&head), picked }));
    }
    let text = decode(&picked.read(MAX_FILE_BYTES).await?).into_owned();
    let (policy, domain) = Policy::from_json(&text).map_err(|error| error.to_string())?;
    Ok(Opened::Policy(PolicyFile { name: picked.path, policy, text, domain }))
}

/// The link that runs a policy: on `domain`, or else on the present one. A link that waits for
/// its own file takes no other.
fn link_for(policy: &Policy, domain: Option<&str>, desk: &Props) -> Result<Query, String> {
    let (registry, present): (&Registry, _) = (&desk.registry, &desk.address.link);
    let read = |link: &Query| Reading::of_comparison(link, registry).experiment;
    let present_domain = read(present).ok().map(|experiment| experiment.domain.name);
    let named = domain
        .and_then(|name| registry.domain(&name.to_lowercase()))
        .filter(|entry| Some(entry.name) != present_domain);
    let link = match named {
        _ if is_waiting(desk) => present.clone(),
        Some(entry) => present.edited(ENV.key, entry.name, registry).edited(POLICY.key, "", registry),
        None => present.edited(POLICY.key, "", registry),
    };
    read(&link)
        .map_err(|problems| problems.to_string())?
        .admits(policy)
        .map_err(|error| error.to_string())?;
    Ok(if is_waiting(desk) { link } else { link.with_policy(policy, registry) })
}

/// Whether this view stands in for one whose link needs a file.
fn is_waiting(desk: &Props) -> bool {
    desk.address.view() != View::Data
}

#[component]
pub fn Data(props: &Props) -> Html {
    let (policy, log, troubles) =
        (use_state(|| None::<Rc<PolicyFile>>), use_state(|| None::<Rc<LogFile>>), use_state(Vec::new));
    let on_files = {
        let (policy, log, troubles, desk) = (policy.setter(), log.clone(), troubles.setter(), props.clone());
        Callback::from(move |files: Vec<Picked>| {
            let (policy, log, troubles, desk) = (policy.clone(), log.clone(), troubles.clone(), desk.clone());
            let runs_at_once = is_waiting(&desk)
                || files.len() == 1 && log.is_none() && desk.address.subject() == RUN_AT_ONCE;
            spawn_local(async move {
                let mut failures = Vec::from_iter(
                    (files.len() > 2).then(|| "Give one policy and one log at a time.".to_owned()),
                );
                for picked in files.iter().filter(|_| files.len() <= 2) {
                    match open(picked.clone()).await {
                        Ok(Opened::Log(file)) => log.set(Some(file.into())),
                        Ok(Opened::Policy(file)) => {
                            own::keep(&file.policy);
                            match link_for(&file.policy, file.domain.as_deref(), &desk) {
                                Ok(_) if is_waiting(&desk) => desk.on_open.emit(desk.address.clone()),
                                Ok(link) if runs_at_once => desk.on_open.emit(Address::of(link, None)),
                                _ => policy.set(Some(file.into())),
                            }
                        }
                        Err(cause) => failures.push(format!("{}: {cause}", picked.path)),
                    }
                }
                troubles.set(failures);
            });
        })
    };
    use_drops(on_files.clone());
    let wanted = Reading::of_comparison(&props.address.link, &props.registry)
        .experiment
        .ok()
        .filter(|_| is_waiting(props))
        .map(|experiment| experiment.policy);
    html! {
        <main class="desk" data-testid="data">
            if let Some(PolicyChoice::File(hash)) = wanted {
                <h2>{"This link needs its policy file"}</h2>
                <p>{"The policy is too large for a link, which holds only its hash, "}<code>{format!("{hash:016x}")}</code>{". Get the file from whoever sent the link. No other policy will run in its place."}</p>
            } else {
                <h2>{"Your own policy and logs"}</h2>
                <p>{"Race the collectors on a policy of your own, or estimate its value from a log. Files are read in this tab, and nothing is uploaded."}</p>
            }
            <div class="dropzone">
                <p>{"Drop a policy in JSON, a log in CSV, or both, anywhere on this page."}</p>
                <div class="row">{picker("Choose files", Pick::Several, &on_files)}</div>
            </div>
            if !troubles.is_empty() { {refusal("A file cannot be read", &troubles)} }
            {policy.as_ref().map(|file| policy_card(file, log.is_some(), props, { let policy = policy.setter(); Callback::from(move |_| policy.set(None)) }))}
            if let Some(log) = &*log {
                <Estimates key={format!("{} {}", log.picked.path, log.picked.file.last_modified())} desk={props.clone()} log={log.clone()} policy={(*policy).clone()} />
            } else {
                {formats()}
            }
        </main>
    }
}

fn policy_card(file: &PolicyFile, has_log: bool, desk: &Props, on_remove: Callback<MouseEvent>) -> Html {
    html! {
        <section class="card padded" data-testid="policy">
            <div class="row spread">
                <h3 class="plain">{format!("π is {}, with {}", file.name, file.policy.spaces())}</h3>
                <button onclick={on_remove}>{"Remove"}</button>
            </div>
            {match link_for(&file.policy, file.domain.as_deref(), desk) {
                Ok(link) => html! { <p>{Address::of(link, None).anchor("", "Race the collectors on it", &desk.on_open)}</p> },
                Err(_) if has_log => Html::default(),
                Err(cause) => {
                    let fitting = desk.registry.domains.iter().filter(|_| !is_waiting(desk)).filter_map(|entry| {
                        let link = link_for(&file.policy, Some(entry.name), desk).ok()?;
                        Some(Address::of(link, None).anchor("", &format!("Run it on {}", entry.title), &desk.on_open))
                    });
                    html! { <div class="row"><p class="caution" data-testid="error" role="alert">{sentence(&cause)}</p>{for fitting}</div> }
                }
            }}
        </section>
    }
}

fn formats() -> Html {
    html! {
        <section class="about">
            <div>
                <h3>{"A log"}</h3>
                <p>
                    {"It has a row for each step, and any length of episode. Only "}<code>{"episode"}</code>{" and "}<code>{"reward"}</code>{" are always needed. \
                    The others are "}<code>{"t, obs_0…, action, next_obs_0…, terminated, truncated, behavior_prob"}</code>{" and, in place of a policy file, "}
                    <code>{"target_prob"}</code>{". Other names can be matched here. The lab’s “Log as CSV” gives an example."}
                </p>
            </div>
            <div>
                <h3>{"From Python"}</h3>
                <p>
                    <a href="convert.py" download="convert.py">{"convert.py"}</a>
                    {" writes both formats from a Stable-Baselines3 PPO, A2C or DQN model, a PyTorch Sequential, or a Minari dataset: "}
                    <code>{"python convert.py sb3 ppo.zip policy.json"}</code>
                </p>
            </div>
        </section>
    }
}
