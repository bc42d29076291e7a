//! Whether a new game lands among the members of a workspace.

use std::fs;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};
use toml::{Table, Value};

/// The root of the enclosing workspace, if its `members` take in this folder already, by name or by pattern.
pub fn that_includes(folder: &Path) -> Option<&Path> {
    let (root, workspace) = folder.ancestors().skip(1).find_map(|root| {
        let mut manifest: Table = fs::read_to_string(root.join("Cargo.toml")).ok()?.parse().ok()?;
        Some((root, manifest.remove("workspace")?))
    })?;
    includes(&workspace, folder.strip_prefix(root).ok()?).then_some(root)
}

fn includes(workspace: &Value, relative: &Path) -> bool {
    let paths = |key: &str| {
        let texts = workspace.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        texts.map(|text| Path::new(text).components().filter(|&part| part != Component::CurDir).collect::<PathBuf>())
    };
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let matches = |member: PathBuf| {
        Pattern::new(&member.to_string_lossy()).is_ok_and(|pattern| pattern.matches_path_with(relative, options))
    };
    // As in cargo, a member that is spelt out beats an exclusion.
    paths("members").any(|member| member == relative)
        || paths("members").any(matches) && !paths("exclude").any(|excluded| relative.starts_with(excluded))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_read_as_cargo_reads_them() {
        let workspace = "members = ['games/*', './named/', 'old/kept']\nexclude = ['games/draft', 'old']";
        let workspace = Value::Table(workspace.parse().unwrap());
        let included = |folder| includes(&workspace, Path::new(folder));
        assert!(["games/pong", "named", "old/kept"].into_iter().all(included));
        assert!(!["games/pong/inner", "games/draft", "other"].into_iter().any(included));
    }
}
