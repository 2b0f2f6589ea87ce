//! Turns one Intent into another, a fact at a time.
//!
//! After each step the wiring and the Azure side are worked out again, and what differs belongs to that step's change.
//! No table says what a field restarts, so none can fall behind `wire` or `iam`.

use super::azure::Footprint;
use super::change::{Change, Impact};
use super::fact::Fact;
use super::rules::PARTLY_COMPARED;
use super::wiring::Wiring;
use crate::intent::Intent;
use crate::krm::{FieldState, Finding, Object, Report};

/// One cluster in one revision.
pub(super) struct Side<'s> {
    pub intent: &'s Intent,
    /// The HostedCluster, for the text of a value that the Intent could not take.
    pub object: &'s Object<'s>,
}

impl Side<'_> {
    fn text(&self, fact: &Fact) -> Option<String> {
        let written = || {
            let location = fact.location.as_ref().filter(|it| it.object() == self.object.key())?;
            let is_untaken = fact.fault.is_some() || location.state() == FieldState::Placeholder;
            self.object.at(location.field()).as_str().filter(|_| is_untaken)
        };
        let invalid = fact.fault.as_ref().map(|_| INVALID);
        fact.text.clone().or_else(|| written().or(invalid).map(String::from))
    }
}

const INVALID: &str = "(invalid)";

pub(super) struct Steps<'s> {
    before: Side<'s>,
    after: Side<'s>,
    /// The Intent before, with the facts of the steps so far.
    current: Intent,
    wiring: Wiring,
    footprint: Footprint,
    /// That of the Intent after.
    last_wiring: Wiring,
    changes: Vec<Change>,
    pub report: Report,
}

impl<'s> Steps<'s> {
    pub fn new(before: Side<'s>, after: Side<'s>) -> Self {
        Self {
            current: before.intent.clone(),
            wiring: Wiring::of(before.intent),
            footprint: Footprint::of(before.intent),
            last_wiring: Wiring::of(after.intent),
            before,
            after,
            changes: Vec::new(),
            report: Report::default(),
        }
    }

    pub fn current(&self) -> &Intent {
        &self.current
    }

    pub fn target(&self) -> &'s Intent {
        self.after.intent
    }

    /// Whether there are pods to disturb. Local config is not applied, but `wire` may feed a control plane from it.
    pub fn is_running(&self) -> bool {
        !self.before.intent.is_local_config || self.before.intent.configs.wire_or_default().is_given()
    }

    /// If the fact that `read` gives differs, takes it over with `adopt`, and gives the change. `noun` names the fact.
    pub fn step(
        &mut self,
        noun: &str,
        read: impl Fn(&Intent) -> Fact,
        adopt: impl FnOnce(&mut Intent, &Intent),
    ) -> Option<&mut Change> {
        let (old_fact, new_fact) = (read(&self.current), read(self.after.intent));
        let (old, new) = (self.before.text(&old_fact), self.after.text(&new_fact));
        if old == new {
            self.report_if_unreadable(noun, new.as_deref(), new_fact.fault);
            return None;
        }
        let mut change = Change::of_value(noun, old, new, new_fact.location);
        if let Some(fault) = new_fact.fault {
            change.raise(Impact::Disruptive).note(fault.message());
        }
        self.advance(adopt, &mut change);
        Some(self.record(change))
    }

    /// Edits the current Intent, and adds what follows from that to `change`. Tells whether anything does.
    pub fn advance(&mut self, edit: impl FnOnce(&mut Intent, &Intent), change: &mut Change) -> bool {
        edit(&mut self.current, self.after.intent);
        let (wiring, footprint) = (Wiring::of(&self.current), Footprint::of(&self.current));
        let has_effect = self.add_effects(&wiring, &footprint, change);
        (self.wiring, self.footprint) = (wiring, footprint);
        has_effect
    }

    fn add_effects(&self, wiring: &Wiring, footprint: &Footprint, change: &mut Change) -> bool {
        self.footprint.compare(footprint, self.is_running(), change);
        if self.is_running() {
            self.wiring.compare(wiring, change);
            // A fault that a later step fixes comes only from the order of the steps.
            let is_new = |fault: &&Finding| self.last_wiring.has_fault(fault) && !self.wiring.has_fault(fault);
            for fault in wiring.faults.iter().filter(is_new) {
                change.raise(Impact::Disruptive).note(fault.message());
            }
        }
        change.impact > Impact::Safe || *footprint != self.footprint
    }

    pub fn record(&mut self, change: Change) -> &mut Change {
        self.changes.push_mut(change)
    }

    /// Accounts for whatever no step has, so that nothing which `wire` or `iam` would write goes unreported.
    pub fn finish(mut self) -> (Vec<Change>, Report) {
        let mut rest = Change::new("other settings change").at(&self.after.intent.location);
        if self.add_effects(&self.last_wiring, &Footprint::of(self.after.intent), &mut rest) {
            self.record(rest);
        }
        let may_restart = !self.changes.is_empty() && self.is_running();
        if let Some(fault) = self.last_wiring.faults.first().filter(|_| may_restart) {
            let problem = format!("more may restart than is shown, since some wiring is not known: {}", fault.problem);
            self.report.add(restated(fault.clone(), problem));
        }
        (self.changes, self.report)
    }

    /// Two invalid values may differ, unless the whole cluster is as it was.
    fn report_if_unreadable(&mut self, noun: &str, text: Option<&str>, fault: Option<Finding>) {
        let [old, new] = [&self.before, &self.after].map(|side| side.object.root().node());
        let is_untouched = || old.zip(new).is_some_and(|(old, new)| old.same_data(new));
        if let Some(fault) = fault.filter(|_| text == Some(INVALID) && !is_untouched()) {
            let problem = format!("{noun} is not compared: {}", fault.problem);
            self.report.add(restated(fault, problem));
        }
    }
}

fn restated(fault: Finding, problem: String) -> Finding {
    Finding { rule: &PARTLY_COMPARED, severity: PARTLY_COMPARED.severity, problem, ..fault }
}
