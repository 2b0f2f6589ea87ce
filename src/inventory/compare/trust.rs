//! Would Entra ID accept this token? It compares issuer, subject and audience exactly.

use crate::intent::azure_side::IntendedCredential;
use crate::inventory::FederatedCredential;

/// The claims of a service account's token.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// `None` if the cluster's issuer is not known. Any issuer is then taken to be right.
    pub issuer: Option<&'a str>,
    pub subject: &'a str,
    pub audience: &'a str,
}

/// Each mismatch carries the credential that comes closest.
#[derive(Debug, PartialEq, Eq)]
pub enum Trust<'c> {
    Accepted(&'c FederatedCredential),
    WrongAudience(&'c FederatedCredential),
    /// The subject is right. The credential may be another cluster's, unless its issuer is a near miss.
    WrongIssuer(&'c FederatedCredential),
    /// The issuer is right, and the subject is one that none of the identity's tokens has.
    WrongSubject(&'c FederatedCredential),
    NoCredential,
}

/// An issuer without what people get wrong and Azure does not forgive: letter case and a last slash.
pub fn loosely(issuer: &str) -> String {
    issuer.trim().trim_end_matches('/').to_lowercase()
}

impl FederatedCredential {
    pub fn trusts_issuer(&self, issuer: &str) -> bool {
        self.issuer.as_deref().is_none_or(|own| own == issuer)
    }

    /// Whether it has the issuer and the subject of `wanted`, a pair that Azure allows once for an identity.
    pub fn is_for(&self, wanted: &IntendedCredential) -> bool {
        self.subject.as_ref() == Some(&wanted.subject) && wanted.issuer.known().is_none_or(|it| self.trusts_issuer(it))
    }

    fn has_subject(&self, subject: &str) -> bool {
        self.subject.as_deref().is_none_or(|own| own == subject)
    }

    fn has_audience(&self, audience: &str) -> bool {
        self.audiences.as_ref().is_none_or(|own| own.iter().any(|own| own == audience))
    }
}

/// Checks `token` by one identity's credentials. `other_subjects` are those that the identity serves besides.
pub fn evaluate<'c>(token: Token<'_>, credentials: &'c [FederatedCredential], other_subjects: &[&str]) -> Trust<'c> {
    let has_issuer =
        |credential: &&FederatedCredential| token.issuer.is_none_or(|issuer| credential.trusts_issuer(issuer));
    let of_subject = || credentials.iter().filter(|credential| credential.has_subject(token.subject));
    let accepting = of_subject().filter(has_issuer).filter(|it| it.has_audience(token.audience));
    if let Some(credential) = accepting.min_by_key(|it| it.subject.is_none()) {
        return Trust::Accepted(credential);
    }
    if let Some(credential) = of_subject().find(has_issuer) {
        return Trust::WrongAudience(credential);
    }
    let issuer = loosely(token.issuer.unwrap_or_default());
    if let Some(near_miss) = of_subject().find(|it| it.issuer.as_deref().is_some_and(|own| loosely(own) == issuer)) {
        return Trust::WrongIssuer(near_miss);
    }
    let is_spare =
        |credential: &&FederatedCredential| !other_subjects.iter().any(|subject| credential.has_subject(subject));
    let distance = |credential: &&FederatedCredential| {
        // Azure takes no more, and the distance costs the product of the lengths.
        const MAX_SUBJECT: usize = 600;
        let own: String = credential.subject.iter().flat_map(|own| own.chars()).take(MAX_SUBJECT).collect();
        strsim::levenshtein(&own.to_lowercase(), token.subject)
    };
    if let Some(closest) = credentials.iter().filter(has_issuer).filter(is_spare).min_by_key(distance) {
        return Trust::WrongSubject(closest);
    }
    of_subject().next().map_or(Trust::NoCredential, Trust::WrongIssuer)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOKEN: Token<'_> = Token { issuer: Some("https://a"), subject: "sa:one", audience: "openshift" };

    fn credential(issuer: &str, subject: &str, audience: &str) -> FederatedCredential {
        FederatedCredential {
            name: "name".into(),
            issuer: Some(issuer.into()),
            subject: Some(subject.into()),
            audiences: Some(vec![audience.into()]),
        }
    }

    #[test]
    fn each_claim_is_compared_exactly() {
        let own = [credential("https://a", "sa:one", "openshift")];
        assert_eq!(evaluate(TOKEN, &own, &[]), Trust::Accepted(&own[0]));
        assert_eq!(evaluate(Token { audience: "OpenShift", ..TOKEN }, &own, &[]), Trust::WrongAudience(&own[0]));
        assert_eq!(evaluate(Token { issuer: Some("https://a/"), ..TOKEN }, &own, &[]), Trust::WrongIssuer(&own[0]));
        assert_eq!(evaluate(Token { subject: "sa:One", ..TOKEN }, &own, &[]), Trust::WrongSubject(&own[0]));
    }

    #[test]
    fn the_credential_of_another_service_account_is_no_mistake() {
        let own = [credential("https://a", "sa:two", "openshift")];
        assert_eq!(evaluate(TOKEN, &own, &["sa:two"]), Trust::NoCredential);
    }

    #[test]
    fn a_slip_under_the_own_issuer_is_closer_than_the_credential_of_another_cluster() {
        let own = [credential("https://b", "sa:one", "openshift"), credential("https://a", "sa:onee", "openshift")];
        assert_eq!(evaluate(TOKEN, &own, &[]), Trust::WrongSubject(&own[1]));
    }

    #[test]
    fn what_is_not_known_is_not_wrong() {
        let own = [FederatedCredential::default()];
        assert_eq!(evaluate(TOKEN, &own, &[]), Trust::Accepted(&own[0]));
    }
}
