//! Facts to findings: reads the rule files, and runs them. `docs/writing-rules.md` says how to add one.

mod catalogue;
pub(crate) mod format;
mod functions;
mod run;
pub(crate) mod search;
mod support;

pub(crate) use catalogue::Catalogue;
pub(crate) use run::{
    Check, Checked, Fired, GAP, checks, has_function, on_command, on_impact, on_messages, on_state, run,
};
pub(crate) use support::Context;

pub(crate) fn built_in_ids<'i>() -> impl Iterator<Item = &'i str> {
    Catalogue::built_in().ids()
}
