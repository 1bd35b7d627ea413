//! Lists that only grow, each with its own type of index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub(super) trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(super) struct $name(u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(SiteId ClassId ShapeId ReachId PodId OwnerId TallyId BudgetId ResourceId);

#[derive(Debug, Clone)]
pub(super) struct Arena<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Arena<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[expect(clippy::indexing_slicing, reason = "an id comes from `push`, and nothing is removed")]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[expect(clippy::indexing_slicing, reason = "an id comes from `push`, and nothing is removed")]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// An arena whose copies share each block of `N` items until they change it. A rehearsal touches few of them.
#[derive(Clone)]
pub(super) struct Blocks<I, T, const N: usize> {
    blocks: Vec<Arc<Vec<T>>>,
    len: usize,
    id: PhantomData<I>,
}

impl<I, T, const N: usize> Default for Blocks<I, T, N> {
    fn default() -> Self {
        Self { blocks: Vec::new(), len: 0, id: PhantomData }
    }
}

impl<I: Id, T: Clone, const N: usize> Blocks<I, T, N> {
    pub fn push(&mut self, item: T) -> I {
        match self.blocks.get_mut(self.len / N) {
            Some(block) => Arc::make_mut(block).push(item),
            None => self.blocks.push(Arc::new(vec![item])),
        }
        self.len += 1;
        I::new(self.len - 1)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I, T, N> {
        (0..self.len).map(I::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.ids().map(|id| &self[id])
    }
}

impl<I: Id, T, const N: usize> Index<I> for Blocks<I, T, N> {
    type Output = T;

    #[expect(clippy::indexing_slicing, reason = "an id comes from `push`, and nothing is removed")]
    fn index(&self, id: I) -> &T {
        &self.blocks[id.index() / N][id.index() % N]
    }
}

impl<I: Id, T: Clone, const N: usize> IndexMut<I> for Blocks<I, T, N> {
    #[expect(clippy::indexing_slicing, reason = "an id comes from `push`, and nothing is removed")]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut Arc::make_mut(&mut self.blocks[id.index() / N])[id.index() % N]
    }
}
