//! Timing a game on the engine, frame by frame.

use megadrive::engine::{Clock, Stage, Step, World};
use megadrive::{Console, log};

use crate::timer::timed_commit;

/// The first frames draw the planes, load the sheets and put far entities to sleep, so they are not counted.
const WARM_UP: u16 = 16;

/// Plays a world for some frames, and times each whole: the pads, `play`, the drawing and the upload.
pub fn time_frames<D, const ENTITIES: usize>(
    id: core::fmt::Arguments<'_>,
    frames: u16,
    console: &mut Console,
    world: &mut World<D, ENTITIES>,
    mut play: impl FnMut(&mut World<D, ENTITIES>, Step),
) {
    let Console { video, input, .. } = console;
    let (mut stage, mut clock) = (Stage::new(video, world).unwrap(), Clock::fixed());
    let (mut awake, mut most_awake) = (0, 0);
    log!("{id} 2");
    for number in 0..WARM_UP + frames {
        // Each frame takes one step, even after a late one.
        clock.reset();
        timed_commit(number >= WARM_UP, video, |video| {
            input.poll();
            for step in video.steps(&mut clock) {
                play(world, step);
            }
            let mut frame = video.frame();
            stage.draw(&mut frame, world, &clock).unwrap();
            frame.finish()
        });
        let count = if number >= WARM_UP { world.awake().count() } else { 0 };
        (awake, most_awake) = (awake + count, most_awake.max(count));
    }
    log!("{id}.awake = {}", awake / usize::from(frames));
    log!("{id}.most = {most_awake}");
    drop(stage);
    video.commit();
}
