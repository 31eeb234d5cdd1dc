//! An assignment, as a file and as the fragment of a link. `docs/files.md` describes both.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};

use super::Question;
use crate::stamp::Stamp;

const FORMAT: &str = "rollout-lab-assignment";
const VERSION: u32 = 1;
/// The most that a link may unpack to.
const MAX_BYTES: u64 = 1 << 20;
/// The keys under which a fragment holds an assignment: to do it, to edit it and to mark it.
const KEYS: [&str; 3] = ["assignment=", "build=", "mark="];

/// Experiments, with questions about them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    format: String,
    version: u32,
    /// Its name, which each hand-in repeats.
    pub title: String,
    /// What stands above its parts.
    #[serde(default)]
    pub text: String,
    /// Its experiments.
    pub parts: Vec<Part>,
}

/// One experiment of an assignment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// What stands above it.
    #[serde(default)]
    pub text: String,
    /// Its query. A student's id is mixed into its seed.
    pub link: String,
    /// The keys that a student may change. The others are locked.
    #[serde(default)]
    pub free: Vec<String>,
    /// The keys that a student does not see.
    #[serde(default)]
    pub hidden: Vec<String>,
    /// Whether the true value is hidden, with all that follows from it.
    #[serde(default)]
    pub hide_truth: bool,
    /// Its questions.
    #[serde(default)]
    pub questions: Vec<Question>,
}

impl Default for Assignment {
    fn default() -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            title: String::new(),
            text: String::new(),
            parts: Vec::new(),
        }
    }
}

impl Assignment {
    /// Those that ship with the lab. `docs/assignments.md` works their answers.
    pub fn ready() -> [Self; 3] {
        [
            include_str!("../../www/assignments/monte-carlo.json"),
            include_str!("../../www/assignments/importance-sampling.json"),
            include_str!("../../www/assignments/sampling-error.json"),
        ]
        .map(|json| Self::from_json(json).expect("a test reads each"))
    }

    /// Reads an assignment's file, or a link that holds one.
    pub fn read(text: &str) -> Result<Self, String> {
        if text.trim_start().starts_with('{') {
            return Self::from_json(text);
        }
        // Mail wraps long links, and may percent-encode them.
        let link = text.split_whitespace().collect::<String>().replace("%3D", "=").replace("%3d", "=");
        let packed = KEYS.iter().find_map(|key| link.split_once(key));
        Self::unpack(packed.ok_or("it is neither an assignment's file nor its link")?.1)
    }

    /// Reads what [`pack`](Self::pack) wrote. What follows that, such as a full stop, is ignored.
    pub fn unpack(packed: &str) -> Result<Self, String> {
        const DAMAGED: &str = "the link is cut short or damaged: copy the whole of it";
        let is_code = |symbol: char| symbol.is_ascii_alphanumeric() || matches!(symbol, '-' | '_');
        let code: String = packed
            .chars()
            .filter(|symbol| !symbol.is_whitespace())
            .take_while(|&symbol| is_code(symbol))
            .collect();
        let bytes = URL_SAFE_NO_PAD.decode(code).map_err(|_| DAMAGED)?;
        let text =
            std::io::read_to_string(ZlibDecoder::new(&bytes[..]).take(MAX_BYTES + 1)).map_err(|_| DAMAGED)?;
        if text.is_empty() { Err(DAMAGED.into()) } else { Self::from_json(&text) }
    }

    /// Its JSON, deflated and in the letters that a link may hold.
    pub fn pack(&self) -> String {
        let (json, mut bytes) =
            (serde_json::to_vec(self).expect("text and numbers always serialise"), Vec::new());
        ZlibEncoder::new(&json[..], Compression::best())
            .read_to_end(&mut bytes)
            .expect("memory can always be read");
        URL_SAFE_NO_PAD.encode(bytes)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("text and numbers always serialise") + "\n"
    }

    /// Every question, in the order in which they are numbered.
    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.parts.iter().flat_map(|part| &part.questions)
    }

    /// How many questions come before a part's.
    pub fn questions_before(&self, part: usize) -> usize {
        self.parts[..part].iter().map(|part| part.questions.len()).sum()
    }

    fn from_json(text: &str) -> Result<Self, String> {
        if text.len() as u64 > MAX_BYTES {
            return Err(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
        }
        let unreadable = |error| format!("it is not an assignment: {error}");
        serde_json::from_str::<Stamp>(text).map_err(unreadable)?.check(FORMAT, VERSION)?;
        serde_json::from_str(text).map_err(unreadable)
    }
}
