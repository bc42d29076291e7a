//! What a build needs to know from `cargo metadata`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Metadata, Package, TargetKind};

/// The library's crates have no assets, and asking cargo about them would slow every build.
const LIBRARY: [&str; 2] = ["megadrive", "m68k-rt"];

pub fn read_workspace(manifest_path: &Path) -> Result<Metadata> {
    mega_toolchain::workspace_metadata(manifest_path)
        .with_context(|| format!("cannot read {}", manifest_path.display()))
}

/// The names of a package's targets of one kind.
pub fn targets(package: &Package, kind: TargetKind) -> Vec<&str> {
    package.targets.iter().filter(|target| target.kind.contains(&kind)).map(|target| target.name.as_str()).collect()
}

pub fn is_game(package: &Package) -> bool {
    !targets(package, TargetKind::Bin).is_empty() && depends_on(package, "megadrive")
}

fn depends_on(package: &Package, name: &str) -> bool {
    package.dependencies.iter().any(|dependency| dependency.name == name)
}

/// The name and the `assets.toml` of each package that has assets, among `root` and its path dependencies.
pub fn asset_manifests(workspace: &Metadata, root: &Package) -> Vec<(String, PathBuf)> {
    let (mut packages, mut next) = (vec![root.clone()], 0);
    while let Some(mut dependencies) = packages.get(next).map(|package| package.dependencies.clone()) {
        next += 1;
        dependencies.retain(|it| it.kind == DependencyKind::Normal && !LIBRARY.contains(&it.name.as_str()));
        for manifest in dependencies.into_iter().filter_map(|dependency| Some(dependency.path?.join("Cargo.toml"))) {
            let among = |packages: &[Package]| packages.iter().find(|it| it.manifest_path == manifest).cloned();
            if among(&packages).is_none() {
                // A faulty manifest is left for the build to report.
                let outside = || among(&read_workspace(manifest.as_ref()).ok()?.packages);
                packages.extend(among(&workspace.packages).or_else(outside));
            }
        }
    }
    packages.retain(|package| depends_on(package, "mega-assets"));
    packages.iter().map(|it| (it.name.to_string(), it.manifest_path.with_file_name("assets.toml").into())).collect()
}
