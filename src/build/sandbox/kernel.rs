//! Has Linux enforce an `Access`, with Landlock. An older kernel enforces the part that it knows.

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;

    use landlock::{
        ABI, Access as _, AccessFs, AccessNet, LandlockStatus, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
        Scope, path_beneath_rules,
    };

    use super::super::access::Access;

    const NEWEST: ABI = ABI::V10;

    /// Confines this thread, and all that it starts.
    pub fn confine(access: &Access) -> io::Result<()> {
        restrict(access).map(drop).map_err(io::Error::other)
    }

    /// What this kernel enforces, for `--verbose`.
    pub fn status() -> &'static str {
        let nothing = Access { readable: Vec::new(), scratch: Default::default(), has_network: false };
        let probe = std::thread::Builder::new().spawn(move || restrict(&nothing).ok());
        match probe.ok().and_then(|probe| probe.join().ok()).flatten() {
            Some(LandlockStatus::Available { effective_abi, .. }) if effective_abi >= ABI::V4 => {
                "in force: Landlock confines each builder's files and connections"
            }
            Some(LandlockStatus::Available { .. }) => {
                "in force in part: Landlock confines each builder's files, and its connections only from Linux 6.7"
            }
            _ => "not in force: this kernel or container has no Landlock",
        }
    }

    fn restrict(access: &Access) -> Result<LandlockStatus, RulesetError> {
        let all = AccessFs::from_all(NEWEST);
        let ruleset = if access.has_network {
            // ssh's agent and the name service listen on sockets.
            Ruleset::default().handle_access(all & !AccessFs::ResolveUnix)?.scope(Scope::Signal)?
        } else {
            let ruleset = Ruleset::default().handle_access(all)?.handle_access(AccessNet::from_all(NEWEST))?;
            ruleset.scope(Scope::from_all(NEWEST))?
        };
        let ruleset = ruleset
            .create()?
            .add_rules(path_beneath_rules(&access.readable, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile))?
            .add_rules(path_beneath_rules([&access.scratch], all & !(AccessFs::Execute | AccessFs::ResolveUnix)))?;
        Ok(ruleset.restrict_self()?.landlock)
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use super::super::access::Access;

    pub fn confine(_: &Access) -> std::io::Result<()> {
        Ok(())
    }

    pub fn status() -> &'static str {
        "not in force: only Linux has Landlock"
    }
}
