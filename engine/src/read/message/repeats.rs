//! A long log says the same again and again, so only the first and the last time are kept.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::RandomState;

use crate::read::syntax::is_klog_line;
use crate::source::StrExt;

/// This many lines at the end are all kept, since their order tells how the log ends. So is all of a shorter log.
const TAIL: usize = 1000;

/// For each piece of a log, whether it stands between two that differ from it only in their time.
pub(super) fn find<'t>(pieces: impl ExactSizeIterator<Item = &'t str>) -> Vec<bool> {
    let (hasher, mut is_repeat) = (RandomState::default(), vec![false; pieces.len()]);
    // By a hash of what is said, its latest place if it has been said more than once. The first place is never that.
    let mut latest = HashMap::<u64, u32>::default();
    for (place, piece) in pieces.enumerate().take(is_repeat.len().saturating_sub(TAIL)) {
        let Some(said) = without_time(piece) else { continue };
        let replace = |latest: &mut u32| {
            let earlier = Some(std::mem::replace(latest, place as u32) as usize).filter(|earlier| *earlier > 0);
            earlier.and_then(|earlier| is_repeat.get_mut(earlier)).into_iter().for_each(|it| *it = true);
        };
        latest.entry(hasher.hash_one((piece.byte(0), said))).and_modify(replace).or_default();
    }
    is_repeat
}

fn without_time(piece: &str) -> Option<&str> {
    is_klog_line(piece).then(|| Some(piece.part(memchr::memchr_iter(b' ', piece.as_bytes()).nth(1)? + 1..)))?
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_the_first_the_last_and_the_tail() {
        let line = |at: usize| {
            format!("E0101 10:00:{:02}.{at} 1 a.go:1] {}\n", at % 60, if at == 2 { "other" } else { "same" })
        };
        let lines: Vec<String> = (0..super::TAIL + 6).map(line).collect();
        let is_repeat = super::find(lines.iter().map(String::as_str));
        let dropped: Vec<usize> = (0..lines.len()).filter(|&at| is_repeat[at]).collect();
        assert_eq!(dropped, [1, 3, 4]);
    }
}
