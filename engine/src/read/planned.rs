//! The command line that is given to preflight.

use super::azure::Identity;
use super::collector::Collector;
use super::{Paste, clean, readers};
use crate::Error;
use crate::facts::{Command, Facts};
use crate::source::{Order, Source, Span, Text};

/// Commands that have not been run yet.
pub(crate) struct Planned {
    /// In their order, each with the index of its cluster.
    pub commands: Vec<(usize, Command)>,
    /// What stands beside them and is no part of any.
    pub leftovers: Vec<Span>,
}

/// Adds a cluster to `paste` for each command that names none of its own.
pub(crate) fn planned(source: &Source<'_>, index: usize, paste: &mut Paste) -> Result<Planned, Error> {
    const LONGEST_BYTES: usize = 16_000;
    if source.len() > LONGEST_BYTES {
        return Err(Error::Limit { name: "the command".to_owned(), limit: format!("{LONGEST_BYTES} bytes") });
    }
    let mut collector = Collector::new(false);
    let given = source.text();
    let text = clean::clean(Text::pasted(&given, index as u32, 0));
    readers::read_lines(&text, &mut collector).map_err(|limit| limit.error(&source.name))?;
    let read = collector.finish();
    let mut commands: Vec<&Command> = read.clusters.iter().flat_map(|facts| &facts.commands).collect();
    commands.order_by_key(|command| command.span);
    if commands.is_empty() {
        let message =
            "preflight needs an az or kubectl command, such as `az aks stop --resource-group GROUP --name NAME`";
        return Err(Error::InvalidOption { message: message.to_owned() });
    }
    let messages = read.clusters.iter().flat_map(|facts| &facts.messages).map(|message| message.span());
    let others = read.recognised.iter().filter(|(kind, _)| *kind != "command").map(|(_, span)| *span);
    let mut leftovers: Vec<Span> = messages.chain(others).collect();
    leftovers.order();
    leftovers.dedup_by(|later, earlier| later.overlaps(*earlier));
    paste.recognised.extend(commands.iter().map(|command| ("command", command.span)));
    let commands = commands
        .into_iter()
        .map(|command| (cluster_of(command, paste), Command { unanswered: true, ..command.clone() }));
    Ok(Planned { commands: commands.collect(), leftovers })
}

fn cluster_of(command: &Command, paste: &mut Paste) -> usize {
    let identity = Identity::of_command(command);
    let fits = |facts: &Facts| match command.is("az aks create") {
        true => identity.names(&facts.cluster) || !facts.shows_cluster() && identity.may_be(&facts.cluster),
        false => identity.may_be(&facts.cluster),
    };
    let matching = |test: &dyn Fn(&Facts) -> bool| -> Vec<usize> {
        paste.clusters.iter().enumerate().filter(|(_, facts)| test(facts)).map(|(index, _)| index).collect()
    };
    let candidates = [
        matching(&|facts| identity.names(&facts.cluster)),
        matching(&|facts| fits(facts) && facts.shows_cluster()),
        matching(&fits),
    ];
    // Of several that it may be, it is checked against none.
    let index = match candidates.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some([only]) => *only,
        _ => paste.clusters.len(),
    };
    if index == paste.clusters.len() {
        paste.clusters.push(Facts::default());
    }
    if let Some(facts) = paste.clusters.get_mut(index) {
        identity.fill(&mut facts.cluster);
        facts.commands.push(command.clone());
    }
    index
}
