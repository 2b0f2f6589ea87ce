//! One bad value is met many times while objects are generated.

use std::collections::HashSet;

use super::Report;

impl Report {
    /// Keeps the first of findings that say the same thing of the same place.
    pub fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        let is_first: Vec<bool> = (self.findings.iter())
            .map(|it| {
                seen.insert((
                    it.rule.id,
                    &it.object,
                    &it.field,
                    &it.file,
                    it.position,
                    &it.problem,
                    &it.fix,
                    &it.details,
                ))
            })
            .collect();
        let mut is_first = is_first.into_iter();
        self.findings.retain(|_| is_first.next().unwrap_or(true));
    }
}
