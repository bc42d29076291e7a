use megadrive::testing::console;
use megadrive::video::Color;

#[test]
fn a_fade_between_palettes_is_even_and_ends_on_the_target() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(8));
    for frames in [0, 1, 3, 8, 20, 100] {
        let [from, to] = [(); 2].map(|()| [(); 64].map(|()| Color::from_bits(random.u16(..))));
        video.set_colors(0, &from);
        video.commit();
        video.fade_in(frames);
        video.set_colors(0, &to);
        for done in 1..=frames.max(1) {
            assert_eq!(video.is_fading(), frames != 0);
            video.commit();
            let part = f64::from(done * 8 / frames.max(1)) / 8.0;
            for index in 0..64 {
                let [from, to] = [from, to].map(|colors| colors[usize::from(index)].levels().map(f64::from));
                let expected = [0, 1, 2].map(|c| (from[c] + (to[c] - from[c]) * part).round() as u8);
                assert_eq!(machine.color(index).levels(), expected, "{done} of {frames}");
            }
        }
        assert!(!video.is_fading());
    }
}

#[test]
fn colours_set_while_faded_out_stay_hidden() {
    let (mut console, machine) = console();
    let (video, red) = (&mut console.video, Color::new(7, 0, 0));
    video.fade_out(Color::WHITE, 0);
    video.set_color(5, red);
    assert_eq!(machine.color(5), Color::BLACK, "colours wait for the vblank");
    (0..3).for_each(|_| video.commit());
    assert_eq!((machine.color(5), video.color(5)), (Color::WHITE, red));
    video.fade_in(2);
    let shown = [(); 2].map(|()| {
        video.commit();
        machine.color(5)
    });
    assert_eq!(shown, [Color::new(7, 4, 4), red]);
}
