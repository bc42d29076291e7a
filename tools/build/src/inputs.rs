//! The files that a program was last built from.

use std::fs;
use std::path::PathBuf;

use crate::{Compiled, Program, Project};

impl Project {
    /// The files that a program is built from: its assets, object files and profile, and what cargo found it to depend on when it last built it.
    /// Generated files and published crates are left out.
    pub fn inputs(&self, program: &Program) -> Vec<PathBuf> {
        let others = self.asset_inputs().into_iter().chain(self.object_inputs()).chain(self.profile_path(program));
        self.code_inputs(program).into_iter().chain(others).collect()
    }

    fn object_inputs(&self) -> impl Iterator<Item = PathBuf> {
        self.settings.link.iter().map(|(_, path)| path.clone())
    }

    /// The manifests of the assets, and the files that they lead to.
    pub fn asset_inputs(&self) -> Vec<PathBuf> {
        self.asset_manifests().flat_map(mega_packer::inputs).collect()
    }

    fn code_inputs(&self, program: &Program) -> Vec<PathBuf> {
        let Ok((flag, name)) = self.select(program) else { return Vec::new() };
        let folder = self.cargo_dir().join(mega_toolchain::TARGET).join("release");
        let list = folder.join(if flag == "--example" { "examples" } else { "" }).join(format!("{name}.d"));
        let listed = prerequisites(&fs::read_to_string(list).unwrap_or_default());
        let paths = listed.into_iter().map(|path| self.workspace_root().join(path));
        paths.filter(|path| !path.starts_with(self.output_dir())).collect()
    }
}

impl Compiled<'_> {
    /// Keeps this process from replacing any file that the program was built from.
    pub(crate) fn protect_inputs(&self, program: &Program) {
        let project = self.project;
        mega_files::protect(project.code_inputs(program));
        mega_files::protect(project.object_inputs());
        mega_files::protect(self.assets.iter().flat_map(|assets| assets.packed.inputs()));
        mega_files::protect(["Cargo.toml", "Cargo.lock"].map(|name| project.workspace_root().join(name)));
        mega_files::protect([project.manifest_path()].into_iter().chain(project.linker_script()));
    }
}

/// Reads a rule for `make`, in which cargo escapes only spaces.
fn prerequisites(rule: &str) -> Vec<String> {
    let line = rule.lines().next().unwrap_or_default().replace("\\ ", "\0");
    line.split(' ').skip(1).map(|path| path.replace('\0', " ")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_may_have_spaces_and_drives() {
        let rule = "C:\\mes\\ jeux\\game: C:\\mes\\ jeux\\main.rs /art/été.png\r\n";
        assert_eq!(super::prerequisites(rule), ["C:\\mes jeux\\main.rs", "/art/été.png"]);
    }
}
