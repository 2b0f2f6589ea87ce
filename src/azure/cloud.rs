/// An Azure cloud, as HyperShift names it.
#[derive(Debug, PartialEq, Eq)]
pub struct Cloud {
    pub name: &'static str,
    /// CAPZ's `userAssignedIdentityCredentialsCloudType`. Managed identities work only where there is one.
    pub capz_type: Option<&'static str>,
    /// What follows `vault.` or `managedhsm.` in a vault's host name.
    pub vault_domain: Option<&'static str>,
    /// The Key Vault CSI provider takes `name` as its `cloudName`.
    pub known_to_csi: bool,
}

impl Cloud {
    pub const ALL: &[Self] = &[
        Self {
            name: "AzurePublicCloud",
            capz_type: Some("public"),
            vault_domain: Some("azure.net"),
            known_to_csi: true,
        },
        Self {
            name: "AzureUSGovernmentCloud",
            capz_type: Some("usgovernment"),
            vault_domain: Some("usgovcloudapi.net"),
            known_to_csi: true,
        },
        Self { name: "AzureChinaCloud", capz_type: Some("china"), vault_domain: Some("azure.cn"), known_to_csi: true },
        Self { name: "AzureGermanCloud", capz_type: None, vault_domain: Some("microsoftazure.de"), known_to_csi: true },
        Self { name: "AzureBleuCloud", capz_type: None, vault_domain: Some("sovcloud-api.fr"), known_to_csi: false },
        Self { name: "AzureStackCloud", capz_type: None, vault_domain: None, known_to_csi: true },
    ];
    pub const PUBLIC: &Self = &Self::ALL[0];
    pub const NAMES: [&str; Self::ALL.len()] = {
        let (mut names, mut index) = ([""; Self::ALL.len()], 0);
        while index < names.len() {
            names[index] = Self::ALL[index].name;
            index += 1;
        }
        names
    };

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|cloud| cloud.name.eq_ignore_ascii_case(name))
    }
}

impl Default for &'static Cloud {
    fn default() -> Self {
        Cloud::PUBLIC
    }
}
