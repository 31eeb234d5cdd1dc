//! The figures and tables of Zhong's thesis, our own results and Hanna's, each as ordinary links.

mod analysis;
mod beyond;
mod experiments;
mod hanna;
mod methods;

/// What every full-size panel runs: the thesis's 2¹³ episodes and 200 trials.
const THESIS_SIZE: &str = "budget=8192&trials=200";
/// The key of a link's fragment that names its panel.
pub const FRAGMENT_KEY: &str = "figure";

/// One figure or table.
#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Its number in the thesis, such as "Figure 4.1".
    pub number: &'static str,
    /// What it shows.
    pub title: &'static str,
    /// Its parts.
    pub panels: &'static [Panel],
}

impl Entry {
    /// Whether it reruns a part of the thesis.
    pub fn is_in_thesis(&self) -> bool {
        !beyond::ENTRIES.contains(self) && !hanna::ENTRIES.contains(self)
    }
}

/// How much of an experiment to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Within about half a minute on two cores.
    Quick,
    /// The thesis's, or enough for narrow bands.
    Full,
}

impl Size {
    /// Its name in `rollout-lab presets`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Full => "full",
        }
    }
}

/// What the page shows beside a panel's run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    /// Nothing.
    None,
    /// The interactive picture of a correction, for a Gaussian policy or a discrete one.
    Picture {
        /// Which.
        gaussian: bool,
    },
    /// The thesis's mean length and value.
    Policy(f64, f64),
    /// The thesis's final relative MSE for each curve, in order.
    Errors(&'static [f64]),
}

/// One experiment of an entry.
#[derive(Debug, PartialEq)]
pub struct Panel {
    /// Its name in a link's fragment and in `rollout-lab presets`.
    pub name: &'static str,
    /// What tells it from the entry's other panels.
    pub title: &'static str,
    /// What to look for.
    pub look_for: &'static str,
    /// Its link, but for the size.
    pub settings: &'static str,
    /// The keys of its quick size.
    pub quick: &'static str,
    /// The keys of its full size.
    pub full: &'static str,
    /// What the page shows beside it.
    pub extra: Extra,
}

impl Panel {
    const fn new(
        name: &'static str,
        title: &'static str,
        settings: &'static str,
        quick: &'static str,
        look_for: &'static str,
    ) -> Self {
        Self { name, title, look_for, settings, quick, full: THESIS_SIZE, extra: Extra::None }
    }

    const fn with(self, extra: Extra) -> Self {
        Self { extra, ..self }
    }

    const fn full(self, full: &'static str) -> Self {
        Self { full, ..self }
    }

    /// Its query.
    pub fn link(&self, size: Size) -> String {
        format!("{}&{}", self.settings, if size == Size::Quick { self.quick } else { self.full })
    }

    /// The fragment that makes the page show its caption.
    pub fn fragment(&self) -> String {
        format!("{FRAGMENT_KEY}={}", self.name)
    }
}

/// Every entry, in the thesis's order.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    methods::ENTRIES
        .iter()
        .chain(experiments::ENTRIES)
        .chain(analysis::ENTRIES)
        .chain(beyond::ENTRIES)
        .chain(hanna::ENTRIES)
}

/// Every panel, with its entry.
pub fn panels() -> impl Iterator<Item = (&'static Entry, &'static Panel)> {
    entries().flat_map(|entry| entry.panels.iter().map(move |panel| (entry, panel)))
}
