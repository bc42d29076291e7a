#[path = "../../roms/src/bin/melee/game.rs"]
mod game;

use console_tests::program;

#[test]
fn a_busy_world_goes_as_on_the_host_bit_for_bit() {
    let (mut expected, mut all_hits) = (Vec::new(), 0);
    game::run(&mut Box::default(), &mut |checksum, hits| {
        expected.push(format!("{checksum} {hits}"));
        all_hits = hits;
    });
    expected.push("done".into());
    assert!(all_hits > 5, "{all_hits}");
    assert_eq!(program("melee").log(600), expected);
}
