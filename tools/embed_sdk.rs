//! Build script: lists the crates that games depend on, so that the tool carries them wherever it is installed.
//!
//! Each crate gets a folder of its own name, and a manifest that needs no workspace.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

/// The crates that games name. Those that these depend on come along.
const ROOTS: &[&str] = &["rom/megadrive", "tools/assets"];

/// What a dependency does not need of its folder.
const LEFT_OUT: [&str; 5] = ["Cargo.toml", "benches", "examples", "target", "tests"];

/// Each file's path in the SDK, and a Rust expression for its bytes.
type Files = BTreeMap<String, String>;

fn main() {
    let checkout = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo runs this")).join("..");
    let root_manifest = checkout.join("Cargo.toml");
    let inherited = &read_manifest(&root_manifest)["workspace"]["package"];
    let mut files = Files::new();
    for root in ROOTS {
        add_crate(&checkout.join(root), inherited, &mut files);
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        add_path(&checkout.join(licence), licence.to_owned(), &mut files);
    }
    let mut list = String::from("&[\n");
    for (name, bytes) in files {
        writeln!(list, "    ({name:?}, {bytes}),").expect("strings take any text");
    }
    let output = Path::new(&env::var_os("OUT_DIR").expect("cargo runs this")).join("sdk.rs");
    fs::write(output, list + "]\n").expect("the output folder is writable");
}

/// Returns the crate's name.
fn add_crate(folder: &Path, inherited: &Value, files: &mut Files) -> String {
    let mut manifest = read_manifest(&folder.join("Cargo.toml"));
    let name = manifest["package"]["name"].as_str().expect("a package has a name").to_owned();
    if files.contains_key(&format!("{name}/Cargo.toml")) {
        return name;
    }

    for (key, value) in manifest["package"].as_table_mut().expect("a package is a table") {
        if value.get("workspace").is_some() {
            *value = inherited[key].clone();
        }
    }
    manifest.retain(|key, _| !["bench", "example", "lints", "test"].contains(&key));
    let library = manifest.entry("lib").or_insert(Table::new().into()).as_table_mut().expect("lib is a table");
    library.extend(["test", "doctest"].map(|key| (key.to_owned(), false.into())));
    add_dependencies(&mut manifest, folder, inherited, files);
    for (_, platform) in manifest.get_mut("target").and_then(Value::as_table_mut).into_iter().flatten() {
        add_dependencies(platform.as_table_mut().expect("a platform is a table"), folder, inherited, files);
    }
    files.insert(format!("{name}/Cargo.toml"), format!("{:?}.as_bytes()", manifest.to_string()));

    for (entry, path) in entries(folder).filter(|(entry, _)| !LEFT_OUT.contains(&entry.as_str())) {
        add_path(&path, format!("{name}/{entry}"), files);
    }
    name
}

fn add_dependencies(tables: &mut Table, folder: &Path, inherited: &Value, files: &mut Files) {
    tables.remove("dev-dependencies");
    for kind in ["dependencies", "build-dependencies"] {
        for (name, dependency) in tables.get_mut(kind).and_then(Value::as_table_mut).into_iter().flatten() {
            assert!(dependency.get("workspace").is_none(), "{} must not inherit `{name}`", folder.display());
            if let Some(Value::String(path)) = dependency.get_mut("path") {
                *path = format!("../{}", add_crate(&folder.join(&path), inherited, files));
            }
        }
    }
}

fn add_path(path: &Path, name: String, files: &mut Files) {
    watch(path);
    if path.is_dir() {
        entries(path).for_each(|(entry, path)| add_path(&path, format!("{name}/{entry}"), files));
    } else {
        files.insert(name, format!("include_bytes!({path:?})"));
    }
}

/// The names and paths of all in a folder that is not hidden.
fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = fs::read_dir(folder).expect("the folder is readable").map(|entry| entry.expect("it stays readable"));
    let named = entries.map(|entry| (entry.file_name().display().to_string(), entry.path()));
    named.filter(|(name, _)| !name.starts_with('.'))
}

fn read_manifest(path: &Path) -> Table {
    watch(path);
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
    text.parse().expect("cargo has accepted the manifest")
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
