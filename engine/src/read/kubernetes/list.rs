//! Gathers the objects of a list, which may be long.

use super::batch::Batch;
use super::object::Spec;
use crate::read::scan::Scan;
use crate::read::stretches;
use crate::source::limits::Limit;

/// Some items that follow each other.
pub(super) struct Stretch<'t> {
    pub batch: Batch<'t>,
    /// The end of its last item.
    pub end: usize,
    /// The start of the next item; nothing where the list ends.
    pub next: Option<usize>,
    pub is_cut: bool,
    /// One of its items is no Kubernetes object.
    pub is_mixed: bool,
    pub passed_limit: Option<Limit>,
    /// That of its last item, if that was a pod in JSON.
    pub last_spec: Option<Box<Spec<'t>>>,
}

impl<'t> Stretch<'t> {
    pub fn at(batch: Batch<'t>, start: usize) -> Self {
        Self {
            batch,
            end: start,
            next: Some(start),
            is_cut: false,
            is_mixed: false,
            passed_limit: None,
            last_spec: None,
        }
    }

    /// Reads the items that start before an offset.
    pub fn read_before(&mut self, to: usize, list: &dyn List) {
        while let Some(at) = self.next.filter(|&at| at < to) {
            list.read_item(self, at);
        }
    }
}

impl stretches::Stretch for Stretch<'_> {
    fn next(&self) -> Option<usize> {
        self.next
    }

    fn append(&mut self, later: Self) {
        self.batch.append(later.batch);
        if Some(later.end) > self.next {
            self.end = later.end;
        }
        self.is_cut |= later.is_cut;
        self.is_mixed |= later.is_mixed;
        (self.next, self.passed_limit) = (later.next, later.passed_limit);
    }
}

pub(super) trait List: Sync {
    /// Reads the item at `stretch.next`, and moves on.
    fn read_item(&self, stretch: &mut Stretch<'_>, start: usize);
    /// What looks like the start of an item in this range.
    fn guess_start(&self, from: usize, to: usize) -> Option<usize>;
}

/// Reads all items from `start` on.
pub(super) fn read<'t>(scan: &mut Scan<'t>, list: &dyn List, start: usize) -> Stretch<'t> {
    let blank = Batch::new(scan.text, scan.out.command());
    let read_stretch = |from: usize, to: usize| {
        let mut stretch = Stretch::at(blank.like(blank.text), from);
        stretch.read_before(to, list);
        stretch
    };
    let whole = stretches::read(start, &read_stretch, &|from, to| list.guess_start(from, to), &mut |at| scan.reach(at));
    scan.passed_limit = scan.passed_limit.or(whole.passed_limit);
    whole
}
