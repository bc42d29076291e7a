//! Cargo projects and single files, compiled to IR by the machine's real rustc.

use std::fs;
use std::path::Path;

use mega_toolchain::{Build, OptLevel, Overrides, TestCrate, Toolchain};

const MAIN: &str = r#"
#![no_std]
#![no_main]

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::black_box(info);
    }
}

#[unsafe(no_mangle)]
pub fn sum(values: &mut [u16], index: usize) -> u16 {
    values.rotate_left(index);
    values[index] + values[0]
}
"#;

fn toolchain() -> Toolchain {
    Toolchain::prepare(&[]).unwrap()
}

fn project(folder: &Path, more_manifest: &str, main: &str) -> Build {
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!("[package]\nname = 'sample'\nedition = '2024'\n[workspace]\n{more_manifest}");
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/main.rs"), main).unwrap();
    Build { manifest_path: folder.join("Cargo.toml"), target_dir: folder.join("target"), ..Build::default() }
}

#[test]
fn the_ir_is_the_whole_program_and_names_no_folder_of_this_machine() {
    let scratch = tempfile::tempdir().unwrap();
    let build = |name: &str| toolchain().ir(&project(&scratch.path().join(name), "", MAIN)).unwrap().text;
    let ir = build("a folder, with \"marks\" é");
    assert!(ir.lines().any(|line| line.starts_with("define") && line.contains("panic_bounds_check")));
    assert!(ir.contains("c\"library/core/src/slice/mod.rs"));
    let without_header = |ir: &str| ir[ir.find("target datalayout").unwrap()..].to_owned();
    assert_eq!(without_header(&ir), without_header(&build("other")));
}

#[test]
fn the_projects_opt_level_holds_unless_overridden() {
    let scratch = tempfile::tempdir().unwrap();
    let profile = "[profile.release]\nopt-level = 'z'\nlto = false\npanic = 'unwind'\ncodegen-units = 16";
    let mut build = project(scratch.path(), profile, MAIN);
    let ir = toolchain().ir(&build).unwrap();
    assert_eq!(ir.opt_level, OptLevel::Z);
    assert!(ir.text.contains("minsize") && !ir.text.contains("add_overflow"));

    build.overrides = Overrides { opt_level: Some(OptLevel::O1), overflow_checks: Some(true), ..Overrides::default() };
    let ir = toolchain().ir(&build).unwrap();
    assert_eq!(ir.opt_level, OptLevel::O1);
    assert!(ir.text.contains("attempt to add with overflow"));
}

#[test]
fn a_target_file_in_the_project_does_not_replace_ours() {
    let scratch = tempfile::tempdir().unwrap();
    let build = project(scratch.path(), "", MAIN);
    fs::write(scratch.path().join("m68k-sega.json"), "{}").unwrap();
    let toolchain = toolchain();
    assert!(toolchain.ir(&build).unwrap().text.contains("@sum("));
    let mut rustc = toolchain.rustc();
    rustc.current_dir(scratch.path()).arg("src/main.rs");
    assert!(toolchain.rustc_ir(rustc).unwrap().contains("@sum("));
}

#[test]
fn a_compile_error_carries_rustcs_message() {
    let scratch = tempfile::tempdir().unwrap();
    let build = project(scratch.path(), "", &MAIN.replace("values[index]", "valeus[index]"));
    let error = toolchain().ir(&build).unwrap_err().to_string();
    assert!(error.contains("error[E0425]") && error.contains("main.rs:15:5"), "{error}");
}

#[test]
fn a_single_file_compiles_without_cargo() {
    let scratch = tempfile::tempdir().unwrap();
    let source = scratch.path().join("sample.rs");
    fs::write(&source, MAIN).unwrap();
    let toolchain = toolchain();
    let mut rustc = toolchain.rustc();
    rustc.arg(source).arg("-Copt-level=s");
    assert!(toolchain.rustc_ir(rustc).unwrap().contains("@sum("));
    assert!(toolchain.builtins().unwrap().contains("@__mulsf3("));
}

/// Each variable has today's cargo do what a newer one does unasked, or what a user's settings make it do.
#[test]
fn libraries_are_found_however_cargo_lays_out_its_files() {
    let scratch = tempfile::tempdir().unwrap();
    let elsewhere = scratch.path().join("elsewhere");
    let no_metadata = [("CARGO_UNSTABLE_NO_EMBED_METADATA", "true"), ("CARGO_UNSTABLE_EMBED_METADATA", "false")];
    let new_layout = [("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true")];
    let build_dir = [("CARGO_BUILD_BUILD_DIR", elsewhere.to_str().unwrap())];
    for (index, settings) in
        [&no_metadata[..], &[&no_metadata[..], &new_layout].concat(), &build_dir].iter().enumerate()
    {
        let folder = scratch.path().join(index.to_string());
        let mut build = project(&folder, "[dependencies]\nother = { path = 'inner', package = 'inner' }", MAIN);
        build.cargo_args.push("--lib".into());
        build.environment = settings.iter().map(|&(name, value)| (name, value.into())).collect();
        fs::create_dir_all(folder.join("inner/src")).unwrap();
        for (file, text) in [
            ("inner/Cargo.toml", "[package]\nname = 'inner'\nedition = '2024'"),
            ("inner/src/lib.rs", "#![no_std] pub fn half() -> u16 { 6000 }"),
            ("src/lib.rs", "#![no_std] pub const REST: u16 = 345; pub fn whole() -> u16 { other::half() + REST }"),
            (
                "test.rs",
                "#[unsafe(no_mangle)] fn f() -> u16 { sample::whole() + other::half() }
                #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }",
            ),
        ] {
            fs::write(folder.join(file), text).unwrap();
        }
        let libraries = vec![("sample".into(), "sample".into()), ("other".into(), "inner".into())];
        let source = &folder.join("test.rs");
        let test = TestCrate { name: "test", source, edition: "2024", workspace_root: &folder, libraries };
        let ir = toolchain().test_crate_ir(&build, &test).unwrap();
        assert!(ir.text.contains("ret i16 12345"), "{settings:?}");
        assert!(ir.artifacts.library("inner").unwrap().starts_with(&build.target_dir), "{settings:?}");
    }
}
