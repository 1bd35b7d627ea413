//! What kubectl prints. Each form becomes a batch of items, which settle into facts once the whole paste is read.

mod batch;
mod contexts;
mod health;
mod history;
mod json;
mod kind;
mod ledger;
mod list;
mod merge;
mod names;
mod object;
mod plain;
mod pools;
mod recovery;
#[cfg(test)]
mod tests;
mod tree;
mod trouble;
mod wiring;
mod yaml;

pub(super) use contexts::{Contexts, Standing};
pub(super) use json::{JsonFinder, is_well_formed, read_json, read_paged_list};
pub(super) use ledger::Ledger;
pub(crate) use names::{is_spelling, kind_typed_as};
pub(super) use plain::{
    describe_tree, read_autoscaler_status, read_describe, read_events, read_events_after_text, read_table, skip_divider,
};
pub(super) use tree::read_tree;
pub(super) use yaml::read_long_yaml;
