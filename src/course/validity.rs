//! What makes an assignment one that can be set.

use super::{Assignment, Part, Quantity, Question};
use crate::experiment::settings::{ENV, GAMMA, HORIZON, POLICY, SEED, TRUTH, TRUTH_SE, VERSION};
use crate::experiment::{Experiment, Field, PolicyChoice, Query, Reading, Registry};
use crate::setting::{Kind, Shape};

const MAX_PARTS: usize = 20;
const MAX_QUESTIONS: usize = 50;
const MAX_POINTS: f64 = 1000.0;
const MAX_DIGITS: u8 = 12;

impl Assignment {
    /// Every reason why it cannot be set.
    pub fn problems(&self, registry: &Registry) -> Vec<String> {
        let questions = self.questions().count();
        if self.parts.len() > MAX_PARTS || questions > MAX_QUESTIONS {
            return vec![format!(
                "An assignment has at most {MAX_PARTS} experiments and {MAX_QUESTIONS} questions."
            )];
        }
        let lacks = [
            (self.title.trim().is_empty(), "a title"),
            (self.parts.is_empty(), "an experiment"),
            (questions == 0, "a question"),
        ];
        let mut problems: Vec<_> =
            lacks.iter().filter(|(lacks, _)| *lacks).map(|(_, what)| format!("It needs {what}.")).collect();
        for (index, part) in self.parts.iter().enumerate() {
            let of_part = |problem| format!("Experiment {}: {problem}", index + 1);
            let Reading { fields, experiment } = part.reading(registry);
            let Ok(experiment) = experiment.map_err(|wrong| problems.push(of_part(wrong.to_string()))) else {
                continue;
            };
            if let PolicyChoice::File(_) = experiment.policy {
                problems.push(of_part("its policy is a file, which the students do not have.".into()));
            }
            let shows_it = |other: &Part| {
                !other.hide_truth
                    && other.experiment(registry).is_ok_and(|other| task_of(&other) == task_of(&experiment))
            };
            if part.hide_truth && self.parts.iter().any(shows_it) {
                problems.push(of_part("another experiment shows the true value that it hides.".into()));
            }
            problems.extend(part.problems_of_keys(&fields, &experiment).map(of_part));
            for (number, question) in (self.questions_before(index) + 1..).zip(&part.questions) {
                problems.extend(
                    part.problem_of(question, &experiment)
                        .map(|problem| format!("Question {number}: {problem}")),
                );
            }
        }
        problems
    }
}

impl Part {
    /// Its link, read.
    pub fn reading(&self, registry: &Registry) -> Reading {
        Reading::of_comparison(&Query::parse(&self.link), registry)
    }

    /// Whether a setting can be left to the student. The questions name curves, so those must stay as they are.
    pub fn can_free(field: &Field) -> bool {
        field.setting.kind != Kind::Name
            && ![SEED, VERSION, TRUTH, TRUTH_SE].contains(&field.setting)
            && !is_swept(field)
    }

    /// Whether a setting can be hidden. The curves' names show the domain, the methods and any sweep.
    pub fn can_hide(field: &Field) -> bool {
        field.setting.kind != Kind::Name && ![SEED, VERSION].contains(&field.setting) && !is_swept(field)
    }

    /// Whether a setting is hidden because the true value follows from it.
    pub fn guards_truth(&self, key: &str, experiment: &Experiment) -> bool {
        self.hide_truth
            && experiment.domain.settings.iter().chain(&[TRUTH, TRUTH_SE]).any(|setting| setting.key == key)
    }

    /// Whether the student does not see a setting.
    pub fn hides(&self, key: &str, experiment: &Experiment) -> bool {
        self.hidden.iter().any(|hidden| hidden == key) || self.guards_truth(key, experiment)
    }

    fn problems_of_keys(&self, fields: &[Field], experiment: &Experiment) -> impl Iterator<Item = String> {
        let allows = |key: &str, rule: fn(&Field) -> bool| {
            fields.iter().any(|field| field.setting.key == key && rule(field))
        };
        let unfree =
            self.free.iter().filter(move |key| !allows(key, Self::can_free) || self.hides(key, experiment));
        let unhidden = self.hidden.iter().filter(move |key| !allows(key, Self::can_hide));
        let unfree = unfree.map(|key| format!("{key} cannot be left to the student."));
        unfree.chain(unhidden.map(|key| format!("{key} cannot be hidden.")))
    }

    fn problem_of(&self, question: &Question, experiment: &Experiment) -> Option<String> {
        let (curves, trials) = (&experiment.curves(), experiment.trials);
        if question.text.trim().is_empty() {
            return Some("It needs its wording.".into());
        }
        if !(0.0..=MAX_POINTS).contains(&question.points) {
            return Some(format!("Its points must be from 0 to {MAX_POINTS}."));
        }
        let ask = question.asks.as_ref()?;
        let Some(place) = ask.place(curves) else {
            return Some(format!(
                "{} {} does not name exactly one curve of its experiment.",
                ask.curve, ask.params
            ));
        };
        let (offers_every_trial, is_of_trials) =
            (self.asks().any(|other| !other.quantity.is_of_one_trial()), !ask.quantity.is_of_one_trial());
        let is_free = |param: &str| self.free.iter().any(|key| param.split('=').next() == Some(key));
        let problem = match ask.quantity {
            _ if !(1..=MAX_DIGITS).contains(&ask.digits) => {
                &format!("Its digits must be from 1 to {MAX_DIGITS}.")
            }
            _ if ask.params.split('&').any(is_free) => "It names a setting that the student can change.",
            _ if is_of_trials && trials == 1 => "It needs more than one trial.",
            _ if is_of_trials && self.hide_truth => {
                "It needs every trial’s estimate, which would give the hidden true value away."
            }
            quantity if quantity.needs_truth() && curves[place].is_diagnostic => {
                "A diagnostic has no true value."
            }
            Quantity::Estimate if offers_every_trial => {
                "Another question offers every trial’s estimate. Give this one its own experiment."
            }
            _ => return None,
        };
        Some(problem.into())
    }
}

fn is_swept(field: &Field) -> bool {
    field.setting.shape == Shape::Sweep && field.text.contains(',')
}

/// The keys of a link on which its true value depends.
fn task_of(experiment: &Experiment) -> Query {
    let mut link = experiment.link.clone();
    link.retain(|key| {
        [ENV, POLICY, GAMMA, HORIZON]
            .iter()
            .chain(experiment.domain.settings)
            .any(|setting| key.starts_with(setting.key))
    });
    link
}
