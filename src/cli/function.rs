//! The KRM function: a ResourceList in, a ResourceList out.

use anyhow::Result;

use super::{Outcome, input, output};
use crate::config::Configs;
use crate::functions;
use crate::functions::findings::Findings;
use crate::krm::{Host, Package, ReadError, Report, ResourceList, Severity, with_parse_modes};

pub fn evaluate(text: &str) -> Result<(ResourceList<'_>, Findings), ReadError> {
    with_parse_modes(|parse_mode| {
        let (mut list, mut report) = (ResourceList::read(text, parse_mode)?, Report::default());
        let configs = Configs::find(&Vec::from_iter(&list.config), &list.package, &[], &mut report);
        let findings = functions::run(&mut list.package, &configs, &Package::default(), report);
        list.package.verify()?;
        Ok((list, findings))
    })
}

pub(super) fn run() -> Result<Outcome> {
    let text = input::stdin()?.text;
    let (list, findings) = evaluate(&text)?;
    // kustomize never shows results. kpt shows both them and stderr.
    if list.package.host != Host::Kpt {
        output::brief::print(&findings, Severity::Warning);
    }
    output::to_stdout(|out| list.write(&findings, out))?;
    let outcome = Outcome::of(&findings);
    // Freeing a large package piece by piece costs more than ending the process does.
    std::mem::forget(list);
    Ok(outcome)
}
