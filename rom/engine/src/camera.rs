use megadrive_math::{Point, Rect};

use crate::Handle;
use crate::linking::FOLLOWING;

const SCREEN: Point = Point::new(320, 224);
const WAKE_MARGIN: i16 = 64;
/// A longer move in one step is a cut, and is not interpolated.
const CUT: u16 = 64;

/// What part of a [`World`](crate::World) is on screen. It stays inside the map, and what is far from it sleeps.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
/// # let mut world: World = World::new();
/// let hero = world.spawn(&THING, Point::new(500, 300).to_fix32(), 0, ())?.handle();
/// world.camera.follow(hero).set_range(16, 32);
/// world.step(Step::ONE)?;
/// assert_eq!(world.camera.view().center(), Point::new(500, 300));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("MAP_scrollTo"))]
#[derive(Debug)]
pub struct Camera {
    /// The top left corner, now and a step ago.
    corner: Point,
    previous: Point,
    // A new world is all zeros, and so costs no ROM: these two are what differs from the defaults.
    extra_size: Point,
    extra_margin: i16,
    map_size: Option<Point>,
    /// With a map: the greatest corner that shows nothing beyond it, or 0.
    last_corner: Point,
    target: Option<Handle>,
    range: Point,
    offset: Point,
    /// From its target's position to the least and the greatest corner that keep that in range.
    leash: [Point; 2],
    /// What the next step adds.
    pan: Point,
    mode: Mode,
    /// Whether the world has looked at it since it last cut, or its size or its margin changed.
    pub(crate) is_noted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Snapping,
    Following,
    Gliding,
    Free,
}

impl Camera {
    pub(crate) const fn new() -> Self {
        Self {
            corner: Point::ZERO,
            previous: Point::ZERO,
            extra_size: Point::ZERO,
            extra_margin: 0,
            map_size: None,
            last_corner: Point::ZERO,
            target: None,
            range: Point::ZERO,
            offset: Point::ZERO,
            leash: [Point::ZERO; 2],
            pan: Point::ZERO,
            mode: Mode::Snapping,
            is_noted: false,
        }
    }

    /// Follows an entity, which then never sleeps. The camera glides there, or cuts if the world was just loaded.
    pub fn follow(&mut self, target: Handle) -> &mut Self {
        FOLLOWING.raise();
        self.measure_leash();
        if self.target.replace(target) != Some(target) || self.mode == Mode::Free {
            self.reset();
        }
        self
    }

    /// Lets the target go that far from the middle, across and down, before the camera moves. At first both are 0.
    pub fn set_range(&mut self, x: i16, y: i16) -> &mut Self {
        self.range = Point::new(x.max(0), y.max(0));
        self.measure_leash();
        self
    }

    /// Aims that far from the target's position: to look ahead, or to allow for a status bar.
    pub fn set_offset(&mut self, offset: Point) -> &mut Self {
        self.offset = offset;
        self.measure_leash();
        self
    }

    /// Tells it of a screen other than 320x224.
    pub fn set_size(&mut self, width: i16, height: i16) -> &mut Self {
        self.extra_size = Point::new(width.clamp(1, 1024), height.clamp(1, 1024)) - SCREEN;
        self.measure_leash();
        self.measure_map();
        self.cut_to(self.corner);
        self
    }

    /// Keeps awake the entities whose positions are within that many pixels of the view, up to 512, instead of 64.
    /// Those up to 63 pixels further off may be awake too.
    pub fn set_wake_margin(&mut self, pixels: i16) -> &mut Self {
        self.extra_margin = pixels.clamp(0, 512) - WAKE_MARGIN;
        self.is_noted = false;
        self
    }

    /// Moves by that many pixels in the next step, and leaves its target until it is [reset](Self::reset).
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// // A shooter scrolls by itself.
    /// world.camera.pan(1, 0);
    /// world.step(Step::ONE)?;
    /// assert_eq!(world.camera.view().left(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pan(&mut self, dx: i16, dy: i16) -> &mut Self {
        self.pan = Point::new(self.pan.x.saturating_add(dx), self.pan.y.saturating_add(dy));
        self.mode = Mode::Free;
        self
    }

    /// Puts a place in the middle of the view at once, and leaves its target until it is [reset](Self::reset).
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// world.camera.look_at(Point::new(1000, 500));
    /// assert_eq!(world.camera.to_screen(Point::new(1000, 500)), Point::new(160, 112));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn look_at(&mut self, place: Point) -> &mut Self {
        self.cut_to(self.corner_for(place));
        self.mode = Mode::Free;
        self
    }

    /// Glides back until its target is in the middle, and follows it again.
    pub fn reset(&mut self) -> &mut Self {
        if self.mode != Mode::Snapping {
            (self.mode, self.pan) = (Mode::Gliding, Point::ZERO);
        }
        self
    }

    /// Cuts to its target in the next step, and follows it again.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// fn teleport(world: &mut World, hero: Handle, door: Point) {
    ///     if let Some(hero) = world.get_mut(hero) {
    ///         hero.set_position(door.to_fix32());
    ///     }
    ///     world.camera.snap();
    /// }
    /// ```
    pub fn snap(&mut self) -> &mut Self {
        (self.mode, self.pan) = (Mode::Snapping, Point::ZERO);
        self
    }

    /// The entity that it follows, or would if it were [reset](Self::reset).
    #[inline]
    pub fn target(&self) -> Option<Handle> {
        self.target.filter(|_| FOLLOWING.has_arisen())
    }

    /// The part of the world that is on screen.
    #[inline]
    pub fn view(&self) -> Rect {
        let size = self.size();
        Rect::new(self.corner.x, self.corner.y, size.x, size.y)
    }

    /// Where a place in the world is on screen.
    #[inline]
    pub fn to_screen(&self, place: Point) -> Point {
        place.wrapping_sub(self.corner)
    }

    #[inline]
    pub(crate) fn size(&self) -> Point {
        SCREEN + self.extra_size
    }

    #[inline]
    pub(crate) fn wake_margin(&self) -> i16 {
        WAKE_MARGIN + self.extra_margin
    }

    /// The top left corner a step ago, and now.
    #[inline]
    pub(crate) fn corners(&self) -> (Point, Point) {
        (self.previous, self.corner)
    }

    #[inline]
    pub(crate) fn is_snapping(&self) -> bool {
        self.mode == Mode::Snapping
    }

    /// Starts on another map. Its settings stay.
    pub(crate) fn start(&mut self, map_size: Option<Point>) {
        (self.map_size, self.target) = (map_size, None);
        self.measure_map();
        self.snap().cut_to(Point::ZERO);
    }

    /// Takes a step, with its target at that place.
    #[inline(always)]
    pub(crate) fn step(&mut self, target: Option<Point>) {
        let from = self.corner;
        let to = match target {
            Some(target) if self.mode == Mode::Following => self.keep_in_range(target),
            Some(target) if self.mode != Mode::Free => {
                core::hint::cold_path();
                let ideal = self.corner_for(target.saturating_add(self.offset));
                if self.is_snapping() {
                    self.mode = Mode::Following;
                    return self.cut_to(ideal);
                }
                self.glide(ideal)
            }
            _ => from.saturating_add(core::mem::replace(&mut self.pan, Point::ZERO)),
        };
        self.corner = self.inside(to);
        let is_near = |from: i16, to: i16| (to.wrapping_sub(from) as u16).wrapping_add(CUT) <= 2 * CUT;
        self.previous =
            if is_near(from.x, self.corner.x) && is_near(from.y, self.corner.y) { from } else { self.corner };
    }

    /// Where its corner goes in this step, for a target at that place.
    #[inline(always)]
    fn keep_in_range(&self, target: Point) -> Point {
        let [least, most] = self.leash.map(|end| target.saturating_add(end));
        Point::new(self.corner.x.max(least.x).min(most.x), self.corner.y.max(least.y).min(most.y))
    }

    #[inline(never)]
    fn measure_leash(&mut self) {
        let ideal = self.corner_for(self.offset);
        self.leash = [ideal.saturating_add(-self.range), ideal.saturating_add(self.range)];
    }

    fn measure_map(&mut self) {
        let spare = self.map_size.unwrap_or(Point::ZERO) - self.size();
        self.last_corner = Point::new(spare.x.max(0), spare.y.max(0));
    }

    #[cold]
    fn glide(&mut self, ideal: Point) -> Point {
        let goal = self.inside(ideal);
        // It slows as it nears, and never outruns what the planes can bring in.
        let glide = |at: i16, goal: i16| {
            let by = (at.abs_diff(goal) / 4 + 4).min(16).min(at.abs_diff(goal)) as i16;
            if goal < at { at - by } else { at + by }
        };
        let to = Point::new(glide(self.corner.x, goal.x), glide(self.corner.y, goal.y));
        if to == goal {
            self.mode = Mode::Following;
        }
        to
    }

    #[inline]
    fn corner_for(&self, middle: Point) -> Point {
        let size = self.size();
        Point::new(middle.x.saturating_sub(size.x >> 1), middle.y.saturating_sub(size.y >> 1))
    }

    #[inline]
    fn inside(&self, corner: Point) -> Point {
        let inside = |at: i16, last: i16| {
            if at as u16 <= last as u16 {
                at
            } else if at < 0 {
                0
            } else {
                last
            }
        };
        let last = self.last_corner;
        if self.map_size.is_some() { Point::new(inside(corner.x, last.x), inside(corner.y, last.y)) } else { corner }
    }

    #[inline]
    fn cut_to(&mut self, corner: Point) {
        self.corner = self.inside(corner);
        (self.previous, self.is_noted) = (self.corner, false);
    }
}
