//! One thing for each revision of a change.

use std::ops::Index;

/// A command that compares nothing reads the head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    Base,
    #[default]
    Head,
}

#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub base: T,
    pub head: T,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Base { Self::Head } else { Self::Base }
    }
}

impl<T> Pair<T> {
    pub fn of(mut make: impl FnMut(Side) -> T) -> Self {
        Self { base: make(Side::Base), head: make(Side::Head) }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Pair<U> {
        Pair { base: convert(self.base), head: convert(self.head) }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { base: &self.base, head: &self.head }
    }

    pub fn both(self) -> [T; 2] {
        [self.base, self.head]
    }

    pub fn is_same(&self) -> bool
    where
        T: PartialEq,
    {
        self.base == self.head
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        if side == Side::Base { &self.base } else { &self.head }
    }
}
