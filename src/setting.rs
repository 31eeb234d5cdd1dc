//! The declaration of a setting. The link reader, the page's controls and the reference all follow from it.

use std::collections::BTreeMap;
use std::fmt;

/// What one item of a setting may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A number from the first bound to the second.
    Real(f64, f64),
    /// A whole number from the first bound to the second.
    Whole(u64, u64),
    /// One of these words.
    Word(&'static [&'static str]),
    /// One of a list of names, which the link reader supplies.
    Name,
}

/// How many items a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Exactly one.
    One,
    /// Several, used together.
    List,
    /// Several, each of which makes its own curve.
    Sweep,
}

/// When a method's setting has an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applies {
    /// Whenever the method runs.
    Always,
    /// Where actions are discrete.
    ToDiscreteActions,
    /// Where states are discrete.
    ToTables,
    /// Where states are continuous.
    ToContinuousStates,
    /// On the domain of this name.
    ToDomain(&'static str),
    /// Where actions are continuous.
    ToContinuousActions,
    /// Where trials start from earlier data.
    ToEarlierData,
}

/// One key of a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    /// The key, in lower case. A method's keys start with its name and a dot.
    pub key: &'static str,
    /// The name of its control.
    pub label: &'static str,
    /// One line on what it does.
    pub help: &'static str,
    /// What an item may be.
    pub kind: Kind,
    /// How many items it takes.
    pub shape: Shape,
    /// Its default as a link would spell it, or nothing.
    pub default: &'static str,
    /// Domains with another default. `domain/policy` names one policy, and goes before its domain.
    pub by_domain: &'static [(&'static str, &'static str)],
    /// When it has an effect.
    pub applies: Applies,
}

impl Setting {
    /// A setting of one item, with no default.
    pub const fn new(key: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Self {
        Self {
            key,
            label,
            help,
            kind,
            shape: Shape::One,
            default: "",
            by_domain: &[],
            applies: Applies::Always,
        }
    }

    /// Gives it a default.
    pub const fn default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    /// Gives it other defaults on the named domains.
    pub const fn by_domain(self, by_domain: &'static [(&'static str, &'static str)]) -> Self {
        Self { by_domain, ..self }
    }

    /// Lets it take a list.
    pub const fn list(self) -> Self {
        Self { shape: Shape::List, ..self }
    }

    /// Lets it take a list whose items each make a curve.
    pub const fn sweep(self) -> Self {
        Self { shape: Shape::Sweep, ..self }
    }

    /// Says when it has an effect. Otherwise it is left out of the controls and of the full link.
    pub const fn applies(self, applies: Applies) -> Self {
        Self { applies, ..self }
    }

    /// Its default for a domain and a policy.
    pub fn default_on(&self, domain: &str, policy: &str) -> &'static str {
        let applies = |scope: &str| scope == domain || scope.split_once('/') == Some((domain, policy));
        self.by_domain.iter().find(|(scope, _)| applies(scope)).map_or(self.default, |(_, default)| default)
    }

    /// Whether some policy of a domain gives it a default of its own.
    pub fn varies_by_policy(&self, domain: &str) -> bool {
        self.by_domain.iter().any(|(scope, _)| scope.split_once('/').is_some_and(|(own, _)| own == domain))
    }
}

impl Kind {
    /// Reads one item, in lower case, if it is of this kind.
    pub fn read(self, text: &str) -> Option<Number> {
        /// Past this, a whole number written as a real one may have lost digits.
        const EXACT: f64 = (1u64 << 53) as f64;
        // A query reads the plus of 1e+3 as a space, and typeset text has its own minus.
        let tidy = text.replace("e ", "e+").replace('−', "-");
        let real = tidy.parse::<f64>().ok();
        match self {
            Self::Real(low, high) => {
                real.filter(|value| (low..=high).contains(value)).map(|value| Number::Real(value + 0.0))
            }
            Self::Whole(low, high) => {
                let from_real = real.filter(|value| value.fract() == 0.0 && (0.0..EXACT).contains(value));
                let whole = tidy.parse().ok().or(from_real.map(|value| value as u64));
                whole.filter(|value| (low..=high).contains(value)).map(Number::Whole)
            }
            Self::Word(words) => {
                words.iter().position(|word| *word == text).map(|place| Number::Word(words[place], place))
            }
            Self::Name => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Real(low, high) => {
                write!(out, "a number from {} to {}", Number::Real(low), Number::Real(high))
            }
            Self::Whole(low, high) => write!(out, "a whole number from {low} to {high}"),
            Self::Word(words) => write!(out, "one of {}", words.join(", ")),
            Self::Name => write!(out, "a name"),
        }
    }
}

/// One checked item of a setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An item of [`Kind::Real`].
    Real(f64),
    /// An item of [`Kind::Whole`].
    Whole(u64),
    /// An item of [`Kind::Word`], with its place among the words.
    Word(&'static str, usize),
}

impl Number {
    /// The nearest real number.
    pub fn real(self) -> f64 {
        match self {
            Self::Real(value) => value,
            _ => self.whole() as f64,
        }
    }

    /// The whole part.
    pub fn whole(self) -> u64 {
        match self {
            Self::Real(value) => value as u64,
            Self::Whole(value) => value,
            Self::Word(_, place) => place as u64,
        }
    }
}

/// The shortest text that reads back as the same number.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Real(value) if value != 0.0 && !(1e-4..1e9).contains(&value.abs()) => {
                write!(out, "{value:e}")
            }
            Self::Real(value) => write!(out, "{value}"),
            Self::Whole(value) => write!(out, "{value}"),
            Self::Word(word, _) => out.write_str(word),
        }
    }
}

/// The checked values of a domain's or a method's settings.
///
/// Asking for a setting that its entry does not declare is a bug, and panics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(BTreeMap<&'static str, Vec<Number>>);

impl Values {
    /// The general default of each of these settings.
    pub fn defaults(settings: &[Setting]) -> Self {
        let mut values = Self::default();
        settings.iter().for_each(|setting| {
            values.insert(
                setting,
                setting.default.split(',').filter_map(|item| setting.kind.read(item)).collect(),
            )
        });
        values
    }

    pub(crate) fn insert(&mut self, setting: &Setting, items: Vec<Number>) {
        self.0.insert(setting.key, items);
    }

    /// The items of a setting.
    pub fn items(&self, setting: &Setting) -> &[Number] {
        self.0.get(setting.key).unwrap_or_else(|| panic!("{} is not among the entry's settings", setting.key))
    }

    /// A real setting.
    pub fn real(&self, setting: &Setting) -> f64 {
        self.items(setting)[0].real()
    }

    /// A whole setting, or the place of a word.
    pub fn whole(&self, setting: &Setting) -> u64 {
        self.items(setting)[0].whole()
    }

    /// A list of real numbers.
    pub fn reals(&self, setting: &Setting) -> Vec<f64> {
        self.items(setting).iter().map(|item| item.real()).collect()
    }
}
