//! One collector's replay: its clock, what it remembers, and the frame round its picture.

use web_sys::HtmlCanvasElement;

use super::pen::{Area, Pen};
use super::{arm, bandit, cartpole, choice, gridworld, lds, mountaincar, singlepath};
use crate::chart::Theme;
use crate::env::gridworld::PRIZE;
use crate::experiment::{Arm, Moment, Plan, Query, Replay, Run};
use crate::policy::Distribution;
use crate::web::browser;
use crate::words::{self, grouped, significant};

/// Scenes are drawn this high, and scaled to their canvas.
pub const HEIGHT: f64 = 220.0;
pub const MARGIN: f64 = 12.0;

/// How a domain is shown.
pub struct Look {
    pub domains: &'static [&'static str],
    pub steps_per_second: f64,
    /// Seconds for which an episode's last step stays.
    pub pause: f64,
    /// A name for each discrete action, or none.
    pub actions: &'static [&'static str],
    pub draw: fn(&Pen, Area, &Past),
}

const LOOKS: [&Look; 8] = [
    &arm::LOOK,
    &lds::LOOK,
    &singlepath::LOOK,
    &mountaincar::DISCRETE_LOOK,
    &cartpole::LOOK,
    &mountaincar::LOOK,
    &gridworld::LOOK,
    &bandit::LOOK,
];
/// For a domain that another crate has added.
const PLAIN: Look =
    Look { domains: &[], steps_per_second: 8.0, pause: 0.3, actions: &[], draw: draw_numbers };

/// What a picture is drawn from.
#[derive(Default)]
pub struct Past {
    /// The present episode. Never empty when it is drawn.
    pub episode: Vec<Moment>,
    /// How often each discrete action has been taken in the trial.
    pub taken: Vec<u32>,
    /// What the grid's goal pays.
    pub prize: f64,
    steps: u64,
    corrected: u64,
}

impl Past {
    fn new(link: &Query) -> Self {
        Self {
            prize: link.get(PRIZE.key).and_then(|text| text.parse().ok()).unwrap_or(0.0),
            ..Self::default()
        }
    }

    pub fn now(&self) -> &Moment {
        &self.episode[self.episode.len() - 1]
    }

    fn push(&mut self, moment: Moment) {
        if moment.step.t == 0 {
            self.episode.clear();
        }
        if let Distribution::Categorical(policy) = &moment.policy {
            self.taken.resize(policy.probabilities().len(), 0);
            self.taken[moment.step.action[0] as usize] += 1;
        }
        self.steps += 1;
        self.corrected += u64::from(moment.corrected);
        self.episode.push(moment);
    }
}

pub struct Scene {
    start: Replay,
    replay: Replay,
    look: &'static Look,
    name: String,
    place: usize,
    past: Past,
    diverged: bool,
    /// Seconds until the next step.
    wait: f64,
    moved: bool,
}

impl Scene {
    pub fn new(plan: &Plan, arm: &Arm, run: Run, place: usize) -> Self {
        let replay = Replay::new(plan, run);
        let look = look(plan.experiment.domain.name);
        let name = arm.collector.name.to_uppercase();
        let mut scene = Self {
            start: replay.clone(),
            replay,
            look,
            name,
            place,
            past: Past::new(&plan.experiment.link),
            diverged: false,
            wait: 0.0,
            moved: true,
        };
        scene.play(0.0);
        scene
    }

    pub fn has_moved(&self) -> bool {
        self.moved
    }

    pub fn play(&mut self, seconds: f64) {
        self.wait -= seconds;
        while self.wait <= 0.0 && !self.diverged {
            if self.replay.is_over() {
                (self.replay, self.past) =
                    (self.start.clone(), Past { prize: self.past.prize, ..Past::default() });
            }
            self.moved = true;
            match self.replay.step() {
                Ok(moment) => {
                    self.wait += 1.0 / self.look.steps_per_second
                        + if moment.step.ends_episode() { self.look.pause } else { 0.0 };
                    self.past.push(moment);
                }
                Err(_) => self.diverged = true,
            }
        }
    }
}

fn look(domain: &str) -> &'static Look {
    LOOKS.into_iter().find(|look| look.domains.contains(&domain)).unwrap_or(&PLAIN)
}

/// A discrete action as a domain's scene names it.
pub fn action_name(domain: &str, action: usize) -> String {
    look(domain).actions.get(action).map_or(action.to_string(), |name| (*name).into())
}

/// A table's state, with its place if that is on the grid.
pub fn state_name(domain: &str, state: usize) -> String {
    let (x, y) = crate::env::gridworld::cell(state);
    if gridworld::LOOK.domains.contains(&domain) {
        format!("State {state}: x = {x}, y = {y}")
    } else {
        format!("State {state}")
    }
}

/// Clears a canvas, and returns a pen for it with its width.
pub fn begin<'a>(canvas: &HtmlCanvasElement, theme: &'a Theme, place: usize) -> Option<(Pen<'a>, f64)> {
    let scale = f64::from(canvas.client_height()) / HEIGHT;
    let (context, size) = browser::fit_canvas(canvas, 1.0 / scale)?;
    context.clear_rect(0.0, 0.0, size.0 / scale, HEIGHT);
    Some((Pen { context, theme, own: theme.collector(place) }, size.0 / scale))
}

/// Draws a scene, or clears its canvas while there is none.
pub fn draw(scene: Option<&mut Scene>, canvas: &HtmlCanvasElement, theme: &Theme) {
    let begun = begin(canvas, theme, scene.as_ref().map_or(0, |scene| scene.place));
    let Some(((pen, width), scene)) = begun.zip(scene) else { return };
    scene.moved = false;
    let description = if scene.diverged {
        let message = format!("{} diverged after {} steps", scene.name, grouped(scene.past.steps));
        pen.text(&message, (width / 2.0, HEIGHT / 2.0), "center", 13.0, theme.ink);
        message
    } else {
        draw_past(&pen, width, scene.look, &scene.past, &scene.name);
        format!("{}. {}", scene.name, words::moment(scene.past.now()))
    };
    let _ = canvas.set_attribute("aria-label", &description);
}

/// Draws the last of `moments`, in the name and the colour of the collector at `place`.
pub fn draw_still<'a>(
    canvas: &HtmlCanvasElement,
    theme: &Theme,
    plan: &Plan,
    (name, place): (&str, usize),
    moments: impl Iterator<Item = &'a Moment>,
) {
    let mut past = Past::new(&plan.experiment.link);
    moments.cloned().for_each(|moment| past.push(moment));
    if let Some((pen, width)) = begin(canvas, theme, place).filter(|_| past.steps > 0) {
        draw_past(&pen, width, look(plan.experiment.domain.name), &past, name);
    }
}

fn draw_past(pen: &Pen, width: f64, look: &Look, past: &Past, name: &str) {
    let (now, theme, faint) = (past.now(), pen.theme, pen.theme.grey(0.7));
    (look.draw)(pen, Area::new(MARGIN, 24.0, width - 2.0 * MARGIN, 128.0), past);
    let episode =
        format!("Episode {} · return {}", grouped(now.episode + 1), significant(now.step.return_so_far, 3));
    pen.text(&episode, (MARGIN, 11.0), "left", 11.0, faint);
    let corrected = format!("{} corrected", grouped(past.corrected));
    pen.text(
        &corrected,
        (width - MARGIN, 11.0),
        "right",
        11.0,
        if now.corrected { theme.ink } else { faint },
    );
    choice::draw(pen, Area::new(MARGIN, 162.0, width - 2.0 * MARGIN, 50.0), now, name, look.actions);
}

fn draw_numbers(pen: &Pen, area: Area, past: &Past) {
    let numbers: Vec<_> =
        past.now().step.next_observation.iter().take(4).map(|&value| significant(value, 3)).collect();
    pen.text(&format!("State {}", numbers.join(", ")), area.at(0.5, 0.5), "center", 13.0, pen.theme.ink);
}
