use megadrive_engine::__private::{Outline, Picture};

use super::World;
use super::load::Meter;
use super::marks::{self, Marks};
use crate::math::{Point, Rect, Shape};
use crate::video::{Error, Frame, Video};

/// The most hardware sprites that it takes for marks. With more than a few colliders in view, each gets two corners.
const MOST_MARKS: u16 = 40;
const FEW_COLLIDERS: u16 = 6;

/// Shows what the engine sees. Draw it in the frames in which it is wanted, before the [`Stage`](super::Stage).
///
/// | mark | meaning |
/// |---|---|
/// | Solid corners, arcs or crosses | A collider: a box, a circle, or a polygon's corners |
/// | Dotted corners | A body, where that differs |
/// | `CPU` | The share of the last frame that had passed when the stage was drawn, without this view |
/// | `SPR` | Its hardware sprites, without this view's |
/// | `DMA` | The share of its vblank that DMA used |
///
/// It is all sprites, and so needs no plane, no window and no colours of its own.
///
/// ```
/// # use megadrive::{engine::*, video::Video};
/// # fn example(video: &mut Video, world: &World, stage: &mut Stage, clock: &Clock) -> Result<(), megadrive::video::Error> {
/// let mut debug = DebugView::new(video)?;
///
/// // In each frame:
/// let mut frame = video.frame();
/// debug.draw(&mut frame, world);
/// stage.draw(&mut frame, world, clock)?;
/// frame.commit();
/// # Ok(()) }
/// ```
#[doc(alias("SYS_showFrameLoad"))]
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct DebugView {
    marks: Marks,
    meter: Meter,
    /// What it has drawn in this frame, or did in the last.
    sprites: u16,
    colliders: u16,
}

impl DebugView {
    /// Takes 24 tiles. It uses the lightest and the darkest colour of a palette line, so load those first.
    pub fn new(video: &mut Video) -> Result<Self, Error> {
        Ok(Self { marks: Marks::new(video)?, meter: Meter::default(), sprites: 0, colliders: 0 })
    }

    /// Draws the figures at the bottom left, and marks over the world.
    pub fn draw<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>(
        &mut self,
        frame: &mut Frame<'_>,
        world: &World<D, ENTITIES, PARTICLES, EDITS>,
    ) {
        let (load, report) = (self.meter.pause(frame), frame.report());
        let sprites = (report.sprites + report.sprites_dropped).saturating_sub(core::mem::take(&mut self.sprites));
        let dma = (u32::from(report.dma_used) * 100 / u32::from(report.dma_budget.max(1))) as u16;
        for (row, (value, is_share)) in (0..).zip([(load, true), (sprites, false), (dma, true)]) {
            self.figure(frame, row, value, is_share);
        }

        let (view, most) = (world.camera.view(), self.sprites + MOST_MARKS);
        let is_whole = core::mem::take(&mut self.colliders) <= FEW_COLLIDERS;
        let on_screen = |area: Rect| area.translated(-view.left(), -view.top());
        Picture::new(world, 0).outlines(view, &mut |outline| {
            match outline {
                Outline::Collider(shape) => {
                    self.colliders += 1;
                    self.collider(frame, shape.translated(-view.left(), -view.top()), is_whole);
                }
                Outline::Body(body) => self.corners(frame, marks::DOTTED, on_screen(body), false),
            }
            self.sprites < most
        });
        self.meter.resume(frame);
    }

    fn figure(&mut self, frame: &mut Frame<'_>, row: u16, value: u16, is_share: bool) {
        let y = frame.resolution().1 - 32 + row as i16 * 8;
        frame.draw_tiles(self.marks.cell(marks::LABELS + row * 3), 3, 1, 8, y);
        self.sprites += 1;
        let (mut rest, mut x) = (value, 56);
        if is_share {
            self.mark(frame, marks::PERCENT, (false, false), Point::new(x + 8, y));
        }
        while x == 56 || rest != 0 {
            self.mark(frame, marks::DIGITS + rest % 10, (false, false), Point::new(x, y));
            (rest, x) = (rest / 10, x - 8);
        }
    }

    fn collider(&mut self, frame: &mut Frame<'_>, shape: Shape<'_>, is_whole: bool) {
        let mut cross = |at: Point| self.mark(frame, marks::CROSS, (false, false), at - Point::new(1, 1));
        match shape {
            Shape::Point(point) => cross(point),
            Shape::Polygon(polygon) => polygon.corners().for_each(cross),
            Shape::Circle(_) => self.corners(frame, marks::ARC, shape.bounding_box(), is_whole),
            _ => self.corners(frame, marks::CORNER, shape.bounding_box(), is_whole),
        }
    }

    fn corners(&mut self, frame: &mut Frame<'_>, mark: u16, area: Rect, is_whole: bool) {
        let (left, top, right, bottom) = (area.left(), area.top(), area.right() - 8, area.bottom() - 8);
        self.mark(frame, mark, (false, false), Point::new(left, top));
        self.mark(frame, mark, (true, true), Point::new(right, bottom));
        if is_whole {
            self.mark(frame, mark, (true, false), Point::new(right, top));
            self.mark(frame, mark, (false, true), Point::new(left, bottom));
        }
    }

    #[inline(never)]
    fn mark(&mut self, frame: &mut Frame<'_>, mark: u16, (flip_x, flip_y): (bool, bool), at: Point) {
        let (width, height) = frame.resolution();
        if (-7..width).contains(&at.x) && (-7..height).contains(&at.y) {
            frame.draw_tiles(self.marks.cell(mark).with_flip(flip_x, flip_y), 1, 1, at.x, at.y);
            self.sprites += 1;
        }
    }
}
