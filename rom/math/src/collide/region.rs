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
        let back = -velocity;
        match self {
            Self::Top | Self::Bottom => Vec2::new(velocity.x, back.y),
            Self::Left | Self::Right => Vec2::new(back.x, velocity.y),
            _ => back,
        }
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
        let (x, y) = (velocity.x.to_steps(), velocity.y.to_steps());
        match self {
            Self::TopLeft => x.saturating_add(y) < 0,
            Self::Top => y < 0,
            Self::TopRight => x > y,
            Self::Left => x < 0,
            Self::Right => x > 0,
            Self::BottomLeft => y > x,
            Self::Bottom => y > 0,
            Self::BottomRight => x.saturating_add(y) > 0,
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
        let third = |start: i16, size: i16, overlap_start: i16, overlap_size: i16| {
            // Twice the distances from the overlap's middle to each edge. In an outer third, one is under half the other.
            let before = (overlap_start.wrapping_sub(start) as u16).wrapping_mul(2).wrapping_add(overlap_size as u16);
            let after = (size as u16).wrapping_mul(2).wrapping_sub(before);
            if before < after - after / 2 { 0 } else { 1 + usize::from(after < before - before / 2) }
        };
        let row = third(self.top(), self.height(), overlap.top(), overlap.height());
        REGIONS[row][third(self.left(), self.width(), overlap.left(), overlap.width())]
    }
}
