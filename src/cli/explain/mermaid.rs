//! The clusters as a Mermaid flowchart.

use std::fmt::Write;

use super::{described, identity, title};
use crate::cluster::Mode;
use crate::functions::explain::Explanation;

/// An entity code keeps any character of a name from ending the label.
pub(super) fn label(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " -_./:,'".contains(c);
    text.chars().map(|c| if is_plain(c) { c.to_string() } else { format!("#{};", c as u32) }).collect()
}

pub(super) fn flowchart(clusters: &[Explanation]) -> String {
    let mut text = String::from("flowchart LR\n");
    for (c, cluster) in clusters.iter().enumerate() {
        let _ = writeln!(text, "  subgraph c{c}[\"{}\"]\n    direction LR", label(&title(cluster)));
        for (r, row) in cluster.components.iter().enumerate() {
            let (node, deployments) = (format!("c{c}r{r}"), label(&row.deployments.join(", ")));
            let _ = writeln!(
                text,
                "    {node}[\"{}<br>{deployments}\"] -- \"{}\" --> {node}i([\"{}\"])",
                row.role,
                row.method,
                label(row.identity_name.as_deref().filter(|_| cluster.aro.is_some()).unwrap_or(identity(row)))
            );
            let ends = row.roles.iter().map(described).chain(
                (cluster.authentication != Mode::Workload && cluster.aro.is_none()).then(|| row.credential.clone()),
            );
            for (e, end) in ends.enumerate() {
                let _ = writeln!(text, "    {node}i --- {node}e{e}[\"{}\"]", label(&end));
            }
        }
        text += "  end\n";
    }
    text
}
