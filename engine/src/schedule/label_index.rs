//! The running pods by their labels, so that a selector is tried only on those that it may select.

use foldhash::HashMap;

use super::fleet::Crowd;
use crate::facts::LabelSelector;
use crate::source::Order;

/// Each number is the index of a crowd, and each list is in order.
#[derive(Debug, Default)]
pub(super) struct LabelIndex<'f> {
    by_label: HashMap<(&'f str, &'f str), Listed>,
    /// Those with an anti-affinity that asks for no one label.
    repelling_any: Vec<usize>,
    count: usize,
}

#[derive(Debug, Default)]
struct Listed {
    having: Vec<usize>,
    /// Those with an anti-affinity that asks for the label.
    repelling: Vec<usize>,
}

impl<'f> LabelIndex<'f> {
    pub fn of(crowds: &[Crowd<'f>]) -> Self {
        let mut index = Self { count: crowds.len(), ..Self::default() };
        for (place, crowd) in crowds.iter().enumerate() {
            for (key, value) in crowd.pod.meta.shown_labels() {
                index.by_label.entry((key, value)).or_default().having.push(place);
            }
            for term in crowd.spec.iter().flat_map(|spec| &spec.pod_anti_affinity) {
                match term.selector.as_ref().and_then(|selector| selector.match_labels.first()) {
                    Some((key, value)) => index.by_label.entry((key, value)).or_default().repelling.push(place),
                    None => index.repelling_any.push(place),
                }
            }
        }
        index
    }

    /// For each crowd, whether it passes `test`, which none does that `selector` does not select.
    pub fn marked(&self, selector: Option<&LabelSelector>, test: &mut dyn FnMut(usize) -> bool) -> Vec<bool> {
        let having = |(key, value): &(String, String)| self.listed(key, value, |listed| &listed.having).len();
        let rarest = selector.and_then(|selector| selector.match_labels.iter().min_by_key(|label| having(label)));
        let Some((key, value)) = rarest else { return (0..self.count).map(test).collect() };
        let mut marks = vec![false; self.count];
        for &place in self.listed(key, value, |listed| &listed.having) {
            marks.get_mut(place).into_iter().for_each(|mark| *mark = test(place));
        }
        marks
    }

    /// The crowds whose anti-affinity may select a pod with these labels.
    pub fn may_repel(&self, labels: &[(String, String)]) -> Vec<usize> {
        let mut places = self.repelling_any.clone();
        places.extend(labels.iter().flat_map(|(key, value)| self.listed(key, value, |listed| &listed.repelling)));
        places.order();
        places.dedup();
        places
    }

    fn listed<'s>(&'s self, key: &'s str, value: &'s str, list: fn(&Listed) -> &Vec<usize>) -> &'s [usize] {
        self.by_label.get(&(key, value)).map_or(&[], |listed| list(listed))
    }
}
