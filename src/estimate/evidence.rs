//! One collector's data at one checkpoint, with the fits that its estimators share.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::behaviour::{Fit, Model};
use super::critic::{self, Opinion, Split};
use super::{Context, Dataset, Estimator, Missing, Outcome};
use crate::policy::Policy;

/// A fit that several estimators can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SharedFit {
    /// That of [`Evidence::behaviour`].
    Behaviour(Model),
    /// That of [`Evidence::opinions`].
    Critic,
}

/// What an estimator reads. Each fit is made when first asked for, and dropped with this.
pub struct Evidence<'a> {
    /// The policy, the discount and the horizon.
    pub context: &'a Context,
    /// The steps so far. Empty unless some estimator's entry says that it reads them.
    pub dataset: &'a Dataset,
    behaviours: RefCell<Vec<(Model, Rc<Fit>)>>,
    counted_value: OnceCell<Option<f64>>,
    opinions: OnceCell<Result<Vec<Opinion>, Missing>>,
}

impl<'a> Evidence<'a> {
    /// Evidence with no fit made yet.
    pub fn new(context: &'a Context, dataset: &'a Dataset) -> Self {
        Self {
            context,
            dataset,
            behaviours: RefCell::default(),
            counted_value: OnceCell::new(),
            opinions: OnceCell::new(),
        }
    }

    /// The policy of this kind that is most likely to have made the finished episodes.
    pub fn behaviour(&self, model: Model) -> Result<Rc<Fit>, Missing> {
        if let Some((_, fit)) = self.behaviours.borrow().iter().find(|(known, _)| *known == model) {
            return Ok(Rc::clone(fit));
        }
        let episodes = self.dataset.finished().cloned().collect();
        let fit = Rc::new(Fit::new(&self.context.policy, self.dataset, episodes, model)?);
        self.behaviours.borrow_mut().push((model, Rc::clone(&fit)));
        Ok(fit)
    }

    /// What a critic that was fitted to all finished episodes makes of each of their steps.
    pub fn opinions(&self) -> Result<&[Opinion], Missing> {
        let fitted = self.opinions.get_or_init(|| critic::opinions(self.context, self.dataset, Split::None));
        fitted.as_deref().map_err(|missing| *missing)
    }

    /// π's value in the model that counts give, if π is tabular.
    pub fn counted_value(&self) -> Option<f64> {
        *self.counted_value.get_or_init(|| {
            let Policy::Tabular(rows) = &*self.context.policy else { return None };
            let table = self.dataset.count(rows.len(), 0..self.dataset.len()).table();
            Some(table.value(self.context.policy.chances()?, self.context.gamma, self.context.horizon))
        })
    }
}

/// An estimator that is a function of the evidence.
#[derive(Clone, Copy)]
pub struct Reader(pub fn(&Evidence) -> Outcome);

impl Estimator for Reader {
    fn estimate(&self, evidence: &Evidence) -> Outcome {
        self.0(evidence)
    }
}
