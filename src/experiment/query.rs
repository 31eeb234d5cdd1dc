//! A link's keys and values, before any is checked.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Keys that mail, social and course sites append to a link.
const TRACKING_KEYS: [&str; 22] = [
    "fbclid",
    "gclid",
    "dclid",
    "gbraid",
    "wbraid",
    "gad_source",
    "msclkid",
    "yclid",
    "twclid",
    "ttclid",
    "igshid",
    "igsh",
    "mkt_tok",
    "si",
    "ref",
    "ref_src",
    "trk",
    "usp",
    "authuser",
    "module_item_id",
    "ou",
    "srsltid",
];
const TRACKING_PREFIXES: [&str; 8] = ["utm_", "mc_", "mtm_", "pk_", "_ga", "_gl", "_hs", "__hs"];

/// Pairs of a key, in lower case, and its value, in the order of the link.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query(Vec<(String, String)>);

impl Query {
    /// Reads a whole URL, or only its query.
    pub fn parse(link: &str) -> Self {
        let link = link.trim().trim_matches(['<', '>']);
        let link = link.split_once('#').map_or(link, |(before, _)| before);
        let query = match link.split_once('?') {
            Some((_, query)) => query,
            None if link.contains("://") => "",
            None => link,
        };
        let mut pairs = Vec::new();
        for (key, value) in form_urlencoded::parse(query.replace("&amp;", "&").as_bytes()) {
            if value.is_empty() && key.contains('=') {
                // The separators were percent-encoded too.
                pairs.extend(form_urlencoded::parse(key.as_bytes()).into_owned());
            } else {
                pairs.push((key.into_owned(), value.into_owned()));
            }
        }
        let tidy = pairs.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value.trim().to_owned()));
        Self(tidy.filter(|(key, value)| !(is_tracking(key) || key.is_empty() && value.is_empty())).collect())
    }

    /// Every pair.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The first value of a key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// Gives a key this one value.
    pub fn set(&mut self, key: &str, value: &str) {
        let place = self.0.iter().position(|(name, _)| name == key).unwrap_or(self.0.len());
        self.retain(|name| name != key);
        self.0.insert(place, (key.to_owned(), value.trim().to_owned()));
    }

    /// Keeps only the keys that `keep` accepts.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|(key, _)| keep(key));
    }
}

fn is_tracking(key: &str) -> bool {
    TRACKING_KEYS.contains(&key) || TRACKING_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

/// The query without its `?`. Commas and colons are legal there, and stay readable.
impl fmt::Display for Query {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let encoded = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish();
        out.write_str(&encoded.replace("%2C", ",").replace("%3A", ":"))
    }
}
