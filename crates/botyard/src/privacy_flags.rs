//! The flags that say whether a page has the bots' private parts.

use botyard_web::Disclosure;

#[derive(clap::Args)]
pub struct PrivacyFlags {
    /// Include what is private: logs, drawings, reply times, errors, private messages, commands
    /// and paths
    #[arg(long)]
    include_private: bool,
    /// Leave out all that is private. It is the default for an export, and for a viewer that other
    /// machines can open
    #[arg(long, visible_alias = "no-logs", conflicts_with = "include_private")]
    public: bool,
}

impl PrivacyFlags {
    /// What the flags ask for, or else `default`. It tells a user who may be missing the logs.
    pub fn disclosure(&self, default: Disclosure) -> Disclosure {
        if self.include_private {
            return Disclosure::Everything;
        }
        if self.public {
            return Disclosure::Public;
        }
        if default == Disclosure::Public {
            tracing::info!(
                "logs and other private parts are left out; --include-private adds them"
            );
        }
        default
    }
}
