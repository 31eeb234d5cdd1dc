//! Colours, markers and dashes. A collector has one colour everywhere.

use std::fmt;

use crate::experiment::{Curve, Registry};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    const fn hex(value: u32) -> Self {
        Self((value >> 16) as u8, (value >> 8) as u8, value as u8)
    }

    /// This colour with a share of another.
    pub fn mixed(self, other: Self, share: f64) -> Self {
        let mix = |ours: u8, theirs: u8| {
            (f64::from(ours) + share * (f64::from(theirs) - f64::from(ours))).round() as u8
        };
        Self(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2))
    }
}

/// As CSS spells it.
impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

/// The colours of a light or a dark page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    /// The background.
    pub paper: Colour,
    /// Text.
    pub ink: Colour,
    collectors: [u32; 9],
}

impl Theme {
    /// Okabe and Ito's colour-blind-safe palette, and two darker hues.
    pub const LIGHT: Self = Self {
        paper: Colour::hex(0xffffff),
        ink: Colour::hex(0x1b2230),
        collectors: [
            0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x6a3d9a, 0x7d6608, 0x6b6b6b,
        ],
    };
    /// The same hues, lightened.
    pub const DARK: Self = Self {
        paper: Colour::hex(0x181d27),
        ink: Colour::hex(0xe8ecf3),
        collectors: [
            0x4aa3e8, 0xf0b030, 0x25c497, 0xe394c0, 0xf07d32, 0xa5dcfa, 0xb494f0, 0xd6cf5a, 0xb0b0b0,
        ],
    };

    /// A grey: 0 is the paper and 1 the ink.
    pub fn grey(&self, strength: f64) -> Colour {
        self.paper.mixed(self.ink, strength)
    }

    /// The colour of the collector at this place in the registry.
    pub fn collector(&self, place: usize) -> Colour {
        Colour::hex(self.collectors[place % self.collectors.len()])
    }
}

/// How one curve is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    /// Its collector's place in the registry, which sets its hue.
    pub collector: usize,
    /// Its place in a sweep, from −1 for the first and palest to 1 for the last.
    pub shade: f64,
    /// Its marker, which differs between collectors and along a sweep.
    pub marker: usize,
    /// Its estimator's place among those of its collector, which sets its dashes.
    pub dashes: usize,
}

impl Style {
    /// The place in the palette of its grey.
    pub const GREY: usize = 8;

    /// Its colour.
    pub fn colour(&self, theme: &Theme) -> Colour {
        let towards = if self.shade < 0.0 { theme.paper } else { theme.ink };
        theme
            .collector(self.collector)
            .mixed(towards, if self.shade < 0.0 { -0.55 * self.shade } else { 0.7 * self.shade })
    }
}

/// One style for each curve.
pub fn styles(curves: &[Curve], registry: &Registry) -> Vec<Style> {
    let place = |names: &[&str], name: &str| names.iter().position(|other| *other == name).unwrap_or(0);
    // A study's methods are no collectors, and take the colours in their own order.
    let is_study = curves.iter().all(|curve| curve.is_diagnostic);
    let listed = registry.collectors.iter().map(|entry| entry.name).filter(|_| !is_study);
    let collectors = distinct(listed.chain(curves.iter().map(|curve| &*curve.collector)));
    let sweeps: Vec<_> = curves.iter().map(|curve| curve.swept(curves).collect::<String>()).collect();
    let style = |(curve, own): (&Curve, &String)| {
        let siblings = || curves.iter().filter(|other| other.collector == curve.collector);
        let sweep = distinct(
            curves
                .iter()
                .zip(&sweeps)
                .filter(|(other, _)| other.collector == curve.collector)
                .map(|(_, sweep)| &**sweep),
        );
        let last = sweep.len() as f64 - 1.0;
        let (collector, swept) = (place(&collectors, &curve.collector), place(&sweep, own));
        let estimators =
            distinct(siblings().filter(|other| !other.is_diagnostic).map(|other| &*other.estimator));
        Style {
            collector,
            // Two shades need less contrast than ten.
            shade: (2.0 * swept as f64 - last) / last.max(1.5),
            marker: collector + swept,
            dashes: place(&estimators, &curve.estimator),
        }
    };
    curves.iter().zip(&sweeps).map(style).collect()
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    names.fold(Vec::new(), |mut seen, name| {
        if !seen.contains(&name) {
            seen.push(name);
        }
        seen
    })
}
