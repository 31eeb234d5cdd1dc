//! A method's settings, read into one variant for each combination of those that are swept.

use super::reader::{Reader, listed};
use super::settings::MAX_CURVES;
use crate::env::{Space, Spaces};
use crate::setting::{Applies, Setting, Shape, Values};

/// One choice of a method's settings.
#[derive(Clone, Debug, Default)]
pub(super) struct Variant {
    pub values: Values,
    /// Those that have an effect, as in a link.
    pub params: Vec<String>,
}

/// What decides whether a setting has an effect.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    /// The domain's, unless its own settings are wrong.
    pub spaces: Option<Spaces>,
    pub earlier: bool,
}

impl Situation {
    fn why_idle(self, applies: Applies, domain: &str) -> Option<String> {
        let (states, actions) = self.spaces.map(|spaces| (spaces.observations, spaces.actions)).unzip();
        let cause = match (applies, states, actions) {
            (Applies::ToContinuousActions, _, Some(Space::Discrete(_))) => "the actions are discrete",
            (Applies::ToDiscreteActions, _, Some(Space::Continuous(_))) => "the actions are continuous",
            (Applies::ToContinuousStates, Some(Space::Discrete(_)), _) => "the states are discrete",
            (Applies::ToTables, Some(Space::Continuous(_)), _) => "the states are continuous",
            (Applies::ToEarlierData, ..) if !self.earlier => "there is no earlier data",
            (Applies::ToDomain(name), ..) if name != domain => return Some(format!("it is for env={name}")),
            _ => return None,
        };
        Some(cause.into())
    }
}

impl Reader<'_> {
    pub fn variants(&mut self, settings: &[Setting], situation: Situation) -> Vec<Variant> {
        let mut variants = vec![Variant::default()];
        for setting in settings {
            let idle = situation.why_idle(setting.applies, self.domain);
            idle.as_ref().inspect(|cause| self.pass_over(setting, cause));
            let Some(mut items) = self.numbers(setting) else { continue };
            items.truncate(if idle.is_some() { 1 } else { items.len() });
            let choices = items.chunks(if setting.shape == Shape::Sweep { 1 } else { items.len() });
            let combinations = variants.iter().flat_map(|variant| {
                choices.clone().map(|choice| {
                    let mut variant = variant.clone();
                    variant.values.insert(setting, choice.to_vec());
                    variant
                        .params
                        .extend(idle.is_none().then(|| format!("{}={}", setting.key, listed(choice, ","))));
                    variant
                })
            });
            // One past the limit is enough to refuse the link.
            variants = combinations.take(MAX_CURVES + 1).collect();
        }
        variants
    }

    /// Checks the settings of a method that is not run, unless another has used them.
    pub fn pass_over_method(&mut self, name: &str, settings: &[Setting]) {
        settings
            .iter()
            .for_each(|setting| self.pass_over(setting, &format!("{} is not run", name.to_uppercase())));
    }

    /// Checks a setting that has no effect, and leaves it out of the fields.
    fn pass_over(&mut self, setting: &Setting, cause: &str) {
        if self.asked.contains(&setting.key) {
            return;
        }
        self.numbers(setting);
        self.forget(setting);
        self.notes
            .extend(self.given(setting).then(|| format!("{} has no effect, because {cause}.", setting.key)));
    }
}
