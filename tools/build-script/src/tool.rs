//! Having the packer run.

use std::path::Path;

/// The packer answers in `folder`, where any error in the assets is among its instructions.
pub struct Request<'a> {
    /// `linked`, or else the target's byte order.
    pub form: &'a str,
    pub manifest: &'a Path,
    pub folder: &'a Path,
    pub converted: Option<&'a Path>,
}

#[cfg(feature = "packer")]
impl Request<'_> {
    pub fn send(&self) -> Result<(), String> {
        let (manifest, folder, converted) = (self.manifest.into(), self.folder.into(), self.converted.map(Into::into));
        let form = self.form.parse().map_err(|error: mega_packer::Error| error.to_string())?;
        mega_packer::Request { manifest, folder, form, converted }.answer().map_err(|error| error.to_string())
    }
}

#[cfg(not(feature = "packer"))]
impl Request<'_> {
    pub fn send(&self) -> Result<(), String> {
        use std::env;
        use std::process::Command;

        const VERSION: &str = env!("CARGO_PKG_VERSION");
        const USAGE_ERROR: i32 = 2;
        let help = format!(
            "  help: install it with `cargo install --locked cargo-mega@{VERSION}`, or with \
             `cargo install --locked --path tools` in its checkout; or set {} to its path",
            crate::protocol::TOOL
        );
        // An editor may start cargo without cargo's own folder on the path.
        let installed = env::var_os("CARGO_HOME").map(|home| Path::new(&home).join("bin/cargo-mega").into());
        let tools = match env::var_os(crate::protocol::TOOL) {
            Some(tool) => vec![tool],
            None => Vec::from_iter(["cargo-mega".into()].into_iter().chain(installed)),
        };
        let run = |tool| {
            let mut command = Command::new(tool);
            command.args(["assets", "pack", VERSION, env!("CARGO_MANIFEST_DIR"), self.form]);
            command.args([self.manifest, self.folder]).args(self.converted).env("NO_COLOR", "1").output().ok()
        };
        let output = tools.iter().find_map(run).ok_or_else(|| {
            format!("the game's assets are packed by cargo-mega, and `{}` cannot be run\n{help}", tools[0].display())
        })?;
        print!("{}", String::from_utf8_lossy(&output.stdout));
        match output.status.code() {
            Some(0) => Ok(()),
            Some(USAGE_ERROR) => {
                Err(format!("the installed cargo-mega does not match this game, which needs {VERSION}\n{help}"))
            }
            _ => Err(format!("cargo-mega failed: {}", String::from_utf8_lossy(&output.stderr).trim())),
        }
    }
}
