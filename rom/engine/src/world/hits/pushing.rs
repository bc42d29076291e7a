//! Entities that give way to others.

use megadrive_math::__private::Edges;
use megadrive_math::{Collide, Contact, Fix32, Point};

use super::meeting::{Party, Strike};
use crate::Entity;
use crate::entity::duties;
use crate::world::step::Surroundings;

type FindContact = fn(&Entity, &Entity, Point, &Option<[Edges; 2]>) -> Option<Contact>;
type Part = for<'a> fn(&mut Party<'a>, &mut Party<'a>, &[Strike; 2], Point, &mut Surroundings<'_>);

/// The code for an entity that is pushed out of others, or bounces off them.
#[derive(Debug)]
pub(crate) struct PushCode {
    /// Its deepest contact with another if it were that far back. It is given both shapes if they are boxes.
    pub(super) contact: FindContact,
    /// Moves out whichever of two give way. The first has gone that much further since they touched.
    pub(super) part: Part,
}

impl PushCode {
    pub const ALL: Self = Self { contact: Entity::deepest_contact, part };
}

fn part<'a>(
    first: &mut Party<'a>,
    second: &mut Party<'a>,
    strikes: &[Strike; 2],
    overshoot: Point,
    around: &mut Surroundings<'_>,
) {
    let is_shared = matches!(strikes, [Strike::Contact(_), Strike::Contact(_)]);
    if let Strike::Contact(contact) = &strikes[0] {
        first.give_way(contact, overshoot, is_shared, around);
        if is_shared {
            // Shapes that lie exactly on each other have no side to part to, unless both use one contact.
            second.give_way(&contact.reversed(), -overshoot, true, around);
        }
    } else if let Strike::Contact(contact) = &strikes[1] {
        second.give_way(contact, -overshoot, false, around);
    }
}

impl Entity {
    fn deepest_contact(&self, other: &Self, back: Point, boxes: &Option<[Edges; 2]>) -> Option<Contact> {
        if let Some([own, others]) = boxes {
            return own.rect().contact(&others.rect());
        }
        let mut deepest = None::<Contact>;
        for piece in self.blueprint.striking_form().pieces(&self.figure) {
            let piece = piece.translated(-back.x, -back.y);
            for contact in other.blueprint.form.pieces(&other.figure).filter_map(|obstacle| piece.contact(&obstacle)) {
                deepest = deepest.filter(|deepest| deepest.depth() >= contact.depth()).or(Some(contact));
            }
        }
        deepest
    }
}

impl Party<'_> {
    /// If the way `is_shared`, it goes half of it.
    #[inline(never)]
    fn give_way(&mut self, contact: &Contact, overshoot: Point, is_shared: bool, around: &mut Surroundings<'_>) {
        let mut push = contact.push_out();
        if overshoot != Point::ZERO {
            // Of its way since they touched, it keeps only the part along the surface.
            push += contact.slide(overshoot.to_fix32()) - overshoot.to_fix32();
        }
        let pixels = |length: Fix32| (if is_shared { length >> 1 } else { length }).round() as i16;
        self.entity.shove(around.walls, Point::new(pixels(push.x), pixels(push.y)));
        let velocity = self.entity.velocity;
        self.entity.velocity = if self.bounces() { contact.bounce(velocity) } else { contact.slide(velocity) };
        self.entity.duties |= duties::STEERED;
        around.has_pushed = true;
    }
}
