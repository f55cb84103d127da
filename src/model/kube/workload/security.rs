//! The security context of a pod or a container.

use crate::model::view::{Any, Flag, Int, List, Text, views};

views! {
    Security in "core.SecurityContext" {
        privileged: Flag = "privileged";
        user: Int = "runAsUser";
        non_root: Flag = "runAsNonRoot";
        may_escalate: Flag = "allowPrivilegeEscalation";
        added_capabilities: List<Text> = "capabilities"."add";
        se_linux: Any = "seLinuxOptions";
        host_process: Flag = "windowsOptions"."hostProcess";
        seccomp: Profile = "seccompProfile";
        app_armor: Profile = "appArmorProfile";
    }

    /// A seccomp or AppArmor profile.
    Profile in "core.SeccompProfile" {
        type_name: Text = "type";
        file: Text = "localhostProfile";
    }
}

impl Profile<'_> {
    /// Whether this profile matches the value of the legacy seccomp or AppArmor annotation.
    pub fn agrees_with(self, annotation: &str) -> bool {
        match self.type_name().or_empty() {
            "Unconfined" => annotation == "unconfined",
            "RuntimeDefault" => matches!(annotation, "runtime/default" | "docker/default"),
            "Localhost" => annotation.strip_prefix("localhost/") == self.file().get(),
            _ => true,
        }
    }
}
