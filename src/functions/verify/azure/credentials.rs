//! Checks that an identity trusts the tokens of its service accounts.

use super::expected::{ExpectedCredential, account_of};
use super::{Cause, Comparison, rules};
use crate::functions::verify::az::{self, IdentityRef};
use crate::inventory::compare::trust::{self, Token, Trust, loosely};
use crate::inventory::{FederatedCredential, Identity, Listed};
use crate::krm::{Rule, Severity};

const MAX_CREDENTIALS: usize = 20;

pub(super) fn check(comparison: &mut Comparison<'_, '_>, identity: &Identity) {
    let (expected, inventory) = (comparison.expected, comparison.inventory());
    let credentials = inventory.credentials_of(identity);
    let subjects: Vec<&str> = expected.credentials.iter().map(|it| it.subject.as_str()).collect();
    let verdicts: Vec<_> =
        expected.credentials.iter().map(|it| (it, trust::evaluate(it.token(), credentials, &subjects))).collect();
    let is_any_accepted = verdicts.iter().any(|(_, trust)| matches!(trust, Trust::Accepted(_)));
    let listing = inventory.coverage.of(Listed::Credentials, &identity.id);
    let is_listed = listing.is_some_and(|listing| !(listing.is_of_one_tool && expected.existing.credentials));
    let is_shared = !(expected.has_default_name && expected.is_name_of(identity));
    for (wanted, trust) in verdicts {
        let Some(mismatch) = Mismatch::of(wanted, &trust, is_shared) else {
            report_what_was_not_compared(comparison, wanted, &trust);
            continue;
        };
        if mismatch.own_credential.is_some() || is_listed && (expected.is_exact || !is_any_accepted) {
            report(comparison, identity, wanted, &mismatch);
        } else if !is_listed {
            let fix = "add `az identity federated-credential list` of each identity to the dumps";
            comparison.not_verified(
                Severity::Warning,
                "federated credentials are not in the dumps, so they are not verified",
                fix,
            );
        }
    }
}

fn report_what_was_not_compared(comparison: &mut Comparison<'_, '_>, wanted: &ExpectedCredential, trust: &Trust<'_>) {
    let Trust::Accepted(credential) = trust else { return };
    if credential.subject.is_none() || credential.issuer.is_none() {
        let problem =
            "a federated credential has an expression or a reference in place of a value, so it is not verified";
        comparison.not_verified(Severity::Warning, problem, "compare it by hand");
    } else if wanted.issuer.is_none() {
        let problem = "the manifests do not name the issuer of the tokens, so any issuer was accepted";
        comparison.not_verified(
            Severity::Info,
            problem,
            "compare it with `kubectl get --raw /.well-known/openid-configuration`",
        );
    }
}

/// One way in which a credential fails a token.
struct Fault {
    rule: &'static Rule,
    cause: Cause,
    /// What the closest credential has.
    words: &'static str,
    code: &'static str,
}

const AUDIENCE: Fault =
    Fault { rule: &rules::AUDIENCE, cause: Cause::Audience, words: "another audience", code: "AADSTS700212" };
const ISSUER: Fault =
    Fault { rule: &rules::ISSUER, cause: Cause::Issuer, words: "another issuer", code: "AADSTS700211" };
const ISSUER_SPELLING: Fault = Fault { words: "an issuer that differs by a slash or letter case", ..ISSUER };
const SUBJECT: Fault =
    Fault { rule: &rules::SUBJECT, cause: Cause::Subject, words: "another subject", code: "AADSTS700213" };
const SUBJECT_CASE: Fault =
    Fault { words: "a subject that differs in letter case", code: "AADSTS7002138 or AADSTS700213", ..SUBJECT };
const ABSENT: Fault = Fault {
    rule: &rules::MISSING_CREDENTIAL,
    cause: Cause::NoCredential,
    words: "",
    code: "AADSTS700213, AADSTS700211 or AADSTS70021",
};

struct Mismatch<'c> {
    fault: Fault,
    closest: Option<&'c FederatedCredential>,
    /// The closest credential, if it was plainly meant for this token. Any other may be in use, and is left alone.
    own_credential: Option<&'c FederatedCredential>,
}

impl<'c> Mismatch<'c> {
    /// `is_shared`: the identity may serve other clusters too, and one of those may have the same name.
    fn of(wanted: &ExpectedCredential, trust: &Trust<'c>, is_shared: bool) -> Option<Self> {
        let has_its_name = |it: &FederatedCredential| it.name.eq_ignore_ascii_case(&wanted.name);
        let nearly_has_issuer =
            |it: &FederatedCredential| it.issuer.as_deref().map(loosely) == wanted.issuer.as_deref().map(loosely);
        let nearly_has_subject =
            |it: &FederatedCredential| it.subject.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&wanted.subject));
        let (fault, closest, is_own) = match *trust {
            Trust::Accepted(_) => return None,
            Trust::NoCredential => return Some(Self { fault: ABSENT, closest: None, own_credential: None }),
            // Without an issuer to go by, it may be another cluster's.
            Trust::WrongAudience(it) => (AUDIENCE, it, wanted.issuer.is_some() || has_its_name(it)),
            Trust::WrongIssuer(it) if nearly_has_issuer(it) => (ISSUER_SPELLING, it, true),
            Trust::WrongIssuer(it) => (ISSUER, it, has_its_name(it) && !is_shared),
            Trust::WrongSubject(it) if nearly_has_subject(it) => (SUBJECT_CASE, it, true),
            Trust::WrongSubject(it) => (SUBJECT, it, has_its_name(it)),
        };
        Some(Self { fault, closest: Some(closest), own_credential: is_own.then_some(closest) })
    }
}

fn report(
    comparison: &mut Comparison<'_, '_>,
    identity: &Identity,
    wanted: &ExpectedCredential,
    mismatch: &Mismatch<'_>,
) {
    let (expected, token) = (comparison.expected, wanted.token());
    let credentials = comparison.inventory().credentials_of(identity);
    let account = account_of(&wanted.subject);
    let problem = match mismatch.closest {
        Some(closest) => {
            format!(
                "{} refuses `{account}`: its federated credential `{}` has {}",
                expected.described, closest.name, mismatch.fault.words
            )
        }
        None => format!("{} has no federated credential for `{account}`", expected.described),
    };
    let (fix, command) = match mismatch.own_credential {
        Some(own) => {
            let token = Token { issuer: token.issuer.or(own.issuer.as_deref()), ..token };
            ("correct the federated credential", az::update_credential(IdentityRef::Known(identity), &own.name, token))
        }
        None => {
            let is_full = credentials.len() >= MAX_CREDENTIALS;
            let fix = if is_full {
                "delete one of its 20 federated credentials, which is Azure's limit, and add this one"
            } else {
                "add a credential"
            };
            (fix, az::create_credential(IdentityRef::Known(identity), &free_name(&wanted.name, credentials), token))
        }
    };
    let found = match mismatch.closest {
        Some(it) => {
            claims(it.issuer.as_deref(), it.subject.as_deref(), &it.audiences.clone().unwrap_or_default().join(", "))
        }
        None => format!("none with this subject on `{}`", identity.name()),
    };
    let finding = (expected.place(mismatch.fault.rule, problem, fix))
        .with_detail("expected", claims(token.issuer, Some(token.subject), token.audience))
        .with_detail("found", found)
        .with_detail("causes", mismatch.fault.code)
        .with_detail("cure", command);
    comparison.add(mismatch.fault.cause, finding).subject = Some(wanted.subject.clone());
}

fn claims(issuer: Option<&str>, subject: Option<&str>, audience: &str) -> String {
    let issuer = issuer.map(|issuer| format!("issuer `{issuer}`, ")).unwrap_or_default();
    format!("{issuer}subject `{}`, audience `{audience}`", subject.unwrap_or_default())
}

/// Creating a credential under a name that is taken would overwrite that one.
fn free_name(name: &str, credentials: &[FederatedCredential]) -> String {
    let numbered = (2..=MAX_CREDENTIALS + 1).map(|number| format!("{name}-{number}"));
    let is_free = |name: &String| !credentials.iter().any(|credential| credential.name.eq_ignore_ascii_case(name));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_else(|| name.into())
}
