use super::node::Node;
use crate::error::{Error, Result, quoted};
use crate::geometry::{self, Point, Rect, Shape, coordinate};
use crate::limits;

/// A shape in the editor's fractional coordinates.
#[derive(Clone)]
pub struct Figure {
    /// The top left corner of a box or an ellipse, before any rotation.
    pub position: [f64; 2],
    form: Form,
    points: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Point,
    /// Two opposite corners.
    Box,
    /// Two opposite corners of its box.
    Ellipse,
    /// The middle and a point on the rim.
    Circle,
    Polygon,
    Polyline,
}

impl Figure {
    pub(super) fn read(node: &Node) -> Result<Figure> {
        Figure::anchored(node, [0.0, 0.0], [0.0, 0.0])
    }

    /// `anchor` is the point of the box, as a share of its size, that the object's place names and that it turns about.
    pub(super) fn anchored(node: &Node, anchor: [f64; 2], default_size: [f64; 2]) -> Result<Figure> {
        let (x, y) = (node.real("x", 0.0)?, node.real("y", 0.0)?);
        let (width, height) = (node.real("width", default_size[0])?, node.real("height", default_size[1])?);
        let (left, top) = (x - anchor[0] * width, y - anchor[1] * height);
        let corners = vec![[left, top], [left + width, top + height]];
        let chain = |chain: &Node| -> Result<Vec<[f64; 2]>> {
            let point = |text: &str| {
                let point = text.split_once(',').and_then(|(dx, dy)| Some([dx.parse().ok()?, dy.parse().ok()?]));
                let [dx, dy]: [f64; 2] =
                    point.ok_or_else(|| chain.error(format!("{} is not a point", quoted(text))))?;
                Ok([x + dx, y + dy])
            };
            let points = chain.get("points").unwrap_or_default().split_whitespace();
            limits::check("points", points.clone().count(), limits::POLYGON_POINTS).map_err(|e| e.at(&chain.place))?;
            points.map(point).collect()
        };
        let (form, points) = if let Some(polygon) = node.child("polygon") {
            (Form::Polygon, chain(polygon)?)
        } else if let Some(polyline) = node.child("polyline") {
            (Form::Polyline, chain(polyline)?)
        } else if node.child("capsule").is_some() {
            return Err(node.error("capsule shapes are not supported").fix("use a polygon or an ellipse"));
        } else if node.child("point").is_some() {
            (Form::Point, vec![[x, y]])
        } else {
            (if node.child("ellipse").is_some() { Form::Ellipse } else { Form::Box }, corners)
        };

        let mut figure = Figure { position: [left, top], form, points };
        let degrees = node.real("rotation", 0.0)?;
        if degrees % 90.0 != 0.0 {
            figure.make_turnable();
        }
        let (sin, cos) = degrees.to_radians().sin_cos();
        let turn = |[dx, dy]: [f64; 2]| [x + dx * cos - dy * sin, y + dx * sin + dy * cos];
        Ok(if degrees == 0.0 { figure } else { figure.moved(|[px, py]| turn([px - x, py - y])) })
    }

    /// Boxes and ellipses are upright, so one that is to stand at an angle takes another form.
    fn make_turnable(&mut self) {
        let &[[left, top], [right, bottom]] = &self.points[..] else { return };
        let ([x, y], radii) =
            ([left.midpoint(right), top.midpoint(bottom)], [(right - left) / 2.0, (bottom - top) / 2.0]);
        let on_ellipse = |step: u8| {
            let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 16.0).sin_cos();
            [x + radii[0] * cos, y + radii[1] * sin]
        };
        (self.form, self.points) = match self.form {
            Form::Box => (Form::Polygon, vec![[left, top], [right, top], [right, bottom], [left, bottom]]),
            Form::Ellipse if radii[0] == radii[1] => (Form::Circle, vec![[x, y], on_ellipse(0)]),
            Form::Ellipse => (Form::Polygon, (0..16).map(on_ellipse).collect()),
            _ => return,
        };
    }

    /// With each point moved; a box or an ellipse must stay upright.
    pub fn moved(&self, to: impl Fn([f64; 2]) -> [f64; 2]) -> Figure {
        Figure { points: self.points.iter().copied().map(to).collect(), ..*self }
    }

    /// In whole pixels. `on_crossing` is called for a polygon that crosses itself, which is then taken by its hull.
    pub fn shape(&self, on_crossing: impl FnOnce()) -> Result<Shape> {
        let points = self.points.iter().map(|&[x, y]| Ok(Point::new(coordinate(x)?, coordinate(y)?)));
        let points: Vec<Point> = points.collect::<Result<_>>()?;
        let span = |from: i16, to: i16| coordinate(f64::from(from.abs_diff(to)));
        let rect = || {
            let (a, b) = (points[0], points[1]);
            Ok::<_, Error>(Rect::new(a.x.min(b.x), a.y.min(b.y), span(a.x, b.x)?, span(a.y, b.y)?))
        };
        Ok(match self.form {
            Form::Point => Shape::Point(points[0]),
            Form::Box => Shape::Box(rect()?),
            Form::Circle => {
                let [[x, y], [rim_x, rim_y]] = [self.points[0], self.points[1]];
                Shape::Circle { center: points[0], radius: coordinate((rim_x - x).hypot(rim_y - y))? }
            }
            Form::Ellipse => match rect()? {
                Rect { x, y, width, height } if width == height && width % 2 == 0 => {
                    Shape::Circle { center: Point::new(x + width / 2, y + width / 2), radius: width / 2 }
                }
                rect => Shape::Ellipse(rect),
            },
            Form::Polygon => {
                let convex = geometry::convex_parts(&points).unwrap_or_else(|| {
                    on_crossing();
                    vec![geometry::hull(&points)]
                });
                Shape::Polygon { outline: points, convex }
            }
            Form::Polyline => Shape::Polyline(points),
        })
    }
}
