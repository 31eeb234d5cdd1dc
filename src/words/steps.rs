//! One step in words.

use super::{grouped, significant};
use crate::experiment::Moment;

/// An observation or an action. Whole numbers are indices.
pub fn numbers(values: &[f64]) -> String {
    let shown = |&value: &f64| {
        if value.fract() == 0.0 && value.abs() < 1e6 { value.to_string() } else { significant(value, 3) }
    };
    values.iter().map(shown).collect::<Vec<_>>().join(", ").replace('-', "−")
}

/// What happened.
pub fn moment(Moment { step, episode, corrected, .. }: &Moment) -> String {
    format!(
        "Episode {}, step {}: in state {}, {}action {} paid {}.{}",
        grouped(episode + 1),
        grouped(u64::from(step.t) + 1),
        numbers(&step.observation),
        if *corrected { "the corrected " } else { "" },
        numbers(&step.action),
        numbers(&[step.reward]),
        if step.ends_episode() {
            format!(" The episode ended, with a return of {}.", numbers(&[step.return_so_far]))
        } else {
            String::new()
        }
    )
}
