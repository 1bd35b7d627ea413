//! Typed records that JSON and trees both fill through one interface, so that serde is compiled once.
//!
//! A value of the wrong shape is passed over, since people edit what they paste.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use crate::facts::{Tree, Value};
use crate::source::Text;

pub(in crate::read::kubernetes) trait Fill<'a> {
    /// It takes a scalar, through [`Self::set`].
    fn is_scalar(&self) -> bool {
        false
    }

    fn set(&mut self, _word: Word<'a>) {}

    /// A map or a list starts.
    fn open(&mut self) {}

    /// Where the value under `key` goes, if it is wanted.
    fn field(&mut self, _key: &'a str) -> Option<&mut dyn Fill<'a>> {
        None
    }

    /// Where the next item of a list goes.
    fn push(&mut self) -> Option<&mut dyn Fill<'a>> {
        None
    }
}

/// A scalar as text. It is empty where the object lacks it.
#[derive(Debug, Default)]
pub(in crate::read::kubernetes) struct Word<'a> {
    pub text: Cow<'a, str>,
    /// Its place in the text that is being read, quotes included.
    pub start: u32,
    pub end: u32,
}

impl<'a> Word<'a> {
    pub fn new(text: Cow<'a, str>, range: Range<usize>) -> Self {
        Self { text, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_set(&self) -> bool {
        !self.text.is_empty()
    }

    /// The object has it, even if it is empty.
    pub fn is_shown(&self) -> bool {
        self.end > 0
    }

    pub fn is(&self, text: &str) -> bool {
        // Comparing two empty texts is slow on some processors.
        self.text.len() == text.len() && (text.is_empty() || self.text == text)
    }

    pub fn is_true(&self) -> bool {
        self.text.eq_ignore_ascii_case("true")
    }

    /// This word where it is set, else the other.
    pub fn or<'w>(&'w self, other: &'w Self) -> &'w Self {
        if self.is_set() { self } else { other }
    }

    pub fn owned(&self) -> String {
        String::from(&*self.text)
    }

    pub fn optional(&self) -> Option<String> {
        self.is_set().then(|| self.owned())
    }

    pub fn number(&self) -> Option<i64> {
        self.text.parse::<i32>().ok().map(i64::from)
    }
}

/// Wherever they stand.
impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.text)
    }
}

/// A word in which the replicas of a workload differ, and which therefore tells no two records apart.
#[derive(Default)]
pub(in crate::read::kubernetes) struct PerPod<'a>(Word<'a>);

impl PartialEq for PerPod<'_> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<'a> Deref for PerPod<'a> {
    type Target = Word<'a>;

    fn deref(&self) -> &Word<'a> {
        &self.0
    }
}

impl<'a> Fill<'a> for PerPod<'a> {
    fn is_scalar(&self) -> bool {
        true
    }

    fn set(&mut self, word: Word<'a>) {
        self.0 = word;
    }
}

/// A map of scalars, such as labels or amounts.
#[derive(Debug, Default, PartialEq)]
pub(in crate::read::kubernetes) struct Pairs<'a>(pub Vec<(&'a str, Word<'a>)>);

impl<'a> Pairs<'a> {
    pub fn get(&self, key: &str) -> Option<&Word<'a>> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, word)| word)
    }
}

impl<'a> Fill<'a> for Word<'a> {
    fn is_scalar(&self) -> bool {
        true
    }

    fn set(&mut self, word: Word<'a>) {
        *self = word;
    }
}

impl<'a> Fill<'a> for Pairs<'a> {
    fn field(&mut self, key: &'a str) -> Option<&mut dyn Fill<'a>> {
        self.0.push((key, Word::default()));
        Some(&mut self.0.last_mut()?.1)
    }
}

impl<'a, T: Fill<'a> + Default> Fill<'a> for Vec<T> {
    fn push(&mut self) -> Option<&mut dyn Fill<'a>> {
        Vec::push(self, T::default());
        Some(self.last_mut()?)
    }
}

/// A record whose presence matters, or one that is large and rare.
pub(in crate::read::kubernetes) type Maybe<T> = Option<Box<T>>;

impl<'a, T: Fill<'a> + Default> Fill<'a> for Maybe<T> {
    fn open(&mut self) {
        self.get_or_insert_default();
    }

    fn field(&mut self, key: &'a str) -> Option<&mut dyn Fill<'a>> {
        self.as_mut()?.field(key)
    }
}

/// A key's length and three of its letters. Numbers compare many times quicker than texts, above all in the wasm.
#[inline(always)]
pub(super) const fn outline(key: &str) -> u32 {
    match key.as_bytes() {
        [first, .., before, last] => u32::from_le_bytes([key.len() as u8, *first, *before, *last]),
        _ => 0,
    }
}

pub(super) const fn are_told_apart(mut keys: &[&str]) -> bool {
    while let [key, rest @ ..] = keys {
        let mut others = rest;
        while let [other, later @ ..] = others {
            if outline(key) == outline(other) {
                return false;
            }
            others = later;
        }
        keys = rest;
    }
    true
}

/// Declares records. Each field names the keys that fill it.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty = $($key:literal)|+,)* })*) => {$(
        $(#[$doc])*
        #[derive(Default, PartialEq)]
        pub(in crate::read::kubernetes) struct $name<'a> {
            $(pub $field: $type,)*
        }

        impl<'a> Fill<'a> for $name<'a> {
            fn field(&mut self, key: &'a str) -> Option<&mut dyn Fill<'a>> {
                let own = $crate::read::kubernetes::object::fill::outline(key);
                let (wanted, field): (&str, &mut dyn Fill<'a>) = match () {
                    $($(() if own == const { $crate::read::kubernetes::object::fill::outline($key) } => ($key, &mut self.$field),)+)*
                    () => return None,
                };
                (key == wanted).then_some(field)
            }
        }

        const _: () = assert!($crate::read::kubernetes::object::fill::are_told_apart(&[$($($key,)+)*]));
    )*};
}
pub(super) use records;

/// Fills `target` from a tree that was parsed from `text`.
pub(in crate::read::kubernetes) fn from_tree<'a>(target: &mut dyn Fill<'a>, tree: &'a Tree, text: &Text<'_>) {
    let scalar = match &tree.value {
        Value::Hidden | Value::Null => return,
        Value::Text(word) => Cow::Borrowed(word.as_str()),
        Value::Bool(flag) => Cow::Borrowed(if *flag { "true" } else { "false" }),
        Value::Number(number) => Cow::Owned((*number as i64).to_string()),
        Value::List(_) | Value::Map(_) => {
            target.open();
            for entry in tree.entries() {
                if let Some(field) = target.field(&entry.key) {
                    from_tree(field, &entry.value, text);
                }
            }
            for item in tree.items() {
                if let Some(place) = target.push() {
                    from_tree(place, item, text);
                }
            }
            return;
        }
    };
    target.set(Word::new(scalar, text.range_of(tree.span)));
}
