//! What HyperShift says of the cluster in its status.

use super::rules::{CONDITION, NOT_VERIFIED};
use super::{Audit, kubectl};
use crate::functions::verify::log;
use crate::krm::{Field, Object, Severity};

const MAX_MESSAGE_CHARS: usize = 600;
const PAUSE: &str = "ReconciliationActive";

/// A condition that bears on identity when it is False.
struct Known {
    name: &'static str,
    severity: Severity,
    consequence: &'static str,
}

const fn known(name: &'static str, severity: Severity, consequence: &'static str) -> Known {
    Known { name, severity, consequence }
}

const STANDSTILL: &str = "no change of the HostedCluster reaches the control plane";
const CONDITIONS: [Known; 7] = [
    known("ValidAzureKMSConfig", Severity::Error, "kube-apiserver cannot encrypt or read Secrets"),
    known("PlatformCredentialsFound", Severity::Error, "the components get no credentials"),
    known("ValidOIDCConfiguration", Severity::Error, "Entra ID cannot verify the cluster's tokens"),
    known("ValidConfiguration", Severity::Error, STANDSTILL),
    known(PAUSE, Severity::Warning, STANDSTILL),
    known("ReconciliationSucceeded", Severity::Warning, STANDSTILL),
    known("EtcdDataEncryptionUpToDate", Severity::Info, "some of etcd's data is still under the earlier key"),
];

pub(super) fn check(audit: &mut Audit<'_>, cluster: &Object<'_>) {
    let conditions = cluster.at("status.conditions");
    if conditions.items().next().is_none() {
        let problem = format!("the conditions of {} are not verified, since it has none", cluster.key());
        let finding = conditions.finding(&NOT_VERIFIED, problem, "dump it again once HyperShift has reconciled it");
        audit.add(finding.with_severity(Severity::Info));
    }
    conditions.items().for_each(|condition| check_one(audit, &condition));
}

fn check_one(audit: &mut Audit<'_>, condition: &Field<'_>) {
    let [name, status, reason, message] = ["type", "status", "reason", "message"].map(|key| condition.get(key).text());
    let healthy = if name.ends_with("Degraded") || name.ends_with("Failing") { "False" } else { "True" };
    if status == healthy {
        return;
    }
    let key = condition.object.key();
    let known = CONDITIONS.iter().find(|known| known.name == name);
    let problem = format!("{key} has the condition {name}={status} ({reason})");
    let finding = |fix: &str| {
        let finding = condition.get("status").finding(&CONDITION, &problem, fix).with_detail("expected", healthy);
        finding.with_detail("found", format!("{status}: {message:.MAX_MESSAGE_CHARS$}"))
    };
    let diagnose = || {
        let messages = kubectl::get(key, "jsonpath={.status.conditions[*].message}");
        format!("{messages} | {}", audit.own_command("verify", &["--log", "-"]))
    };
    let finding = match (log::first_code(message), known) {
        (Some(code), _) => finding("read its message with `verify --log`, which names the component and the fix")
            .with_detail("causes", format!("{}: {}", code.code, code.meaning))
            .with_detail("next", diagnose()),
        (None, None) => return,
        (None, Some(_)) if status != "False" => {
            // HyperShift leaves the condition of a feature that is not in use at Unknown.
            if name != "ValidAzureKMSConfig" || audit.git.encryption.azure_kms().is_none() {
                return;
            }
            let problem =
                format!("{name} is not verified, since HyperShift says {status}: {message:.MAX_MESSAGE_CHARS$}");
            condition.finding(&NOT_VERIFIED, problem, "").with_severity(Severity::Info)
        }
        (None, Some(known)) if name == PAUSE => finding("resume it, if the pause is not meant")
            .with_severity(known.severity)
            .with_detail("causes", known.consequence)
            .with_detail("cure", kubectl::set(key, &["spec", "pausedUntil"], serde_json::Value::Null)),
        (None, Some(known)) => finding("fix what its message names, or compare Azure with Git")
            .with_severity(known.severity)
            .with_detail("causes", known.consequence)
            .with_detail("next", audit.own_command("verify", &["--collect"])),
    };
    audit.add(finding);
}
