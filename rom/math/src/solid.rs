//! Three dimensions: vectors, rotations and perspective.

use core::ops::{Add, Neg, Sub};

use crate::number::long::muls;
use crate::{Angle, Point};

const FRACTION_BITS: u32 = 14;
const ONE: i16 = 1 << FRACTION_BITS;

/// A place or a direction in three dimensions, in whole units of the game's choice. A model some thousands of units
/// across loses least to rounding.
///
/// ```
/// # use megadrive_math::Vec3;
/// let corner = Vec3::new(-100, 100, 100) + Vec3::new(0, 0, 500);
/// assert_eq!(corner.dot(Vec3::new(0, 0, 1)), 600);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("Vect3D_f16", "Vect3D_s16", "3D"))]
pub struct Vec3 {
    /// Rightwards.
    pub x: i16,
    /// Downwards.
    pub y: i16,
    /// Away from the viewer.
    pub z: i16,
}

impl Vec3 {
    /// The vector with these parts.
    #[inline]
    pub const fn new(x: i16, y: i16, z: i16) -> Self {
        Self { x, y, z }
    }

    /// The dot product, which always fits if neither vector is longer than 32,767.
    #[inline(always)]
    pub const fn dot(self, other: Self) -> i32 {
        muls(self.x, other.x) + muls(self.y, other.y) + muls(self.z, other.z)
    }

    /// How far `other` reaches along this, which is a unit vector with 14 fraction bits.
    #[inline(always)]
    const fn along(self, other: Self) -> i16 {
        // The 68000 takes a long's upper half far sooner than it shifts by 14.
        ((self.dot(other) << (16 - FRACTION_BITS)).wrapping_add(0x8000) >> 16) as i16
    }
}

impl Add for Vec3 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Neg for Vec3 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

/// A turn about the origin, as a matrix. Make it afresh from its angles in each frame, since rounding adds up over a
/// long chain of [`then`](Self::then).
///
/// ```
/// # use megadrive_math::{Angle, Rotation, Vec3};
/// let quarter = Angle::from_degrees(90);
/// let rotation = Rotation::about_z(quarter).then(&Rotation::about_x(quarter));
/// assert_eq!(rotation.apply(Vec3::new(100, 0, 0)), Vec3::new(0, 0, 100));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("M3D_setRotation", "Transformation3D", "Mat3D_f16", "matrix"))]
pub struct Rotation {
    rows: [Vec3; 3],
}

impl Rotation {
    /// No turn.
    pub const NONE: Self = Self::from_rows([[ONE, 0, 0], [0, ONE, 0], [0, 0, ONE]]);

    #[inline(always)]
    const fn from_rows([[a, b, c], [d, e, f], [g, h, i]]: [[i16; 3]; 3]) -> Self {
        Self { rows: [Vec3::new(a, b, c), Vec3::new(d, e, f), Vec3::new(g, h, i)] }
    }

    /// Turns the y axis toward the z axis.
    #[inline]
    pub const fn about_x(angle: Angle) -> Self {
        let (cos, sin) = angle.direction().to_bits();
        Self::from_rows([[ONE, 0, 0], [0, cos, -sin], [0, sin, cos]])
    }

    /// Turns the z axis toward the x axis.
    #[inline]
    pub const fn about_y(angle: Angle) -> Self {
        let (cos, sin) = angle.direction().to_bits();
        Self::from_rows([[cos, 0, sin], [0, ONE, 0], [-sin, 0, cos]])
    }

    /// Turns the x axis toward the y axis, which is clockwise on the screen.
    #[inline]
    pub const fn about_z(angle: Angle) -> Self {
        let (cos, sin) = angle.direction().to_bits();
        Self::from_rows([[cos, -sin, 0], [sin, cos, 0], [0, 0, ONE]])
    }

    /// This turn, followed by `next`.
    #[inline]
    #[must_use]
    pub fn then(&self, next: &Self) -> Self {
        let columns = self.inverse();
        let [a, b, c] = next.rows;
        Self { rows: [columns.turn(a), columns.turn(b), columns.turn(c)] }
    }

    /// The turn that undoes this one.
    ///
    /// ```
    /// # use megadrive_math::{Angle, Rotation, Vec3};
    /// // The world as it is seen by a camera that has turned to the right.
    /// let view = Rotation::about_y(Angle::from_degrees(90)).inverse();
    /// assert_eq!(view.apply(Vec3::new(500, 0, 0)), Vec3::new(0, 0, 500));
    /// ```
    #[inline]
    #[must_use]
    pub const fn inverse(&self) -> Self {
        let [a, b, c] = self.rows;
        Self::from_rows([[a.x, b.x, c.x], [a.y, b.y, c.y], [a.z, b.z, c.z]])
    }

    /// The vector, turned. It must be no longer than 32,000.
    #[doc(alias("M3D_rotate", "M3D_transform"))]
    #[inline]
    pub fn apply(&self, vector: Vec3) -> Vec3 {
        self.turn(vector)
    }

    /// Always inlined, so that the zeros and ones of a turn about one axis cost no multiplications.
    #[inline(always)]
    fn turn(&self, vector: Vec3) -> Vec3 {
        let [x, y, z] = self.rows;
        Vec3::new(x.along(vector), y.along(vector), z.along(vector))
    }
}

/// Perspective, for a viewer at the origin who looks along the z axis.
///
/// ```
/// # use megadrive_math::{Point, Projection, Vec3};
/// let projection = Projection::new(Point::new(128, 80), 200);
/// assert_eq!(projection.project(Vec3::new(100, -50, 400)), Some(Point::new(178, 55)));
/// assert_eq!(projection.project(Vec3::new(0, 0, -1)), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("M3D_setCamDistance", "M3D_setViewport", "perspective"))]
pub struct Projection {
    center: Point,
    focal_length: i16,
}

impl Projection {
    /// What is straight ahead appears at `center`. At a distance of `focal_length`, a unit is a pixel.
    #[inline]
    pub const fn new(center: Point, focal_length: i16) -> Self {
        Self { center, focal_length }
    }

    /// The pixel at which a place appears, rounded toward the centre. It is `None` if the place is not in front of the
    /// viewer, or is so far to the side that its pixel does not fit a [`Point`].
    #[doc(alias = "M3D_project_s16")]
    #[inline]
    pub fn project(&self, place: Vec3) -> Option<Point> {
        let depth = u32::from(u16::try_from(place.z).ok().filter(|&depth| depth != 0)?);
        let axis = |part: i16, center: i16| {
            let product = muls(part, self.focal_length);
            let size = u16::try_from(product.unsigned_abs() / depth).ok()?;
            if product < 0 { center.checked_sub_unsigned(size) } else { center.checked_add_unsigned(size) }
        };
        Some(Point::new(axis(place.x, self.center.x)?, axis(place.y, self.center.y)?))
    }
}

/// Whether three pixels go round clockwise on the screen. List each face of a solid clockwise as it is seen from
/// outside, and this then says which faces are toward the viewer. The pixels must be within 32,767 of each other.
///
/// ```
/// # use megadrive_math::{Point, is_clockwise};
/// assert!(is_clockwise(Point::new(0, 0), Point::new(10, 0), Point::new(10, 10)));
/// ```
#[doc(alias("BMP_isPolygonCulled", "backface"))]
#[inline]
pub fn is_clockwise(a: Point, b: Point, c: Point) -> bool {
    let (first, second) = (b - a, c - a);
    muls(first.x, second.y) > muls(first.y, second.x)
}
