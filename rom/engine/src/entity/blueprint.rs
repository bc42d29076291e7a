use mega_formats::{Animation, Collider, Shape};
use megadrive_math::__private::Edges;
use megadrive_math::{Fix16, Rect, Vec2};

use super::collider::{Form, Hitboxes, is_simple};
use super::{Kind, Kinds, duties};
use crate::figure::Opening;
use crate::linking::Needs;
use crate::terrain::Stance;
use crate::world::{PieceTest, PushCode, TriggerCode, WallCode};

/// What an entity does about the map's walls and edges. With all but `Pass`, its body never gets into a wall, at any
/// speed.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// static WALKER: Blueprint = Blueprint::invisible(Kind::new(0))
///     .body(Rect::new(-4, -16, 8, 16))
///     .on_map(OnMap::Walk)
///     .acceleration(Vec2::new(Fix16::ZERO, Fix16::lit("0.25")));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnMap {
    /// It goes through them.
    Pass,
    /// It loses the part of its velocity that a wall stops, and glides along slanting ones. For games seen from above.
    Slide,
    /// As `Slide`, but it walks up and down slopes and steps of up to 4 pixels. For platform games, with an
    /// [acceleration](Blueprint::acceleration) downwards.
    Walk,
    /// Its velocity is reflected.
    Bounce,
    /// It is despawned where it meets one.
    Despawn,
}

/// What an entity does when it touches another on its storey.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # const HERO: Kind = Kind::new(0); const ENEMY: Kind = Kind::new(1);
/// // A shot that takes one enemy with it.
/// static SHOT: Blueprint = Blueprint::invisible(Kind::new(2))
///     .shape(mega_formats::Shape::Box(Rect::new(-2, -2, 4, 4)))
///     .on_hit(Kinds::of(&[ENEMY]), OnHit::Despawn)
///     .on_hit(Kinds::of(&[ENEMY]), OnHit::DespawnOther);
/// ```
#[doc(alias("collision"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnHit {
    /// It sends [`Event::Hit`](crate::Event::Hit).
    Report,
    /// It is despawned.
    Despawn,
    /// The other is despawned.
    DespawnOther,
    /// It is moved out of the other, though never into a wall, and loses its speed toward it.
    PushOut,
    /// As `PushOut`, but its velocity is reflected.
    Bounce,
}

/// A set of [`OnHit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Actions(u8);

impl Actions {
    pub const NONE: Self = Self(0);

    const fn of(action: OnHit) -> Self {
        Self(1 << action as u8)
    }

    #[inline(always)]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub const fn has(self, action: OnHit) -> bool {
        self.0 & Self::of(action).0 != 0
    }

    #[inline(always)]
    pub const fn gives_way(self) -> bool {
        self.has(OnHit::PushOut) || self.has(OnHit::Bounce)
    }
}

/// What all entities of one sort have in common. Keep it in a `static`, where it is worked out while compiling and
/// takes no RAM.
///
/// ```
/// use mega_formats::{Point, Shape};
/// use megadrive_engine::{Blueprint, Kind, Kinds, OnHit, OnMap};
///
/// const ENEMY: Kind = Kind::new(1);
/// static BLAST: Blueprint = Blueprint::invisible(Kind::new(2))
///     .shape(Shape::Circle { center: Point { x: 0, y: 0 }, radius: 24 })
///     .on_map(OnMap::Despawn)
///     .on_hit(Kinds::of(&[ENEMY]), OnHit::DespawnOther)
///     .lifetime(10);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
#[repr(C)]
pub struct Blueprint {
    /// What it does on touching each kind. The 68000 indexes only what starts within 128 bytes, as these two do.
    actions: [Actions; 32],
    pub(crate) hitboxes: Hitboxes,
    /// The pixels that meet the map, from the position: the right and the bottom edge are the last of them.
    pub(crate) body: Edges,
    has_own_body: bool,
    pub(crate) stance: Stance,
    pub(crate) on_map: OnMap,
    pub(crate) kind: Kind,
    /// The set of just that kind.
    pub(crate) kinds: Kinds,
    /// The kinds on which it does anything.
    pub(crate) aims: Kinds,
    pub(crate) opening: Opening,
    pub(crate) form: Form,
    pub(crate) weapon: Form,
    /// Whether its entities can ever hit or be hit.
    pub(crate) has_collider: bool,
    /// Whether it hits and is hit with one shape, and never gives way.
    pub(crate) is_plain: bool,
    pub(crate) velocity: Vec2<Fix16>,
    pub(crate) acceleration: Vec2<Fix16>,
    /// In ticks, or 0 for ever.
    pub(crate) life: u16,
    pub(crate) duties: u8,
    // The step reaches these parts of the engine only through a blueprint, so a ROM holds only those that it uses.
    pub(crate) wall_code: Option<WallCode>,
    pub(crate) piece_test: Option<PieceTest>,
    pub(crate) push_code: Option<&'static PushCode>,
    pub(crate) trigger_code: Option<&'static TriggerCode>,
    pub(crate) needs: Needs,
    pub(crate) is_always_awake: bool,
    pub(crate) despawns_when_finished: bool,
    pub(crate) reports_triggers: bool,
}

impl Blueprint {
    /// An entity that starts with an animation, and touches nothing.
    pub const fn new(kind: Kind, animation: &'static Animation) -> Self {
        Self { opening: Opening::of(animation), needs: Needs::of(animation), ..Self::invisible(kind) }
    }

    /// An entity that is not drawn until it is given an animation, and touches nothing.
    pub const fn invisible(kind: Kind) -> Self {
        Self {
            body: Edges::ZERO,
            has_own_body: false,
            stance: Stance::of(Edges::ZERO),
            on_map: OnMap::Pass,
            kind,
            kinds: Kinds::of(&[kind]),
            actions: [Actions::NONE; 32],
            aims: Kinds::NONE,
            opening: Opening::NONE,
            form: Form::None,
            weapon: Form::None,
            hitboxes: Hitboxes::NONE,
            has_collider: false,
            is_plain: false,
            velocity: Vec2::new(Fix16::ZERO, Fix16::ZERO),
            acceleration: Vec2::new(Fix16::ZERO, Fix16::ZERO),
            life: 0,
            duties: duties::STEERED | duties::MAY_COAST,
            wall_code: None,
            piece_test: None,
            push_code: None,
            trigger_code: None,
            needs: Needs::NONE,
            is_always_awake: false,
            despawns_when_finished: false,
            reports_triggers: false,
        }
    }

    /// It touches other entities with one of its sheet's colliders, which follows the frame and its flips. In a frame
    /// that lacks it, it touches none.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(swing: &'static Animation, body: Collider, sword: Collider) -> Result<(), Error> {
    /// # const HERO: Kind = Kind::new(0); const ENEMY: Kind = Kind::new(1);
    /// let hero = Blueprint::new(HERO, swing).collider(body).weapon(sword).on_hit(Kinds::of(&[ENEMY]), OnHit::Report);
    /// # Ok(()) }
    /// ```
    #[doc(alias("hitbox"))]
    pub const fn collider(self, collider: Collider) -> Self {
        self.with_form(Form::OfFrame(collider))
    }

    /// It touches other entities with a shape that counts from its position, and follows its flips.
    pub const fn shape(self, shape: Shape) -> Self {
        let piece_test = if is_simple(&shape) { None } else { Some(PieceTest::CODE) };
        Self { piece_test, ..self.with_form(Form::Fixed(shape)) }
    }

    const fn with_form(mut self, form: Form) -> Self {
        self.form = form;
        let first = match self.opening.animation {
            Some(animation) => Some((animation, &animation.sheet.frames[animation.steps[0].frame as usize])),
            None => None,
        };
        if let (Some(hitbox), false) = (self.form.hitbox(first, 0), self.has_own_body) {
            self = self.with_body(hitbox.edges);
        }
        self.with_hitboxes()
    }

    const fn with_hitboxes(self) -> Self {
        let hitboxes = Hitboxes::of(&self.form, &self.weapon, self.opening.animation);
        let is_plain = !self.is_armed() && self.push_code.is_none();
        let needs = self.needs.with_collider(is_plain, hitboxes.are_all_boxes, hitboxes.is_steady);
        Self { hitboxes, has_collider: true, is_plain, needs, ..self }
    }

    /// Its own hit actions use this collider instead, such as a sword's, in the frames that have it. Others still hit
    /// its [`collider`](Self::collider).
    pub const fn weapon(self, collider: Collider) -> Self {
        Self { weapon: Form::OfFrame(collider), ..self }.with_hitboxes()
    }

    /// The box that meets walls and triggers, from its position. So as never to get stuck, it follows neither frames
    /// nor flips. Without this it is the box around the collider in the first frame, or else one pixel.
    pub const fn body(self, body: Rect) -> Self {
        Self { has_own_body: true, ..self.with_body(Edges::of(&body)) }
    }

    /// The body is the pixels within those edges: at least one.
    const fn with_body(self, edges: Edges) -> Self {
        let right = if edges.right > edges.left { edges.right - 1 } else { edges.left };
        let body =
            Edges { right, bottom: if edges.bottom > edges.top { edges.bottom - 1 } else { edges.top }, ..edges };
        Self { body, stance: Stance::of(body), ..self }
    }

    /// What it does about walls.
    pub const fn on_map(self, on_map: OnMap) -> Self {
        let wall_code = WallCode::of(on_map);
        let duties = match wall_code {
            Some(_) => self.duties & !duties::MAY_COAST | duties::WALLS,
            None => self.duties & !duties::WALLS,
        };
        Self { on_map, wall_code, duties, needs: self.needs.with_walls(wall_code.is_some()), ..self }
    }

    /// Adds something that it does when it touches an entity of these kinds.
    pub const fn on_hit(mut self, kinds: Kinds, action: OnHit) -> Self {
        let mut number = 0;
        while number < self.actions.len() {
            if kinds.meets(Kinds::only(number)) {
                self.actions[number] = self.actions[number].union(Actions::of(action));
            }
            number += 1;
        }
        self.aims = self.aims.union(kinds);
        if Actions::of(action).gives_way() {
            (self.push_code, self.is_plain) = (Some(&PushCode::ALL), false);
            self.needs = self.needs.with_collider(false, self.hitboxes.are_all_boxes, self.hitboxes.is_steady);
        }
        self
    }

    /// Its [`velocity`](crate::Entity::velocity) to begin with.
    pub const fn velocity(self, velocity: Vec2<Fix16>) -> Self {
        Self { velocity, ..self }
    }

    /// Its [`acceleration`](crate::Entity::acceleration) to begin with.
    pub const fn acceleration(self, acceleration: Vec2<Fix16>) -> Self {
        Self { acceleration, ..self }
    }

    /// It is despawned after that many sixtieths of a second, and does not sleep.
    pub const fn lifetime(self, ticks: u16) -> Self {
        Self { life: if ticks == 0 { 1 } else { ticks }, duties: self.duties | duties::MORTAL, ..self }
    }

    /// It is despawned when an animation finishes.
    pub const fn despawn_when_finished(self) -> Self {
        Self { despawns_when_finished: true, ..self }
    }

    /// It does not sleep, however far it is from the camera.
    pub const fn always_awake(self) -> Self {
        Self { is_always_awake: true, ..self }
    }

    /// Triggers change its speed and its z-index.
    pub const fn zones(self) -> Self {
        Self { duties: self.duties & !duties::MAY_COAST | duties::ZONES, trigger_code: Some(&TriggerCode::ALL), ..self }
    }

    /// As [`zones`](Self::zones), and every trigger sends events about it.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// static HERO: Blueprint = Blueprint::invisible(Kind::new(0)).on_map(OnMap::Slide).triggers();
    /// ```
    pub const fn triggers(self) -> Self {
        Self { reports_triggers: true, ..self.zones() }
    }

    #[inline(always)]
    pub(crate) const fn is_armed(&self) -> bool {
        !matches!(self.weapon, Form::None)
    }

    /// What its hit actions use.
    #[inline(always)]
    pub(crate) fn striking_form(&self) -> &Form {
        if self.is_armed() { &self.weapon } else { &self.form }
    }

    #[inline(always)]
    pub(crate) fn actions_on(&self, other: &Blueprint) -> Actions {
        self.actions[other.kind.index()]
    }
}
