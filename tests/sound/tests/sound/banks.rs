//! Sounds that compete for the mapper's windows.

use mega_machine::{Machine, PowerOn};

#[test]
fn the_build_names_just_the_effect_that_a_song_keeps_from_playing() {
    let built = crate::rig::build("one_window");
    let mut machine = Machine::new(&built.rom, PowerOn::default());
    machine.run(30);
    assert_eq!(machine.read(built.linked.address_of("PLAYS").unwrap(), 3).unwrap(), [1, 0, 1]);
    let [warning] = &built.warnings[..] else { panic!("{:?}", built.warnings) };
    assert!(warning.starts_with("`sounds::LONG` can never play while `music::LONG` does"), "{warning}");
}
