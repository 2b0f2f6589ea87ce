//! The dumps of `verify --azure`, `import-ids` and `verify --live`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value as Json, json};

use super::fixture::{GIT, SECRET, assert_no_secret, has_secret, manifests, said, source, verified, with_crlf};
use crate::azure::is_guid;
use crate::build::for_invariants::{Data, objects};
use crate::functions::import_ids::{Imports, Options};
use crate::functions::verify::azure::{self, Dumps};
use crate::functions::verify::{Evidence, live};
use crate::inventory::Inventory;
use crate::krm::{Finding, Package, Report};
use crate::yaml::{self, ParseMode, Value};

/// The findings depend on the data and not on its layout, show no secret, and only a GUID is imported.
pub fn azure_holds(input: &[u8]) {
    let Some(text) = yaml::decode(input.to_vec()).ok().filter(|text| !has_secret(text)) else { return };
    let outcome = |text: &str| findings_on_azure(text).map(|findings| said(&findings));
    let expected = outcome(&text);
    assert_eq!(outcome(&with_crlf(&text)), expected, "CRLF is read otherwise");

    let Ok(mut json @ (Json::Array(_) | Json::Object(_))) = serde_json::from_str(&text) else { return };
    if expected.is_ok() {
        assert_eq!(outcome(&format!("{json:#}")), expected, "indented JSON is read otherwise");
    }
    plant_secrets(&mut json);
    // Cut short, it is refused, and the refusal must not quote it either.
    let planted = json.to_string();
    for text in [&planted, planted.trim_end_matches(['}', ']'])] {
        match findings_on_azure(text) {
            Ok(findings) => assert_no_secret(&findings),
            Err(message) => assert!(!has_secret(&message), "a secret is shown in {message}"),
        }
    }
}

/// As Terraform's state has them, beside what is read.
fn plant_secrets(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(plant_secrets),
        Json::Object(entries) => {
            entries.values_mut().for_each(plant_secrets);
            entries.insert("client_secret".into(), SECRET.into());
        }
        _ => {}
    }
}

/// What `import-ids` and `verify` find, or why they refuse the dump.
pub(super) fn findings_on_azure(text: &str) -> Result<Vec<Finding>, String> {
    let sources = [source(text)];
    let (inventory, mut unreadable) = Inventory::read(&sources);
    if let Some((_, error)) = unreadable.pop() {
        assert!(error.cause.line as usize <= text.lines().count() + 1, "{error} lies past the end");
        return Err(error.cause.message.to_string());
    }
    let (cluster, mut report) = (&GIT.intents[0], Report::from_iter(azure::review_dumps(&inventory)));
    let options = Options { replace: true, is_only_cluster: true };
    let imports = Imports::of(cluster, &GIT.package.item(cluster.item).open(), &inventory, options, &mut report);
    imports.ids.iter().for_each(|it| assert!(is_guid(&it.client_id), "{:?} is imported", it.client_id));

    let dumps = Dumps { inventory, manifests: manifests(), paths: vec!["azure".into()] };
    report.extend(verified(&Evidence { azure: Some(dumps), ..Evidence::default() }));
    Ok(report.into_iter().collect())
}

/// The findings are the same for CRLF and for a dump that is given twice, and show no secret.
pub fn live_holds(input: &[u8]) {
    let Some(text) = yaml::decode(input.to_vec()).ok().filter(|text| !has_secret(text)) else { return };
    let outcome = |text: &str| findings_on_live(text).map(|findings| said(&findings));
    let expected = outcome(&text);
    assert_eq!(outcome(&with_crlf(&text)), expected, "CRLF is read otherwise");
    let (Some(_), Ok(mut objects)) = (&expected, objects(&text)) else { return };
    assert_eq!(findings_on_all(&[&text, &text]).map(|it| said(&it)), expected, "a second copy changes the findings");

    objects.iter_mut().filter(|object| object.get("kind").text() == "Secret").for_each(plant_secret_values);
    let planted: Vec<_> = objects.iter().map(yaml::to_document).collect();
    let findings = findings_on_live(&planted.join("---\n")).unwrap_or_default();
    assert_no_secret(&findings);
    assert!(!said(&findings).concat().contains(&STANDARD.encode(SECRET)), "a secret is shown in base64");
}

/// Where a secret belongs, and where one is pasted by mistake. A region or a group is compared, and so is shown.
fn plant_secret_values(secret: &mut Value) {
    let cloud_config = json!({"aadClientSecret": SECRET, "aadClientId": SECRET}).to_string();
    for (key, value) in [("azure_client_secret", SECRET), ("azure_client_id", SECRET), ("cloud.conf", &cloud_config)] {
        secret.entry("data").set(key, Value::String(STANDARD.encode(value)));
        if secret.get("stringData").exists() {
            secret.entry("stringData").set(key, value.into());
        }
    }
}

/// `None` for a dump that is refused.
pub(super) fn findings_on_live(text: &str) -> Option<Vec<Finding>> {
    findings_on_all(&[text])
}

fn findings_on_all(texts: &[&str]) -> Option<Vec<Finding>> {
    let sources: Vec<_> = texts.iter().copied().map(source).collect();
    let package = Package::read(&sources, ParseMode::Thorough).ok()?;
    Some(verified(&Evidence { live: Some(live::Dump::new(&package)), ..Evidence::default() }))
}
