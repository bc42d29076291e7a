use megadrive::engine::{Blueprint, Kind, Kinds, Projectiles, Step};
use megadrive::math::{Point, Rect};

use crate::assets::sprites::{coin, knight};
use crate::{OTHER, Play, THING, World, block, leak, speed};

#[test]
fn a_pool_hits_only_what_is_of_its_kinds_on_screen_and_has_a_box() {
    let mut world = Box::<World>::default();
    let (foe, friend) = (leak(block(OTHER, 8, 8)), leak(block(Kind::new(3), 8, 8)));
    // Its collider changes from frame to frame.
    let knight = leak(Blueprint::new(THING, &knight::SWING).collider(knight::colliders::BODY));
    let sorts = [(foe, 280), (friend, 280), (foe, 280), (foe, 280), (foe, 335), (knight, 280), (foe, 322)];
    let all = Vec::from_iter((0..).zip(sorts).map(|(row, (sort, x))| world.put(sort, x, 25 + 30 * row, 0)));
    world.at(all[2]).set_collides(false);
    let mut shots = Projectiles::<8>::new(&coin::SPIN, Rect::new(0, 0, 1, 1));
    let middle = |handle| world.get(handle).unwrap().hit_box().map_or(85, |area| area.center().y);
    all.iter().for_each(|&handle| shots.fire(Point::new(250, middle(handle)), speed(5.0, 0.0)).unwrap());
    world.despawn(all[3]);

    let mut struck = Vec::new();
    for _ in 0..30 {
        shots.step_in(Step::ONE, &world, Kinds::of(&[THING, OTHER]), |handle, at| struck.push((handle, at)));
    }
    struck.sort_by_key(|(_, at)| at.y);
    assert!(shots.is_empty() && struck.iter().map(|it| it.0).eq([all[0], all[5], all[6]]), "{struck:?}");
    assert_eq!(struck[0].1, Point::new(275, 25));
}
