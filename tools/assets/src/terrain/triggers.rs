//! Triggers, what they do to a body, and an index of those near each place.

use std::collections::HashMap;

use mega_formats::Terrain as Format;
use serde::{Deserialize, Serialize};

use super::raster;
use super::{ObjectRef, Placed};
use crate::error::Result;
use crate::geometry::{Point, Rect, Shape, axes, coordinate, extents};
use crate::limits;
use crate::tiled::{Map, Value, find_property};

#[derive(Serialize, Deserialize)]
pub struct Triggers {
    pub list: Vec<Trigger>,
    pub squares: Vec<u16>,
    pub sets: Vec<Vec<u16>>,
}

#[derive(Serialize, Deserialize)]
pub struct Trigger {
    pub object: ObjectRef,
    pub bounds: Rect,
    pub storeys: [u8; 2],
    pub speed: Option<u8>,
    pub z: Option<[i16; 2]>,
    pub climbs_across: bool,
    pub rows: Vec<u16>,
    pub spans: Vec<[i16; 2]>,
}

impl Triggers {
    pub(super) fn new<'a>(map: &Map, storeys: usize, objects: impl Iterator<Item = Placed<'a>>) -> Result<Triggers> {
        let list: Vec<Trigger> =
            objects.map(|placed| Trigger::new(&placed, (storeys - 1) as u8)).collect::<Result<_>>()?;
        limits::check("triggers", list.len(), limits::TRIGGERS)?;
        limits::check(
            "rows of triggers that are no boxes",
            list.iter().map(|trigger| trigger.rows.len()).sum(),
            limits::TRIGGER_ROWS,
        )?;
        let mut sets = vec![(0..list.len() as u16).collect::<Vec<_>>()];
        let mut numbers = HashMap::from([(sets[0].clone(), 0)]);
        let mut squares = Vec::new();
        let starts = |len: usize| (0..if list.is_empty() { 0 } else { len as i32 }).step_by(1 << Format::TRIGGER_SHIFT);
        for top in starts(map.height()) {
            for left in starts(map.width()) {
                let set = (0..).zip(&list).filter(|(_, trigger)| trigger.is_near(left, top)).map(|(index, _)| index);
                squares.push(*numbers.entry(set.collect()).or_insert_with_key(|set| {
                    sets.push(set.clone());
                    sets.len() as u16 - 1
                }));
            }
        }
        Ok(Triggers { list, squares, sets })
    }
}

impl Trigger {
    fn new(placed: &Placed, top_storey: u8) -> Result<Trigger> {
        let ends = |first: &str, second: &str| match (placed.z(first)?, placed.z(second)?) {
            (Some(first), Some(second)) => Ok(Some([first, second])),
            (None, None) => Ok(None),
            _ => Err(placed.error(format!("it has only one of `{first}` and `{second}`")).fix("give both")),
        };
        let (flat, down, across) = (placed.z("z")?, ends("z_top", "z_bottom")?, ends("z_left", "z_right")?);
        if [flat.is_some(), down.is_some(), across.is_some()].iter().filter(|&&is_given| is_given).count() > 1 {
            let fix = "keep `z`, or `z_top` and `z_bottom`, or `z_left` and `z_right`";
            return Err(placed.error("it sets the z-index in more than one way").fix(fix));
        }

        let storey_of = |z: i16| (z / Format::STOREY_HEIGHT).clamp(0, top_storey.into()) as u8;
        let own = placed.layer.style.storey as u8;
        let storeys = match down.or(across).map(|ends| ends.map(storey_of)) {
            _ if placed.flag("all_storeys") == Some(true) => [0, top_storey],
            Some([first, second]) => [own.min(first).min(second), own.max(first).max(second)],
            None => [own; 2],
        };
        let bounds = bounds(placed)?;
        let (rows, spans) = pixels(placed, bounds)?;
        Ok(Trigger {
            rows,
            spans,
            object: placed.at,
            bounds,
            storeys,
            speed: find_property(&placed.source.properties, "speed").map(|value| speed(placed, value)).transpose()?,
            z: flat.map(|z| [z; 2]).or(down).or(across),
            climbs_across: across.is_some(),
        })
    }

    /// Whether a small body whose top left corner is in a square can meet it.
    fn is_near(&self, left: i32, top: i32) -> bool {
        let [x, y, width, height] = extents::<i32>(self.bounds);
        let reach = (1 << Format::TRIGGER_SHIFT) + i32::from(Format::TRIGGER_REACH);
        x <= left + reach && left <= x + width && y <= top + reach && top <= y + height
    }
}

/// The rows and spans of a shape that its bounds do not describe.
fn pixels(placed: &Placed, Rect { y: top, height, .. }: Rect) -> Result<(Vec<u16>, Vec<[i16; 2]>)> {
    if matches!(placed.object.shape, Shape::Box(_) | Shape::Point(_)) {
        return Ok(Default::default());
    }
    let [x, y] = axes::<i32>(placed.object.position);
    let mut runs = raster::spans(&placed.object.shape);
    runs.retain(|[_, from, to]| from < to);
    runs.sort_unstable();
    runs.dedup_by(|&mut [row, from, to], before| {
        let joins = row == before[0] && from <= before[2];
        before[2] = if joins { to.max(before[2]) } else { before[2] };
        joins
    });
    if runs.len() > usize::from(u16::MAX) {
        return Err(placed.error("its outline is too intricate for a trigger").fix("split it into smaller ones"));
    }
    let start = |row: i32| runs.partition_point(|run| run[0] + y < row) as u16;
    let rows = (top.into()..=i32::from(top) + i32::from(height) + 1).map(start).collect();
    Ok((rows, runs.iter().map(|&[_, from, to]| [(from + x) as i16, (to - 1 + x) as i16]).collect()))
}

fn speed(placed: &Placed, value: &Value) -> Result<u8> {
    let factor = value.as_number().unwrap_or(f64::NAN);
    if (0.0..=3.99).contains(&factor) {
        return Ok((factor * 64.0).round() as u8);
    }
    Err(placed.error("its property `speed` is no factor from 0 to 3.99").fix("make it a float, such as 0.5"))
}

fn bounds(placed: &Placed) -> Result<Rect> {
    let wide = |points: &[Point]| points.iter().copied().map(axes).collect();
    let corners: Vec<[f64; 2]> = match placed.object.shape {
        Shape::Point(point) => wide(&[point]),
        Shape::Box(rect) | Shape::Ellipse(rect) => {
            let [x, y, width, height] = extents::<f64>(rect);
            vec![[x, y], [x + width, y + height]]
        }
        Shape::Circle { center, radius } => {
            [-1.0, 1.0].map(|side| axes(center).map(|middle: f64| middle + side * f64::from(radius))).to_vec()
        }
        Shape::Polygon { outline: ref points, .. } | Shape::Polyline(ref points) => wide(points),
        _ => unreachable!("the packer makes no other shape"),
    };
    let side = |axis: usize| {
        let places = || corners.iter().map(|corner| corner[axis]);
        let (least, most) = (places().reduce(f64::min).unwrap_or(0.0), places().reduce(f64::max).unwrap_or(0.0));
        let start = axes::<f64>(placed.object.position)[axis];
        coordinate(start + most)?;
        Ok([coordinate(start + least)?, coordinate(most - least)?])
    };
    let too_far = |_: crate::Error| placed.error("it reaches too far").fix("keep it on the map");
    let ([x, width], [y, height]) = (side(0).map_err(too_far)?, side(1).map_err(too_far)?);
    Ok(Rect::new(x, y, width, height))
}
