use core::cmp::Ordering::{self, Equal, Greater, Less};

use crate::shape::Edges;
use crate::{Coordinate, Rect, Vec2};

/// One of the eight outer parts of a box that is cut in three each way. Where an overlap lies among them gives the
/// simple bounce of a bat-and-ball game, which needs no normal.
///
/// ```
/// use megadrive_math::{Point, Rect, Region};
///
/// let (ball, bat) = (Rect::new(100, 190, 12, 12), Rect::new(80, 200, 48, 8));
/// let region = ball.region(&ball.intersection(&bat).unwrap()).unwrap();
/// assert_eq!(region, Region::Bottom);
/// assert_eq!(region.bounce(Point::new(2, 3)), Point::new(2, -3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Region {
    TopLeft,
    Top,
    TopRight,
    Left,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Region {
    /// A corner reverses both speeds, the top or bottom reverses y, and a side reverses x.
    #[inline]
    pub fn bounce<T: Coordinate>(self, velocity: Vec2<T>) -> Vec2<T> {
        self.thirds().bounce(velocity)
    }

    /// Whether the box moves towards this region. Bounce only then, or a box that still overlaps will turn back in.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert!(Region::Bottom.is_ahead(Point::new(2, 3)));
    /// assert!(!Region::Bottom.is_ahead(Point::new(2, -3)));
    /// ```
    #[inline]
    pub fn is_ahead<T: Coordinate>(self, velocity: Vec2<T>) -> bool {
        self.thirds().is_ahead(velocity)
    }

    #[inline(always)]
    fn thirds(self) -> Thirds {
        let (column, row) = match self {
            Self::TopLeft => (Less, Less),
            Self::Top => (Equal, Less),
            Self::TopRight => (Greater, Less),
            Self::Left => (Less, Equal),
            Self::Right => (Greater, Equal),
            Self::BottomLeft => (Less, Greater),
            Self::Bottom => (Equal, Greater),
            Self::BottomRight => (Greater, Greater),
        };
        Thirds { column, row }
    }
}

/// A region or the centre, as how its column and its row compare with the middle ones.
#[derive(Clone, Copy)]
pub(crate) struct Thirds {
    column: Ordering,
    row: Ordering,
}

impl Thirds {
    /// Those of a box in which the middle of an overlap lies.
    #[inline(always)]
    pub fn of(area: &Edges, overlap: &Edges) -> Self {
        let third = |start: i16, end: i16, overlap_start: i16, overlap_end: i16| {
            // Twice the distances from the overlap's middle to each edge. In an outer third, one is under half the other.
            let middle = overlap_start.wrapping_add(overlap_end);
            let before = middle.wrapping_sub(start.wrapping_mul(2)) as u16;
            let after = end.wrapping_mul(2).wrapping_sub(middle) as u16;
            match before.checked_sub(after) {
                None if before < after - before => Less,
                Some(more) if after < more => Greater,
                _ => Equal,
            }
        };
        let column = third(area.left, area.right, overlap.left, overlap.right);
        Self { column, row: third(area.top, area.bottom, overlap.top, overlap.bottom) }
    }

    #[inline(always)]
    pub fn bounce<T: Coordinate>(self, velocity: Vec2<T>) -> Vec2<T> {
        let turned = |third: Ordering, speed: T| if third == Equal { speed } else { T::NOUGHT.minus(speed) };
        Vec2::new(turned(self.column, velocity.x), turned(self.row, velocity.y))
    }

    #[inline(always)]
    pub fn is_ahead<T: Coordinate>(self, velocity: Vec2<T>) -> bool {
        let (x, y) = (velocity.x.to_steps(), velocity.y.to_steps());
        match (self.column, self.row) {
            (Less, Less) => x.saturating_add(y) < 0,
            (Equal, Less) => y < 0,
            (Greater, Less) => x > y,
            (Less, Equal) => x < 0,
            (Equal, Equal) => false,
            (Greater, Equal) => x > 0,
            (Less, Greater) => y > x,
            (Equal, Greater) => y > 0,
            (Greater, Greater) => x.saturating_add(y) > 0,
        }
    }
}

impl Rect {
    /// The region of this box in which the middle of `overlap` lies, or `None` for the centre. The overlap must be
    /// within the box, as an [intersection](Self::intersection) is.
    #[inline]
    pub fn region(&self, overlap: &Self) -> Option<Region> {
        use Region::*;
        const REGIONS: [[Option<Region>; 3]; 3] = [
            [Some(TopLeft), Some(Top), Some(TopRight)],
            [Some(Left), None, Some(Right)],
            [Some(BottomLeft), Some(Bottom), Some(BottomRight)],
        ];
        let Thirds { column, row } = Thirds::of(&Edges::of(self), &Edges::of(overlap));
        REGIONS[(row as i8 + 1) as usize][(column as i8 + 1) as usize]
    }
}
