//! `rollout-lab presets`.

use std::io::Write;

use super::Failure;
use crate::experiment::{Experiment, Registry};
use crate::gallery::{self, Size};

pub fn presets(registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["name", "size", "link"])?;
    for (_, panel) in gallery::panels() {
        for size in [Size::Quick, Size::Full] {
            let link = Experiment::parse(&panel.link(size), registry).map_err(Failure::input)?.link;
            table.write_record([panel.name, size.name(), &format!("?{link}#{}", panel.fragment())])?;
        }
    }
    Ok(table.flush()?)
}
