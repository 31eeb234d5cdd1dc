//! Reruns one hand-in.

use serde::{Deserialize, Serialize};

use super::{Assignment, Attempt, HandIn, HandedPart, Part};
use crate::experiment::settings::SEED;
use crate::experiment::{Query, Reading, Registry};

/// What rerunning a hand-in found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marked {
    /// The parts, counting from 1, whose settings do not give their fingerprint.
    pub unreproduced: Vec<usize>,
    /// The locked settings that were changed.
    pub changed: Vec<String>,
    /// Whether some seed is not the student's own.
    pub seed_changed: bool,
    /// For each question, its right answer if it has one: that of the student's own seed and the locked settings.
    pub right: Vec<Option<f64>>,
    /// Why a part could not be run.
    pub notes: Vec<String>,
}

/// Reruns each part as it was handed in and, if that differs, as it was set.
pub fn mark(assignment: &Assignment, hand_in: &HandIn, registry: &Registry) -> Marked {
    let mut marked = Marked::default();
    for (number, (part, handed)) in (1..).zip(assignment.parts.iter().zip(&hand_in.parts)) {
        let attempt = marked.rerun(number, part, handed, &hand_in.student, registry);
        let attempt =
            attempt.map_err(|cause| marked.notes.push(format!("Experiment {number} cannot be run: {cause}")));
        let right =
            |question: &super::Question| question.asks.as_ref()?.answer(&attempt.as_ref().ok()?.summary);
        marked.right.extend(part.questions.iter().map(right));
    }
    marked
}

impl Marked {
    /// Notes how the handed part differs from what was set, and returns the run that the answers are held to.
    fn rerun(
        &mut self,
        number: usize,
        part: &Part,
        handed: &HandedPart,
        student: &str,
        registry: &Registry,
    ) -> Result<Attempt, String> {
        let (set, given) = (part.experiment(registry)?, Query::parse(&handed.settings));
        let in_full = |link: Query| {
            Reading::of_comparison(&link, registry).experiment.map_or(link, |experiment| experiment.link)
        };
        let mut own = given.clone();
        let hidden = set.link.pairs().filter(|(key, _)| part.hides(key, &set) && given.get(key).is_none());
        hidden.for_each(|(key, value)| own.set(key, value));
        let (own, due) = (in_full(own), in_full(part.link_for(number - 1, &set, student, &given)));

        for (key, _) in due.pairs().chain(own.pairs()).filter(|(key, _)| own.get(key) != due.get(key)) {
            if key == SEED.key {
                self.seed_changed = true;
            } else if !self.changed.iter().any(|known| known == key) {
                self.changed.push(key.into());
            }
        }
        let run = |link: &Query| part.plan(link, registry).and_then(|plan| Attempt::run(&plan));
        let as_handed = run(&own);
        if as_handed.as_ref().ok().and_then(|attempt| attempt.summary.fingerprint()).as_ref()
            != Some(&handed.fingerprint)
        {
            self.unreproduced.push(number);
        }
        if own == due {
            return as_handed;
        }
        self.notes.extend(
            as_handed
                .err()
                .map(|cause| format!("Experiment {number} cannot be run as it was handed in: {cause}")),
        );
        run(&due)
    }
}
