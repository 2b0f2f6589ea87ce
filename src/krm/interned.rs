//! Strings that recur throughout a fleet, such as kinds and field paths, kept once.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// Past this many a thread starts afresh, so that strings which never recur cost nothing for long.
const MAX_REMEMBERED: usize = 2048;

thread_local! {
    static RECENT: RefCell<HashSet<Arc<str>>> = RefCell::default();
}

/// A string that shares its memory with equal ones that were made shortly before.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Interned(Arc<str>);

impl Interned {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Interned {
    fn from(text: &str) -> Self {
        RECENT.with_borrow_mut(|recent| {
            if let Some(known) = recent.get(text) {
                return Self(known.clone());
            }
            if recent.len() == MAX_REMEMBERED {
                recent.clear();
            }
            let new = Arc::<str>::from(text);
            recent.insert(new.clone());
            Self(new)
        })
    }
}

impl Deref for Interned {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Interned {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Interned {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Interned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Interned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_strings_share_memory_and_stay_equal_when_they_no_longer_do() {
        let first = Interned::from("Deployment");
        assert!(Arc::ptr_eq(&first.0, &Interned::from("Deployment").0));
        for number in 0..MAX_REMEMBERED {
            assert_eq!(Interned::from(number.to_string().as_str()).parse(), Ok(number));
        }
        let later = Interned::from("Deployment");
        assert!(!Arc::ptr_eq(&first.0, &later.0));
        assert_eq!(first, later);
    }
}
