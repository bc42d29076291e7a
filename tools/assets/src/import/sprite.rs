use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::animation::{self, Sequence};
use super::{Animation, Form, Importer, collider, pieces, ticks};
use crate::aseprite::{Document, Slice};
use crate::color::{Art, Drawing, Need, Original, RgbaTile};
use crate::error::{Error, Result};
use crate::geometry::{Point, Shape};
use crate::limits;
use crate::manifest::SpriteSpec;
use crate::picture::{Area, CLEAR, Canvas, Picture, is_opaque};

const HARDWARE_SPRITES: usize = 80;
/// A tenth of a second, as Aseprite gives a new frame.
const DEFAULT_TICKS: u16 = 6;

#[derive(Serialize, Deserialize)]
pub struct SpriteForm {
    pub width: usize,
    pub height: usize,
    /// How many frames lie side by side in the source.
    pub columns: usize,
    pub frames: Vec<FrameForm>,
    pub colliders: Vec<String>,
    pub animations: Vec<Animation>,
}

#[derive(Serialize, Deserialize)]
pub struct FrameForm {
    pub pieces: Vec<PieceForm>,
    pub pivot: Point,
    pub colliders: Vec<Option<Shape>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PieceForm {
    pub x: usize,
    pub y: usize,
    pub columns: usize,
    pub rows: usize,
    pub unit: usize,
}

/// The frames of a file before scaling, and what the file says about them.
#[derive(Default)]
struct Sheet {
    frames: Vec<Canvas>,
    columns: usize,
    ticks: Vec<u16>,
    tags: Vec<Sequence>,
    slices: Vec<Slice>,
}

impl Sheet {
    /// The frames of each row, less the empty ones at its end.
    fn rows(&self) -> Vec<Range<usize>> {
        let is_drawn = |frame: &Canvas| frame.pixels.iter().any(|&pixel| is_opaque(pixel));
        let rows = (0..).step_by(self.columns).zip(self.frames.chunks(self.columns));
        rows.map(|(first, frames)| first..first + frames.iter().rposition(is_drawn).map_or(0, |last| last + 1))
            .collect()
    }
}

impl Importer<'_> {
    pub(super) fn sprite(&mut self, spec: &SpriteSpec) -> Result<(Art, Form)> {
        let scale = spec.scale.map_or(1, |scale| scale.0);
        let mut sheet = if Document::is_one(self.bytes) {
            self.aseprite_sheet(spec, scale)?
        } else {
            let picture = self.picture()?;
            self.split(&picture, spec, scale)?
        };
        let (mut art, pieces) = self.cut(&sheet, scale)?;
        // A sheet that fits one line keeps to one, so that a game can show it in other colours.
        if let Need::Colors { groups, sets, .. } = &mut art.need
            && groups.len() == 1
        {
            sets.clone_from(groups);
        }

        let colliders = collider::list(spec, &sheet.slices)?;
        let frames = pieces.into_iter().enumerate().map(|(index, pieces)| {
            let shapes = colliders.iter().map(|(_, collider)| collider.shape(index, &sheet.frames[index], scale));
            let pivot = collider::pivot(spec, &sheet.slices, index, scale)?;
            Ok(FrameForm { pieces, pivot, colliders: shapes.collect::<Result<_>>()? })
        });
        let frames = frames.collect::<Result<_>>()?;
        let colliders = colliders.iter().map(|(name, _)| name.to_string()).collect();

        spec.ticks.iter().for_each(|ticks| sheet.ticks.fill(ticks.0 as u16));
        let animations = animation::list(spec, std::mem::take(&mut sheet.tags), &sheet.rows(), &sheet.ticks)?;
        let (width, height) = (sheet.frames[0].width * scale, sheet.frames[0].height * scale);
        let columns = sheet.columns;
        Ok((art, Form::Sprite(SpriteForm { width, height, columns, frames, colliders, animations })))
    }

    fn aseprite_sheet(&mut self, spec: &SpriteSpec, scale: usize) -> Result<Sheet> {
        let mut document = Document::read(self.bytes)?;
        document.hide(self.hide)?;
        let (width, height, count) = (document.width, document.height, document.frames.len());
        if spec.frame.is_some_and(|size| size.map(|len| len.0) != [width, height]) {
            if count > 1 {
                let cause =
                    format!("`frame` is given, but the file has {count} frames of its own, of {width}x{height}");
                return Err(Error::new(cause).fix("remove the key"));
            }
            let picture = document.render(0, &mut self.keying)?;
            return self.split(&picture, spec, scale);
        }
        check_frames(width * scale, height * scale, count)?;
        let whole = Area { x: 0, y: 0, width, height };
        let frames = (0..count).map(|frame| Ok(document.render(frame, &mut self.keying)?.crop(whole)));
        let frames = frames.collect::<Result<_>>()?;
        let ticks: Vec<_> = document.frames.iter().map(|frame| ticks(frame.milliseconds.into())).collect();
        let tags = document.tags.iter().map(|tag| Sequence {
            direction: tag.direction,
            repeat: tag.repeat,
            ..Sequence::new(&tag.name, tag.first..=tag.last)
        });
        let tags = tags.collect();
        let columns = count.min(limits::PICTURE_SIDE / (width * scale));
        Ok(Sheet { frames, columns, ticks, tags, slices: document.slices })
    }

    fn split(&mut self, picture: &Picture, spec: &SpriteSpec, scale: usize) -> Result<Sheet> {
        let [width, height] = spec.frame.map_or([picture.width(), picture.height()], |size| size.map(|len| len.0));
        let columns = picture.width().div_ceil(width);
        let count = columns * picture.height().div_ceil(height);
        check_frames(width * scale, height * scale, count)?;
        if !picture.width().is_multiple_of(width) || !picture.height().is_multiple_of(height) {
            let size = format!("{}x{}", picture.width(), picture.height());
            self.warnings.push(format!("its {size} pixels were padded to whole frames of {width}x{height}"));
        }
        let frame =
            |index| picture.crop(Area { x: index % columns * width, y: index / columns * height, width, height });
        Ok(Sheet {
            frames: (0..count).map(frame).collect(),
            columns,
            ticks: vec![DEFAULT_TICKS; count],
            ..Sheet::default()
        })
    }

    /// A hardware sprite has one palette line, so colourful frames may need smaller pieces than the best ones.
    fn cut(&mut self, sheet: &Sheet, scale: usize) -> Result<(Art, Vec<Vec<PieceForm>>)> {
        let (width, height, columns) = (sheet.frames[0].width, sheet.frames[0].height, sheet.columns);
        let pixel = |x: usize, y: usize| {
            sheet.frames.get(y / height * columns + x / width).map_or(CLEAR, |frame| frame.get(x % width, y % height))
        };
        let rows = sheet.frames.len().div_ceil(columns);
        let original =
            Original { width: width * columns, height: height * rows, pixel: &pixel, is_flat: self.is_flat() };
        let mut attempt =
            |(drawing, pieces): (Drawing, _)| Ok((drawing.ink(&self.keying, &original, &mut self.warnings)?, pieces));
        let mut outcome = attempt(draw(sheet, scale, 4, self.is_interlaced)?);
        for most_tiles in [2, 1] {
            if outcome.is_err()
                && let Ok(drawn) = draw(sheet, scale, most_tiles, self.is_interlaced)
            {
                outcome = attempt(drawn);
            }
        }
        outcome
    }
}

fn check_frames(width: usize, height: usize, count: usize) -> Result<()> {
    if width.max(height) > limits::FRAME_SIDE {
        let cause =
            format!("a frame of {width}x{height} pixels is too large: the limit is {} a side", limits::FRAME_SIDE);
        return Err(
            Error::new(cause).fix("give the size of one frame with `frame` (`--frame`), or import it as an image")
        );
    }
    limits::check("frames", count, limits::FRAMES)?;
    limits::check("pixels in its frames", width * height * count, limits::SPRITE_PIXELS)
}

/// Cuts every frame, and gathers the distinct pieces. For an interlaced screen, each is a whole number of 8x16 cells.
fn draw(sheet: &Sheet, scale: usize, most_tiles: usize, is_interlaced: bool) -> Result<(Drawing, Vec<Vec<PieceForm>>)> {
    let mut drawing = Drawing::new("piece");
    let mut units: HashMap<Vec<RgbaTile>, usize> = HashMap::new();
    let mut frames = Vec::new();
    for (index, source) in sheet.frames.iter().enumerate() {
        let frame = source.scaled(scale);
        let areas = pieces::cut(&frame, most_tiles);
        if areas.len() > HARDWARE_SPRITES {
            let cause = format!("it needs {} hardware sprites, and the console has {HARDWARE_SPRITES}", areas.len());
            return Err(Error::new(cause)
                .at(format_args!("frame {index}"))
                .fix("make it smaller, or import it as an image"));
        }
        let piece = |area: Area| {
            let (columns, rows) = (area.width.div_ceil(8), area.height.div_ceil(8));
            let rows = if is_interlaced { rows.next_multiple_of(2) } else { rows };
            let pixel = |x: usize, y: usize| {
                let pixel = frame.get(area.x + x, area.y + y);
                if x < area.width && y < area.height && pixel[3] != 0 { pixel } else { CLEAR }
            };
            // The hardware takes a sprite's tiles down each column first.
            let tile = |at: usize| {
                std::array::from_fn(|y| std::array::from_fn(|x| pixel(at / rows * 8 + x, at % rows * 8 + y)))
            };
            let place = Area {
                x: index % sheet.columns * source.width + area.x / scale,
                y: index / sheet.columns * source.height + area.y / scale,
                width: area.width.div_ceil(scale),
                height: area.height.div_ceil(scale),
            };
            let tiles = (0..columns * rows).map(tile).collect();
            let unit = *units.entry(tiles).or_insert_with_key(|tiles| drawing.push(tiles.iter().copied(), place));
            PieceForm { x: area.x, y: area.y, columns, rows, unit }
        };
        frames.push(areas.into_iter().map(piece).collect());
        limits::check("different tiles", drawing.tiles.len(), limits::DISTINCT_TILES)?;
    }
    Ok((drawing, frames))
}
