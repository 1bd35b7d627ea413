//! The functions that the built-in rule files name. The build script writes the table from those names.

use crate::facts::Command;
use crate::rules::format::{FunctionKind, Kind};
use crate::rules::functions;
use crate::rules::support::{Context, Found, Hit, Judgement, Question};

#[derive(Clone, Copy)]
pub(super) enum Function {
    /// It is given what the trigger has found, and may answer that this is not the rule's case after all.
    Message(fn(&Context<'_>, &Hit<'_>, Found) -> Option<Found>),
    Command(fn(&Context<'_>, &Command) -> Vec<Found>),
    State(fn(&Context<'_>) -> Vec<Found>),
    Condition(fn(&Question<'_, '_>) -> Option<Judgement>),
}

/// In the order of their names.
static TABLE: &[(&str, Function)] = include!(concat!(env!("OUT_DIR"), "/functions.rs"));

pub(super) fn find(name: &str) -> Option<Function> {
    (!name.is_empty()).then_some(())?;
    let place = TABLE.binary_search_by_key(&name, |(own, _)| own).ok()?;
    TABLE.get(place).map(|(_, function)| *function)
}

pub(crate) fn has_function(name: &str, kind: FunctionKind) -> bool {
    matches!(
        (find(name), kind),
        (Some(Function::Message(_)), FunctionKind::Trigger(Kind::Message))
            | (Some(Function::Command(_)), FunctionKind::Trigger(Kind::Command))
            | (Some(Function::State(_)), FunctionKind::Trigger(Kind::State))
            | (Some(Function::Condition(_)), FunctionKind::Condition)
    )
}
