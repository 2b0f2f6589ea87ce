//! The reader, on errors in the forms in which SDKs, JSON loggers and people write them.

use std::collections::HashSet;

use super::facts::Facts;
use super::scan::{Log, MAX_DISTINCT_ERRORS, Scanner};
use crate::azure::ArmId;

const CLIENT: &str = "c11e0000-0000-4000-8000-000000000005";
const OBJECT: &str = "0b1e0000-0000-4000-8000-000000000005";
const SUBJECT: &str = "system:serviceaccount:kube-system:capi-provider";
const GROUP: &str = "/subscriptions/s/resourceGroups/net";

fn scan_in_chunks(bytes: &[u8], size: usize) -> Log {
    let words = HashSet::from(["clusters-demo".to_owned()]);
    let mut scanner = Scanner::new(&words);
    bytes.chunks(size).for_each(|chunk| scanner.push(chunk));
    scanner.finish("pod.log".into())
}

fn errors(text: impl AsRef<[u8]>) -> Vec<(String, Facts)> {
    scan_in_chunks(text.as_ref(), 7)
        .errors
        .into_iter()
        .map(|(error, _)| (error.code.name().into(), error.facts))
        .collect()
}

fn some(text: &str) -> Option<String> {
    Some(text.into())
}

fn subject_error(subject: &str) -> String {
    format!("AADSTS700213: No matching federated identity record found for presented assertion subject '{subject}'.")
}

fn samples() -> Vec<(String, &'static str, Facts)> {
    let policy = "/subscriptions/s/providers/Microsoft.Authorization/policyAssignments/tags";
    let identity = format!("{GROUP}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/cp");
    let caller = Facts { client_id: some(CLIENT), object_id: some(OBJECT), ..Facts::default() };
    let client = format!("The client '{CLIENT}' with object id '{OBJECT}'");
    let key = format!("{GROUP}/providers/microsoft.keyvault/vaults/etcd/keys/k");
    vec![
        (subject_error(SUBJECT), "AADSTS700213", Facts { subject: some(SUBJECT), ..Facts::default() }),
        (
            format!(
                "AADSTS70021: No match. Assertion Issuer: 'https://a.example/b/'. Assertion Subject: '{SUBJECT}'. \
                 Assertion Audience: 'openshift'.\r\nTrace ID: 1"
            ),
            "AADSTS70021",
            Facts {
                issuer: some("https://a.example/b/"),
                subject: some(SUBJECT),
                audience: some("openshift"),
                ..Facts::default()
            },
        ),
        (
            format!("AADSTS700016: Application with identifier '{}' was not found in the directory 'Our Firm'.", CLIENT.to_uppercase()),
            "AADSTS700016",
            Facts { client_id: some(CLIENT), ..Facts::default() },
        ),
        (
            format!(
                "RESPONSE 403\nERROR CODE: AuthorizationFailed\n----\n{{\n \"code\": \"AuthorizationFailed\",\n \"message\": \
                 \"{client} does not have authorization to perform action 'A/read' over scope '{GROUP}' or it is invalid.\"}}"
            ),
            "AuthorizationFailed",
            Facts { action: some("A/read"), scopes: vec![GROUP.into()], ..caller.clone() },
        ),
        (
            format!(
                "Code=\"LinkedAuthorizationFailed\" Message=\"{client} has permission to perform action 'A/write' on scope \
                 '/allowed'; however, it does not have permission to perform action(s) 'B/join/action' on the linked \
                 scope(s) '{GROUP}/a,{GROUP}/b' (respectively)\""
            ),
            "LinkedAuthorizationFailed",
            Facts {
                action: some("B/join/action"),
                scopes: vec![format!("{GROUP}/a"), format!("{GROUP}/b")],
                ..caller.clone()
            },
        ),
        (
            format!(
                "Caller is not authorized to perform action on resource.\r\nCaller: appid={CLIENT};oid={OBJECT};iss=x\r\n\
                 Action: 'K/encrypt/action'\r\nResource: '{key}'\r\nInner error: {{\n \"code\": \"ForbiddenByRbac\"\n}}"
            ),
            "ForbiddenByRbac",
            Facts { action: some("K/encrypt/action"), scopes: vec![key], vault: some("etcd"), ..caller.clone() },
        ),
        (
            format!("The user, group or application 'appid={CLIENT};oid={OBJECT}' does not have keys decrypt permission on key vault 'Etcd;location=x'"),
            "AccessDenied",
            Facts { action: some("keys decrypt"), vault: some("etcd"), ..caller },
        ),
        (
            "POST https://etcd.vault.azure.net/keys/k/1/decrypt\n403\nOperation decrypt is not allowed on a disabled key.".into(),
            "KeyDisabled",
            Facts { vault: some("etcd"), key: some("k").zip(some("1")), ..Facts::default() },
        ),
        (
            "GET https://shop.vault.azure.net/secrets/db/?api-version=7.4\n403 Operation get is not allowed on a disabled secret."
                .into(),
            "SecretDisabled",
            Facts { vault: some("shop"), secret: some("db").zip(some("")), ..Facts::default() },
        ),
        (
            "PUT https://layers.blob.core.windows.net/a\nRESPONSE 403: This request is not authorized to perform this \
             operation using this permission.\nERROR CODE: AuthorizationPermissionMismatch"
                .into(),
            "AuthorizationPermissionMismatch",
            Facts { storage: some("layers").zip(some("blob")), ..Facts::default() },
        ),
        (
            format!("Code=\"PrincipalNotFound\" Message=\"Principal\n\u{2502} {} does not exist\"", CLIENT.replace('-', "")),
            "PrincipalNotFound",
            Facts { object_id: some(CLIENT), ..Facts::default() },
        ),
        (
            format!("Resource 'vm' was disallowed by policy. Policy identifiers: '[{{\"policyAssignment\":{{\"id\":\"{policy}\"}}}}]'"),
            "RequestDisallowedByPolicy",
            Facts { policy: some(policy), ..Facts::default() },
        ),
        (
            format!(
                "Control plane operators missing required permissions: [{{\"resource\":\"{GROUP}\",\"identity\":\"{identity}\",\
                 \"decisions\":[{{\"actionId\":\"A/read\",\"isDataAction\":false,\"accessDecision\":\"Denied\"}}]}}]"
            ),
            "MissingRequiredPermissions",
            Facts {
                identity: ArmId::parse(&identity),
                scopes: vec![GROUP.into()],
                missing_actions: vec!["A/read".into()],
                is_denied: true,
                ..Facts::default()
            },
        ),
    ]
}

#[test]
fn each_sdk_is_understood_in_its_own_words() {
    const TOKEN: &str = "/var/run/secrets/azure/tokens/azure-identity-token";
    const ENTRA: &str = "login.microsoftonline.com";
    let by_code = [
        ("No client ID", "no client ID specified. Check pod configuration".into()),
        ("No client ID", "ValueError: 'client_id' is required.".into()),
        ("No client ID", "WorkloadIdentityCredential: is unavailable. clientId is a required parameter.".into()),
        ("No token file", "no token file specified. Check pod configuration".into()),
        ("Workload identity not configured", "unavailable. The workload options are not fully configured.".into()),
        (
            "Workload identity not configured",
            "tenantId, clientId, and federatedTokenFilePath are required parameters.".into(),
        ),
        ("Token file unreadable", format!("open {TOKEN}: no such file or directory")),
        ("Token file unreadable", format!("Could not find a part of the path '{TOKEN}'.")),
        ("Token file unreadable", format!("java.nio.file.NoSuchFileException: {TOKEN}")),
        ("Token file unreadable", format!("PermissionError: [Errno 13] Permission denied: '{TOKEN}'")),
        ("Token file unreadable", format!("ENOENT: no such file or directory, open '{TOKEN}'")),
        ("Entra ID unreachable", format!("Get \"https://{ENTRA}/t/v2.0\": dial tcp 10.0.0.1:443: i/o timeout")),
        ("Entra ID unreachable", format!("Name or service not known ({ENTRA}:443)")),
        ("Entra ID unreachable", format!("java.net.UnknownHostException: {ENTRA}")),
        ("Entra ID unreachable", format!("HTTPSConnectionPool(host='{ENTRA}', port=443): Max retries exceeded")),
        ("Entra ID unreachable", "getaddrinfo EAI_AGAIN login.microsoftonline.us".into()),
        (
            "Entra ID unreachable",
            "unable to resolve an endpoint: server response error: context deadline exceeded".into(),
        ),
        (
            "Workload identity not configured",
            "values for Client ID properties in WorkloadIdentityCredentialBuilder".into(),
        ),
        ("Token file unreadable", "open /var/run/secrets/tokens/azure-identity: no such file or directory".into()),
        ("Identity not found", "no default identity is assigned to this resource".into()),
        ("Metadata service unreachable", "Attempted to use the IMDS endpoint, but it is not available.".into()),
        ("Metadata service unreachable", "Get \"http://node/metadata/identity/oauth2/token?a=b\": dial tcp".into()),
        ("Several identities", "Multiple user assigned identities exist, please specify the clientId".into()),
        ("Identity not found", "the requested identity isn't assigned to this resource".into()),
        ("Metadata service unreachable", "authentication unavailable, no response from the IMDS endpoint.".into()),
    ];
    for (code, line) in by_code {
        let line: String = line;
        assert_eq!(errors(&line), [(code.into(), Facts::default())], "{line}");
    }
    let healthy = format!(
        "reading {TOKEN}\nPOST https://{ENTRA}/t 200\nGET /metadata/identity/oauth2/token\ndb: connection refused: no such file"
    );
    assert_eq!(errors(healthy), []);
}

#[test]
fn an_error_reads_the_same_in_every_form() {
    let as_json = |text: &str| serde_json::json!({"msg": text}).to_string();
    let coloured = |text: &str| text.replace(' ', "\x1B[m\x1B[K \x1B[01;31m");
    for (text, code, facts) in samples() {
        let forms: [(&str, Vec<u8>); 10] = [
            ("plain", text.clone().into()),
            ("JSON", as_json(&text).into()),
            ("JSON in JSON", as_json(&as_json(&text)).into()),
            ("JSON for HTML", as_json(&text).replace('\'', "\\u0027").into()),
            ("quoted YAML", text.replace('\'', "''").into()),
            ("from a chat", text.replace(' ', "\u{A0}").replace('\'', "\u{2019}").into()),
            ("coloured", coloured(&text).into()),
            ("coloured, in JSON", as_json(&coloured(&text)).into()),
            ("wrapped", text.replace(' ', "\n    ").into()),
            ("UTF-16", format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ];
        for (form, bytes) in forms {
            assert_eq!(errors(bytes), [(code.into(), facts.clone())], "{code}, {form}");
        }
    }
}

#[test]
fn errors_on_one_line_keep_their_own_facts() {
    let (line, expected): (String, Vec<_>) =
        samples().into_iter().map(|(text, code, facts)| (text.replace('\n', " ") + ", ", (code.into(), facts))).unzip();
    assert_eq!(errors(line), expected);
}

#[test]
fn only_whole_codes_count() {
    let codes = |text| errors(text).into_iter().map(|(code, _)| code).collect::<Vec<_>>();
    assert_eq!(codes("AADSTS7002138: AADSTS700219 AADSTS70021."), ["AADSTS7002138", "AADSTS700219", "AADSTS70021"]);
    assert_eq!(codes("AADSTS OnAuthorizationFailed AuthorizationFailedCount AccessDenied"), [""; 0]);
}

#[test]
fn repeats_are_counted_once_a_line_wherever_the_window_ends() {
    for line_end in ["\n", "\r\n", "\r"] {
        let line = |n| format!("clusters-demo {} Trace ID: {n}{line_end}{line_end}", subject_error(SUBJECT));
        let text = format!("start{line_end}{}", (0..5000).map(line).collect::<String>());
        let log = scan_in_chunks(text.as_bytes(), 1009);
        let [(error, lines)] = &log.errors[..] else { panic!("{:?}", log.errors) };
        assert_eq!((lines.first, lines.count, &error.cluster_word), (2, 5000, &some("clusters-demo")));
    }
}

#[test]
fn a_wrapped_message_with_two_markers_is_counted_once() {
    let message =
        format!("PrincipalNotFound: Principal {CLIENT} is gone.\nCheck that you have the correct principal ID.\n");
    assert_eq!(scan_in_chunks(message.repeat(3).as_bytes(), usize::MAX).errors[0].1.count, 3);
}

#[test]
fn the_line_is_known_after_a_very_long_one() {
    let text = format!("{}\n\n{}", "x".repeat(1_000_000), subject_error(SUBJECT));
    assert_eq!(scan_in_chunks(text.as_bytes(), usize::MAX).errors[0].1.first, 3);
}

#[test]
fn errors_past_the_limit_are_marked() {
    let text: String = (0..=MAX_DISTINCT_ERRORS).map(|n| format!("AADSTS9{n:07}\n")).collect();
    let log = scan_in_chunks(text.as_bytes(), usize::MAX);
    assert_eq!((log.errors.len(), log.overflow), (MAX_DISTINCT_ERRORS, Some(MAX_DISTINCT_ERRORS as u64 + 1)));
}
