//! The table of any kind that has no type among the facts, and those of `kubectl top` and `helm list`.

use crate::facts::{Health, Meta, Other};
use crate::read::kubernetes::batch::{Batch, Item};
use crate::read::kubernetes::health::{self, Cells};
use crate::read::kubernetes::names::is_name;
use crate::read::kubernetes::wiring;
use crate::read::scan::Scan;
use crate::source::{StrExt, lines_from};

/// A cell or a title, after the offset in its line at which it starts.
type Piece<'t> = (usize, &'t str);

pub(super) fn read(scan: &mut Scan<'_>, start: usize) -> Option<usize> {
    let line = scan.line_head(start);
    let header = header(line)?;
    let titles: Vec<&str> = header.iter().map(|(_, title)| *title).collect();
    let typed = scan.out.command().filter(|command| command.is("kubectl get")).and_then(|command| command.words.get(2));
    let typed = typed.filter(|typed| !typed.contains(',') && *typed != "all");
    let typed = typed.map(|typed| health::kind_spelled(typed.take_while(|c| c != '/')).to_owned());
    let listed = health::kind_with_columns(&titles);
    let (mut batch, mut end) = (Batch::new(scan.text, scan.out.command()), None);
    for (at, line) in lines_from(scan.string(), start + line.len()).skip(1) {
        let Some(cells) = cells(line, &header) else { break };
        let cells: Vec<(&str, &str)> = titles.iter().copied().zip(cells).collect();
        let cell = |title: &str| cells.iter().find(|(own, _)| *own == title).map(|(_, cell)| *cell);
        let Some((prefix, name)) = cell("NAME").map(|name| name.split_once('/').unwrap_or(("", name))) else { break };
        // The names of roles have colons, and the lines of an error do too.
        if !name.split(':').all(is_name) || !cell("NAMESPACE").is_none_or(|own| own.is_empty() || is_name(own)) {
            break;
        }
        let named = Some(health::kind_spelled(prefix)).filter(|kind| !kind.is_empty());
        let kind = named.or(typed.as_deref()).or(listed).unwrap_or("");
        // Custom columns and operators give a known kind's name to other titles.
        let health = match health::of_row(kind, Cells(&cells)) {
            Health::Unjudged => health::of_row(listed.unwrap_or(""), Cells(&cells)),
            health => health,
        };
        let namespace = cell("NAMESPACE").filter(|own| !own.is_empty()).map(str::to_owned).or(batch.namespace.clone());
        let range = at..at + line.trim_end().len();
        let span = scan.text.trimmed_span(range.clone());
        let meta = Meta { name: name.to_owned(), namespace, span, ..Meta::default() };
        // A cell may quote an error that a rule knows.
        if matches!(health, Health::Unwell(_) | Health::Unjudged) {
            batch.add_status(meta.reference(kind), "", range.clone(), false);
        }
        let wired = wiring::of_row(kind, &meta, Cells(&cells), &health);
        batch.items.extend(wired.map(Box::new).map(Item::Wired));
        batch.push(Item::Other(Other { kind: kind.to_owned(), meta, health }));
        end = Some(range.end);
    }
    scan.claim("kubernetes-table", start..end?);
    batch.deliver(scan.out);
    end
}

fn header(line: &str) -> Option<Vec<Piece<'_>>> {
    line.trim_start().strip_prefix("NAME")?;
    let titles = Some(pieces(line)).filter(|titles| titles.len() > 1).unwrap_or_else(|| words(line));
    let is_title = |(_, title): &Piece<'_>| !title.take_while(|c| c != '(').contains(|c: char| c.is_ascii_lowercase());
    (titles.len() > 1 && titles.iter().all(is_title)).then_some(titles)
}

/// By the gaps; else by the columns, since cells can be blank; else by the words, since chat tools squeeze spaces.
fn cells<'t>(line: &'t str, header: &[Piece<'_>]) -> Option<Vec<&'t str>> {
    let texts = |pieces: Vec<Piece<'t>>| pieces.into_iter().map(|(_, text)| text).collect();
    let found = pieces(line);
    if found.len() == header.len() {
        return Some(texts(found));
    }
    if line.matches('\t').count() + 1 == header.len() {
        return Some(line.split('\t').map(str::trim).collect());
    }
    let under = |column: usize| found.iter().find(|(at, _)| *at == column).map(|(_, text)| *text);
    if found.len() > 1 && header.iter().filter_map(|(column, _)| under(*column)).count() == found.len() {
        return Some(header.iter().map(|(column, _)| under(*column).unwrap_or("")).collect());
    }
    // A sentence can have as many words as the table has columns, but seldom a figure among them too.
    Some(words(line))
        .filter(|words| words.len() == header.len() && line.contains(|c: char| c.is_ascii_digit()))
        .map(texts)
}

fn pieces(line: &str) -> Vec<Piece<'_>> {
    placed(line, &mut line.split('\t').flat_map(|part| part.split("  ")))
}

fn words(line: &str) -> Vec<Piece<'_>> {
    placed(line, &mut line.split(' '))
}

fn placed<'t>(line: &str, parts: &mut dyn Iterator<Item = &'t str>) -> Vec<Piece<'t>> {
    const MOST_COLUMNS: usize = 40;
    let parts = parts.map(str::trim).filter(|part| !part.is_empty()).take(MOST_COLUMNS);
    parts.map(|part| (part.as_ptr().addr() - line.as_ptr().addr(), part)).collect()
}
