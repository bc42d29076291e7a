//! `cargo mega doctor`, on this machine and on made-up ones that lack something.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use mega_toolchain::Toolchain;

use crate::support::{Outcome, assert_mentions, edit, mega};

/// Writes a program that stands in for another.
pub fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// The doctor on a machine whose only programs are those in `folder`, and whose cache is empty.
fn doctor_in(folder: &Path) -> Command {
    let mut doctor = mega(folder, &["doctor"]);
    doctor.env_clear().env("PATH", folder).env("CARGO_MEGA_CACHE", folder.join("cache"));
    doctor
}

/// A rustc with no source beside it, which fails to compile whatever it is given.
fn rustc(folder: &Path, release: &str) {
    let body =
        format!(r#"case $1 in -vV) echo "release: {release}";; --print) echo "$PWD/sysroot";; *) exit 1;; esac"#);
    script(folder, "rustc", &body);
}

#[test]
fn this_machine_is_ready() {
    let folder = tempfile::tempdir().unwrap();
    let printed = mega(folder.path(), &["doctor"]).succeeds();
    assert_mentions(&printed.out, &["ok       Rust: 1.", "ok       library", "ok       BlastEm: /"]);
    mega(folder.path(), &["doctor"])
        .env("CARGO_MEGA_BLASTEM", "/no/blastem")
        .fails_saying(&["PROBLEM  BlastEm: CARGO_MEGA_BLASTEM is /no/blastem", "can build games"]);
}

#[test]
fn a_missing_old_or_untested_rust_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    doctor_in(folder).fails_saying(&["PROBLEM  Rust", "rustup"]);
    rustc(folder, "1.80.1");
    doctor_in(folder).fails_saying(&["PROBLEM  Rust: cargo-mega needs Rust 1.95 or newer, and this is 1.80.1"]);
    rustc(folder, "1.120.0-nightly");
    doctor_in(folder).fails_saying(&["ok       Rust", "fails cargo-mega's self-test", "toolchain install 1.96"]);
}

#[test]
fn the_librarys_source_comes_from_rustup_or_else_from_conda_forge() {
    const INSTALL: &str =
        "cd $prefix && mkdir -p lib/rustlib/src/rust/library/core/src && cd lib/*/*/*/*/*/* && : >lib.rs";
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    rustc(folder, "1.95.0");
    script(folder, "rustup", "echo no network >&2; exit 1");
    doctor_in(folder).fails_saying(&["rustup component add rust-src", "no network", "cannot run `micromamba`"]);
    doctor_in(folder).env("CARGO_MEGA_RUST_SRC", folder).fails_saying(&["CARGO_MEGA_RUST_SRC", "no core/src/lib.rs"]);

    let find_prefix = "while [ $1 != --prefix ]; do shift; done; prefix=$2; [ $3 = rust-src==1.95.0 ] && mkdir $prefix";
    script(folder, "micromamba", &format!("{find_prefix} && {INSTALL}"));
    doctor_in(folder).fails_saying(&["cannot build `core` from", "cache/rust-src-1.95.0/lib"]);

    fs::remove_dir_all(folder.join("cache")).unwrap();
    script(folder, "rustup", &format!("prefix=sysroot; mkdir $prefix && {INSTALL}"));
    doctor_in(folder).fails_saying(&["cannot build `core` from", "sysroot/lib/rustlib/src"]);
}

/// A copy of the library's source in which `compiler_builtins` exports its routines only with the feature
/// `unmangled-names`, as it does from Rust 1.97.
fn newer_library(toolchain: &Toolchain, folder: &Path) -> PathBuf {
    let (source, library) = (toolchain.rust_src().unwrap(), folder.join("library"));
    fs::create_dir(&library).unwrap();
    Command::new("cp")
        .arg("-R")
        .args(["core", "alloc", "compiler-builtins"].map(|it| source.join(it)))
        .arg(&library)
        .succeeds();
    let builtins = library.join("compiler-builtins/compiler-builtins");
    if !fs::read_to_string(builtins.join("Cargo.toml")).unwrap().contains("unmangled-names") {
        edit(&builtins.join("Cargo.toml"), "\nmangled-names = ", "\nunmangled-names = ");
        edit(&builtins.join("Cargo.toml"), "\ncompiler-builtins = [", "\ncompiler-builtins = ['unmangled-names', ");
        let macros = fs::read_to_string(builtins.join("src/macros.rs")).unwrap();
        let inverted = macros.replace(r#"not(feature = "mangled-names")"#, r#"feature = "unmangled-names""#);
        assert_ne!(inverted, macros);
        fs::write(builtins.join("src/macros.rs"), inverted).unwrap();
    }
    library
}

#[test]
fn an_untested_rust_must_pass_a_self_test() {
    let (folder, toolchain) = (tempfile::tempdir().unwrap(), mega_build::toolchain().unwrap());
    let (folder, cache) = (folder.path(), folder.path().join("cache"));
    let library = newer_library(&toolchain, folder);
    // The real compiler under another version. To save time, it takes `core` ready built.
    let body = format!(
        r#"case "$*" in
        -vV) echo "release: 1.120.0";;
        *"--crate-name core "*) while [ "$1" != --out-dir ]; do shift; done; cp '{}' "$2";;
        *) exec '{}' "$@";;
        esac"#,
        toolchain.sysroot().join("lib/rustlib/m68k-sega/lib/libcore.rlib").display(),
        Path::new(toolchain.rustc().get_program()).display(),
    );
    let rustc = script(folder, "rustc", &body);
    let doctor = || {
        let mut doctor = mega(folder, &["doctor"]);
        doctor.env("RUSTC", &rustc).env("CARGO_MEGA_CACHE", &cache).env("CARGO_MEGA_RUST_SRC", &library);
        doctor
    };
    assert_mentions(&doctor().succeeds().err, &["Testing Rust 1.120.0 on the 68000"]);
    assert_eq!(doctor().succeeds().err, "");

    // Now this Rust subtracts where it should add.
    let cached =
        |pattern: &str| glob::glob(&format!("{}/{pattern}", cache.display())).unwrap().next().unwrap().unwrap();
    fs::remove_dir(cached("self-test-*[0-9a-f]")).unwrap();
    let builtins = cached("sysroot-*/lib/rustlib/m68k-sega/lib/compiler_builtins.ll");
    let text = fs::read_to_string(&builtins).unwrap();
    fs::write(
        builtins,
        text.replace("@__addsf3(", "@__unused(")
            .replace("@__subsf3(", "@__addsf3(")
            .replace("@__unused(", "@__subsf3("),
    )
    .unwrap();
    for _ in 0..2 {
        doctor().fails_saying(&["Rust 1.120.0 fails", "rustup toolchain install 1.96", "wrong results for floats"]);
    }
}
