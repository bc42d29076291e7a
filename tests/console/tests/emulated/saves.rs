use console_tests::{program, repository};
use mega_build::{Options, Program, Project};

#[test]
fn changed_saves_give_the_right_values_or_an_error_and_none_is_destroyed() {
    let expected = [
        "1 reordered fields, same VERSION: Err(Unreadable { version: 1 })",
        "2 stored Key=9, variant Bow=2 added: Err(Unreadable { version: 1 })",
        "3 grown to spanning(2,2), with migrate: Ok(40)",
        "4 store 1: Err(Overlap { slot: 3 }); old save Ok(40); settings in slot 3 Ok(Settings { volume: 9 })",
        "4 store 2: Err(Overlap { slot: 3 }); old save Ok(40); settings in slot 3 Ok(Settings { volume: 9 })",
        "4b settings stored Ok(()); progress (last stored 2) is now Ok(40)",
        "5 store over a later version: Err(Unreadable { version: 2 })",
        "5 store over a later version: Err(Unreadable { version: 2 })",
        "5 the newer release then sees Ok(V2 { level: 40, score: 99999, lives: 9 })",
        "6 migrate leaves bytes unread: Err(Unreadable { version: 1 })",
        "7 moved: Ok(()); now Ok(40)",
    ];
    assert_eq!(program("save_changes").log(120), expected);
}

#[test]
fn saves_whose_slots_overlap_fail_the_build() {
    let project = Project::open(Some(&repository("tests/console/roms/Cargo.toml")), None).unwrap();
    let built = project.build(&Options { program: Program::Bin("save_overlap".into()), ..Options::default() });
    let message = format!("{:#}", built.err().expect("it builds"));
    let parts =
        [r#""progress" in slots 2 to 3 overlaps the save "settings" in slot 3"#, "spanning(4, 2)", "moved_from"];
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
