//! What a VM size holds, and which size comes nearest to another.

use foldhash::HashSet;

use crate::rules::functions::prelude::*;
use crate::tables::vm_sizes::{self, VmSize};

const LEAST_CORES: i64 = 2;
const LEAST_MEMORY_MIB: i64 = 4096;
const FEWEST_PODS_IN_POOL: i64 = 30;

/// Gives `size`, its `figures`, and the `nearest` size that the message lists.
pub(crate) fn refused_size(cx: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    // The oldest wording has the pool where later ones have the size.
    let captured = hit.get("size").filter(|size| !size.contains(':') && size.contains('_'));
    let name = captured
        .or_else(|| hit.command?.text("--node-vm-size").value())
        .or_else(|| cx.facts.pool(hit.pool_name()?)?.vm_size().value());
    let asked = name.and_then(vm_sizes::find);
    let found = found
        .set_word("size", name.map_or(Word::Unknown, |name| Word::Literal(name.to_owned())))
        .set_plain("figures", asked.map(|size| size.figures()).unwrap_or_default());
    let Some(nearest) = nearest_listed(hit, asked) else { return Some(found) };
    let drawbacks = [
        (nearest.architecture == "arm64").then_some("needs-arm-images"),
        asked.is_some_and(|asked| asked.gpu_resource != nearest.gpu_resource).then_some("other-gpu"),
    ];
    let about = Phrase::from("figures").set_plain("figures", nearest.figures());
    let about = [about].into_iter().chain(drawbacks.into_iter().flatten().map(Phrase::from));
    Some(found.set("nearest", nearest.name).set_phrases("about_nearest", about))
}

/// The smallest size on offer that is like the one asked for, and no smaller.
fn nearest_listed(hit: &Hit<'_>, asked: Option<VmSize>) -> Option<VmSize> {
    let text = hit.message.as_str();
    let list = text.part(text.find_any_case("sizes are").or_else(|| text.find_any_case("region are"))?..);
    let offered: HashSet<String> =
        list.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).map(str::to_ascii_lowercase).collect();
    let (cores, memory, has_gpu, architecture) =
        asked.map_or((0, 0, false, "amd64"), |size| (size.cores, size.memory_mib, size.gpus > 0, size.architecture));
    let fits = |size: &VmSize| {
        size.cores >= cores.max(LEAST_CORES)
            && size.memory_mib >= memory.max(LEAST_MEMORY_MIB)
            && (size.gpus > 0) == has_gpu
            && asked.is_none_or(|asked| asked.name != size.name)
            && offered.contains(&size.name.to_ascii_lowercase())
    };
    // Confidential and burstable sizes come with limits of their own.
    let is_special =
        |size: &VmSize| ["Standard_DC", "Standard_EC", "Standard_B"].iter().any(|series| size.name.starts_with(series));
    vm_sizes::all().filter(fits).min_by_key(|size| {
        (
            size.cores > 2 * cores.max(LEAST_CORES),
            size.architecture != architecture,
            asked.is_some_and(|asked| asked.gpu_resource != size.gpu_resource),
            is_special(size),
            size.cores,
            size.memory_mib,
        )
    })
}

fn size_of(question: &Question<'_, '_>) -> Option<VmSize> {
    vm_sizes::find(&(question.slot)("size")?)
}

fn is_below(question: &Question<'_, '_>, memory_mib: i64) -> Option<Judgement> {
    let size = size_of(question)?;
    let is_small = size.cores < LEAST_CORES || size.memory_mib < memory_mib;
    Some(Judgement::of(is_small, Span::default()).set_plain("figures", size.figures()))
}

pub(crate) fn is_too_small(question: &Question<'_, '_>) -> Option<Judgement> {
    is_below(question, 0)
}

pub(crate) fn is_too_small_for_system(question: &Question<'_, '_>) -> Option<Judgement> {
    is_below(question, LEAST_MEMORY_MIB)
}

pub(crate) fn is_arm(question: &Question<'_, '_>) -> Option<Judgement> {
    Some(Judgement::of(size_of(question)?.architecture == "arm64", Span::default()))
}

/// Gives the `room` for an ephemeral OS disk and the disk's own size, in GiB.
pub(crate) fn disk_room(_: &Context<'_>, hit: &Hit<'_>, found: Found) -> Option<Found> {
    let gib = |name| hit.number(name).map(|bytes| bytes >> 30);
    let room = gib("cache").max(gib("temporary")).or(hit.number("most"));
    Some(found.set_known("room", room).set_known("disk", gib("needed")))
}

/// The new pool's nodes together hold too few pods: `room`.
pub(crate) fn has_too_little_room(question: &Question<'_, '_>) -> Option<Judgement> {
    let command = question.command?;
    let room = command.number("--max-pods").value()?.saturating_mul(command.number("--node-count").or_default_to(3)?);
    Some(Judgement::of((1..FEWEST_PODS_IN_POOL).contains(&room), Span::default()).set("room", room))
}
