//! Build script: lists the crates that games depend on, so that the tool carries them wherever it is installed.
//!
//! Each crate gets a folder of its own name, and a manifest that needs no workspace. The result is the same whether
//! the tool is built in a checkout or from the crates that `cargo package` makes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

/// The crates that games name, and their paths in a checkout. Those that these depend on come along.
const ROOTS: [(&str, &str); 2] = [("megadrive", "../rom/megadrive"), ("mega-assets", "build-script")];

/// A packaged crate keeps its manifest, as it was written, under this name.
const ORIGINAL: &str = "Cargo.toml.orig";

/// What a dependency does not need of its folder.
const LEFT_OUT: [&str; 8] =
    ["Cargo.lock", "Cargo.toml", ORIGINAL, "benches", "checkout", "examples", "target", "tests"];

/// Each file's path in the SDK, and a Rust expression for its bytes.
type Files = BTreeMap<String, String>;

fn main() {
    let own = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo runs this"));
    let root = if is_packaged(&own) { own.clone() } else { own.join("..") };
    let manifest = read_manifest(&root.join("Cargo.toml"));
    let inherited = if is_packaged(&own) { &manifest["package"] } else { &manifest["workspace"]["package"] };
    let mut files = Files::new();
    for (name, path) in ROOTS {
        add_crate(&locate(&own, name, path), inherited, &mut files);
    }
    println!("cargo::rustc-env=MEGA_LOCK_FILE={}", root.join("Cargo.lock").display());
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        add_path(&root.join(licence), licence.to_owned(), &mut files);
    }
    let mut list = String::from("&[\n");
    for (name, bytes) in files {
        writeln!(list, "    ({name:?}, {bytes}),").expect("strings take any text");
    }
    let output = Path::new(&env::var_os("OUT_DIR").expect("cargo runs this")).join("sdk.rs");
    fs::write(output, list + "]\n").expect("the output folder is writable");
}

fn is_packaged(folder: &Path) -> bool {
    folder.join(ORIGINAL).is_file()
}

/// The folder of a path dependency of the crate in `user`. Cargo unpacks crates side by side, from a registry and for
/// `cargo vendor` alike.
fn locate(user: &Path, name: &str, path: &str) -> PathBuf {
    if !is_packaged(user) {
        return user.join(path);
    }
    let known = Path::new(megadrive::__private::FOLDER);
    let names = [format!("{name}-{}", env!("CARGO_PKG_VERSION")), name.to_owned()];
    let mut folders = [known, user].into_iter().flat_map(|near| names.iter().map(|name| near.with_file_name(name)));
    folders.find(|folder| is_packaged(folder)).unwrap_or_else(|| panic!("{name} is not beside {}", known.display()))
}

/// Returns the crate's name.
fn add_crate(folder: &Path, inherited: &Value, files: &mut Files) -> String {
    let mut manifest = read_manifest(&folder.join(if is_packaged(folder) { ORIGINAL } else { "Cargo.toml" }));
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
    // Optional dependencies serve only the packer. Their features stay, so that the compiler knows the names.
    if let Some(Value::Table(dependencies)) = manifest.get_mut("dependencies") {
        dependencies.retain(|_, dependency| dependency.get("optional").is_none());
    }
    for (_, feature) in manifest.get_mut("features").and_then(Value::as_table_mut).into_iter().flatten() {
        let enables = feature.as_array_mut().expect("a feature is a list");
        enables.retain(|name| !name.as_str().is_some_and(|name| name.starts_with("dep:")));
    }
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
            let package = dependency.get("package").and_then(Value::as_str).unwrap_or(name).to_owned();
            if let Some(Value::String(path)) = dependency.get_mut("path") {
                *path = format!("../{}", add_crate(&locate(folder, &package, path), inherited, files));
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
