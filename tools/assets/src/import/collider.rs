//! A frame's colliders and pivot, from the manifest, from Aseprite's slices or from its pixels.

use crate::aseprite::Slice;
use crate::error::{Error, Result, quoted};
use crate::geometry::{Point, Rect, Shape, coordinate};
use crate::limits;
use crate::manifest::{ColliderSpec, SpriteSpec};
use crate::picture::{Canvas, is_opaque};

pub enum Collider<'a> {
    Given(ColliderSpec),
    Slice(&'a Slice),
}

/// The manifest's colliders, then the slices that they do not replace.
pub fn list<'a>(spec: &'a SpriteSpec, slices: &'a [Slice]) -> Result<Vec<(&'a str, Collider<'a>)>> {
    if spec.collider.is_some() && spec.colliders.contains_key("body") {
        return Err(Error::new("`collider` is short for `colliders.body`, and both are given").fix("remove one"));
    }
    let named = spec.colliders.iter().map(|(name, spec)| (name.as_str(), *spec));
    let given: Vec<_> = spec.collider.map(|spec| ("body", spec)).into_iter().chain(named).collect();
    let slices = slices.iter().filter(|slice| !is_pivot(slice) && given.iter().all(|(name, _)| *name != slice.name));
    let mut colliders: Vec<_> = given.iter().map(|&(name, spec)| (name, Collider::Given(spec))).collect();
    colliders.extend(slices.map(|slice| (slice.name.as_str(), Collider::Slice(slice))));
    limits::check("colliders", colliders.len(), limits::LAYERS)?;
    Ok(colliders)
}

fn is_pivot(slice: &Slice) -> bool {
    slice.name.eq_ignore_ascii_case("pivot")
}

/// The manifest's pivot; else that of the slice called `pivot`, or its middle; else the first that any slice has.
pub fn pivot(spec: &SpriteSpec, slices: &[Slice], frame: usize, scale: usize) -> Result<Point> {
    let of_slice = |slice: &Slice| {
        let key = slice.at(frame)?;
        let [x, y, width, height] = key.bounds;
        let [dx, dy] = key.pivot.or(is_pivot(slice).then_some([width / 2, height / 2]))?;
        Some([f64::from(x) + f64::from(dx), f64::from(y) + f64::from(dy)])
    };
    let sliced = || slices.iter().filter(|slice| is_pivot(slice)).chain(slices).find_map(of_slice);
    let [x, y] = scaled(spec.pivot.map(|pivot| pivot.map(f64::from)).or_else(sliced).unwrap_or_default(), scale)?;
    Ok(Point::new(x, y))
}

impl Collider<'_> {
    pub fn shape(&self, index: usize, frame: &Canvas, scale: usize) -> Result<Option<Shape>> {
        let circle =
            |values| scaled(values, scale).map(|[x, y, radius]| Shape::Circle { center: Point::new(x, y), radius });
        let rect =
            |values| scaled(values, scale).map(|[x, y, width, height]| Shape::Box(Rect::new(x, y, width, height)));
        let shape = match *self {
            Collider::Slice(slice) => slice.at(index).map(|key| {
                rect(key.bounds.map(f64::from))
                    .map_err(|error| error.at(format_args!("the slice {}", quoted(&slice.name))))
            }),
            Collider::Given(ColliderSpec::Box(x, y, width, height)) => {
                Some(rect([x.into(), y.into(), width.0 as f64, height.0 as f64]))
            }
            Collider::Given(ColliderSpec::Circle(x, y, radius)) => Some(circle([x.into(), y.into(), radius.0 as f64])),
            Collider::Given(ColliderSpec::FitBox) => opaque_box(frame).map(rect),
            Collider::Given(ColliderSpec::FitCircle) => opaque_box(frame).map(|[left, top, width, height]| {
                let (x, y) = ((left + width / 2.0).round(), (top + height / 2.0).round());
                let radius =
                    opaque_places(frame).map(|[px, py]| (px + 0.5 - x).hypot(py + 0.5 - y)).fold(0.0, f64::max);
                circle([x, y, radius.ceil()])
            }),
        };
        shape.transpose()
    }
}

fn scaled<const N: usize>(values: [f64; N], scale: usize) -> Result<[i16; N]> {
    let mut scaled = [0; N];
    for (out, value) in scaled.iter_mut().zip(values) {
        *out = coordinate(value * scale as f64)?;
    }
    Ok(scaled)
}

fn opaque_places(frame: &Canvas) -> impl Iterator<Item = [f64; 2]> {
    let opaque = (0..frame.pixels.len()).filter(|&at| is_opaque(frame.pixels[at]));
    opaque.map(|at| [(at % frame.width) as f64, (at / frame.width) as f64])
}

/// Left, top, width and height.
fn opaque_box(frame: &Canvas) -> Option<[f64; 4]> {
    let grow = |a: [f64; 4], b: [f64; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
    let [left, top, right, bottom] = opaque_places(frame).map(|[x, y]| [x, y, x + 1.0, y + 1.0]).reduce(grow)?;
    Some([left, top, right - left, bottom - top])
}
