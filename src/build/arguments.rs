//! The form that a value of the input must have before it becomes an argument of a builder, or of helm and git through
//! kustomize. None can start with a hyphen, so none is read as a flag.

use super::tool_errors::without_credentials;
use super::tools::failure;
use crate::krm::Parsed;

#[derive(Clone, Copy)]
pub enum Form {
    /// Of a release or a namespace.
    Name,
    ChartName,
    /// A chart in a repository, which may lie in folders there.
    ChartPath,
    /// A version, or a range of them.
    Version,
    ApiVersion,
    RepositoryUrl,
    GitRevision,
}

impl Form {
    /// What it is called, and the characters beside letters and digits that it may start with, and go on with.
    fn rule(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Name => ("name of a release or namespace", "", "-."),
            Self::ChartName => ("name of a chart", "._", "-._"),
            Self::ChartPath => ("name of a chart", "", "-._/"),
            Self::Version => ("version", "<>=!~^*", "<>=!~^*-+._,| "),
            Self::ApiVersion => ("API version", "", "-./"),
            Self::RepositoryUrl => ("http, https or oci URL", "", "-._~:/?#[]@!$&'()*+,;=%"),
            Self::GitRevision => ("Git revision", "", "-._/+@"),
        }
    }

    pub fn check(self, value: &str) -> Parsed<&str> {
        let (name, first, others) = self.rule();
        let is_among = |signs: &str, character: char| character.is_ascii_alphanumeric() || signs.contains(character);
        let has_scheme = || ["http://", "https://", "oci://"].iter().any(|scheme| value.starts_with(scheme));
        let has_form = value.starts_with(|character| is_among(first, character))
            && value.chars().all(|character| is_among(others, character))
            && !value.split('/').any(|segment| segment == "..")
            && (!matches!(self, Self::RepositoryUrl) || has_scheme());
        if !has_form {
            return Err(failure(format!("`{:.100}` is not a valid {name}", without_credentials(value)), "correct it"));
        }
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::Form::*;

    #[test]
    fn a_value_has_the_form_of_what_it_is() {
        for (form, valid, invalid) in [
            (Name, "prod-1.eu", "{{ now }}"),
            (ChartName, "my_chart", ".."),
            (ChartPath, "team/chart", "team/../../chart"),
            (Version, ">=1.2.0-0 <2 || 3.x", "1/2"),
            (ApiVersion, "route.openshift.io/v1/Route", "a b"),
            (RepositoryUrl, "oci://example.com:5000/charts", "file:///charts"),
            (GitRevision, "release/v1.2", "a\nb"),
        ] {
            assert!(form.check(valid).is_ok(), "{valid}");
            assert!([invalid, "--debug", "-f", ""].iter().all(|value| form.check(value).is_err()), "{invalid}");
        }
    }
}
