use crate::Fix16;

/// A number that shapes can be measured in: `i16`, `i32` or [`Fix16`]. It cannot be implemented elsewhere.
pub trait Coordinate: Copy + Ord + sealed::Sealed {}

pub(crate) mod sealed {
    pub trait Sealed {
        /// Adds, stopping at the type's limits, so that a shape near them does not wrap to the other side.
        fn offset(self, by: Self) -> Self;
    }
}

macro_rules! coordinates {
    ($($number:ty),*) => {$(
        impl Coordinate for $number {}

        impl sealed::Sealed for $number {
            #[inline]
            fn offset(self, by: Self) -> Self {
                self.saturating_add(by)
            }
        }
    )*};
}

coordinates!(i16, i32, Fix16);
