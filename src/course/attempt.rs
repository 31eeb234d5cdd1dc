//! One student's run of one part, and as much of its results as they may see.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use super::{Ask, Part, Quantity};
use crate::estimate::Outcome;
use crate::experiment::settings::SEED;
use crate::experiment::{Experiment, Outline, Plan, Query, Reading, Registry, Report, Summary};
use crate::io::results::{Row, rows};

/// A student's choices may multiply a part's work by this much, so that no hand-in holds up the marking.
const MOST_EXTRA_WORK: f64 = 16.0;
/// An estimate that has this many digits of a hidden true value gives it away.
const TELLING_DIGITS: u8 = 8;

/// A student's id without its case and its spaces.
pub fn normal_id(id: &str) -> String {
    id.to_lowercase()
        .split(|symbol: char| symbol.is_whitespace() || matches!(symbol, '\u{200b}' | '\u{feff}'))
        .collect()
}

impl Part {
    /// The results that its questions ask for.
    pub fn asks(&self) -> impl Iterator<Item = &Ask> {
        self.questions.iter().filter_map(|question| question.asks.as_ref())
    }

    /// The experiment as the lecturer set it.
    pub fn experiment(&self, registry: &Registry) -> Result<Experiment, String> {
        self.reading(registry).experiment.map_err(|problems| problems.to_string())
    }

    /// A student's link for the part at `place`: their seed, which no other part shares, and those of their `choices`
    /// that are free.
    pub fn link_for(&self, place: usize, set: &Experiment, student: &str, choices: &Query) -> Query {
        let mut link = set.link.clone();
        link.set(
            SEED.key,
            &XxHash64::oneshot(set.seed.wrapping_add((place as u64) << 32), normal_id(student).as_bytes())
                .to_string(),
        );
        let free = choices.pairs().filter(|(key, _)| self.free.iter().any(|free| free == key));
        free.for_each(|(key, value)| link.set(key, value));
        link
    }

    /// The plan of a student's link, unless it is far more work than was set.
    pub fn plan(&self, link: &Query, registry: &Registry) -> Result<Plan, String> {
        let prepare = |experiment| Plan::bundled(experiment).map_err(|error| error.to_string());
        let (set, own) = (
            self.experiment(registry)?,
            Reading::of_comparison(link, registry).experiment.map_err(|problems| problems.to_string())?,
        );
        let is_as_set =
            own.link.pairs().all(|(key, value)| key == SEED.key || set.link.get(key) == Some(value));
        let plan = prepare(own)?;
        if !is_as_set
            && plan.outline.total_work().total()
                > MOST_EXTRA_WORK * prepare(set)?.outline.total_work().total()
        {
            return Err(format!(
                "these settings make over {MOST_EXTRA_WORK} times the work that was set, which is the limit"
            ));
        }
        Ok(plan)
    }
}

/// A finished run.
pub struct Attempt {
    /// Its results.
    pub summary: Summary,
    /// Each trial's outcomes at the last checkpoint.
    finals: Vec<Vec<Outcome>>,
}

/// The results without what is asked for or hidden. Nothing else of a run reaches the student's page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// The curves, the checkpoints and the pilot's lengths.
    pub outline: Outline,
    /// For each curve, its rows and its first trial's last outcome, unless it is withheld.
    pub curves: Vec<Option<(Vec<Row>, Option<Outcome>)>>,
    /// The true value in full, unless it is hidden.
    pub truth: Option<f64>,
    /// As CSV, every trial's last estimate of the curves whose statistics are asked for.
    pub trials: Option<Vec<u8>>,
    /// Whether some question has no answer with these settings.
    pub is_unanswerable: bool,
    /// The run's fingerprint.
    pub fingerprint: String,
}

impl Attempt {
    /// Does every job of a plan.
    pub fn run(plan: &Plan) -> Result<Self, String> {
        let (mut summary, mut finals) = (Summary::new(plan.outline.clone()), Vec::new());
        for job in plan.outline.jobs() {
            let done = plan.run(job, |report| {
                if let Report::Checkpoint { index, outcomes, .. } = &report
                    && *index as usize + 1 == plan.outline.checkpoints.len()
                {
                    finals.push(outcomes.clone());
                }
                summary.add(report).expect("each job reports once");
            });
            done.map_err(|error| error.to_string())?;
        }
        Ok(Self { summary, finals })
    }

    /// What the student may see.
    pub fn shown(&self, part: &Part) -> Shown {
        let (summary, outline) = (&self.summary, self.summary.outline());
        let withheld: Vec<_> = (0..outline.curves.len()).map(|curve| self.gives_away(part, curve)).collect();
        let curves = (0..outline.curves.len()).map(|curve| {
            let hides_gain =
                part.hide_truth || outline.baseline(curve).is_some_and(|baseline| withheld[baseline]);
            let rows = rows(summary, curve).map(|mut row| {
                if hides_gain {
                    (row.gain, row.gain_lower, row.gain_upper) = (None, None, None);
                }
                // The mean of many trials is the true value, to several digits.
                if part.hide_truth && !outline.curves[curve].is_diagnostic {
                    (row.mean, row.bias, row.mse, row.mse_se) = (None, None, None, None);
                    (row.truth, row.truth_se, row.floor, row.note) = (None, None, None, String::new());
                }
                row
            });
            (!withheld[curve])
                .then(|| (rows.collect(), summary.first_outcome(curve, outline.checkpoints.len() - 1)))
        });
        Shown {
            outline: outline.clone(),
            curves: curves.collect(),
            truth: summary.truth().filter(|_| !part.hide_truth).map(|truth| truth.value),
            trials: self.trials_csv(part),
            is_unanswerable: part.asks().any(|ask| ask.answer(summary).is_none()),
            fingerprint: summary.fingerprint().unwrap_or_default(),
        }
    }

    /// Whether a curve is asked about, or has a number that would pass for an answer, or is the hidden true value.
    fn gives_away(&self, part: &Part, curve: usize) -> bool {
        let (summary, outline) = (&self.summary, self.summary.outline());
        let numbers = Quantity::ALL
            .map(|(quantity, _)| (quantity, quantity.of(summary, curve, outline.checkpoints.len() - 1)));
        let is_location = |quantity| matches!(quantity, Quantity::Estimate | Quantity::Mean);
        let shows = |ask: &Ask, secret: f64| {
            let comparable = numbers.iter().filter(|(quantity, _)| {
                *quantity == ask.quantity || is_location(*quantity) && is_location(ask.quantity)
            });
            comparable.filter_map(|(_, number)| *number).any(|number| ask.accepts(number, secret))
        };
        let for_truth = Ask { digits: TELLING_DIGITS, ..Ask::of(&outline.curves[curve], &[]) };
        part.hide_truth && summary.truth().is_some_and(|truth| shows(&for_truth, truth.value))
            || part.asks().any(|ask| {
                ask.place(&outline.curves) == Some(curve)
                    || ask.answer(summary).is_some_and(|answer| shows(ask, answer))
            })
    }

    fn trials_csv(&self, part: &Part) -> Option<Vec<u8>> {
        let outline = self.summary.outline();
        let is_needed = |curve: &usize| {
            part.asks().filter(|ask| !ask.quantity.is_of_one_trial()).any(|ask| {
                let place = ask.place(&outline.curves);
                place == Some(*curve)
                    || ask.quantity == Quantity::Gain
                        && place.and_then(|place| outline.baseline(place)) == Some(*curve)
            })
        };
        let needed: Vec<_> = (0..outline.curves.len()).filter(is_needed).collect();
        needed.first()?;
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        let name = |curve: usize| {
            let Ask { curve, params, .. } = Ask::of(&outline.curves[curve], &outline.curves);
            format!("{curve} {params}").trim_end().to_owned()
        };
        writer.serialize(("trial", needed.iter().copied().map(name).collect::<Vec<_>>())).ok()?;
        for (trial, outcomes) in self.finals.iter().enumerate() {
            let estimates: Vec<_> =
                needed.iter().map(|&curve| outcomes[curve].ok().map(|estimate| estimate.value)).collect();
            writer.serialize((trial, estimates)).ok()?;
        }
        writer.into_inner().ok()
    }
}
