//! Numbers in decimal, without `core::fmt`.

/// Writes `number` at the end of `buffer` and returns that part.
#[inline]
pub fn decimal(mut number: u32, buffer: &mut [u8; 10]) -> &str {
    let mut start = buffer.len();
    for digit in buffer.iter_mut().rev() {
        // The 68000 divides words in one instruction, and longs in a subroutine.
        let rest = u16::try_from(number).map_or_else(|_| number / 10, |small| (small / 10).into());
        *digit = b'0' + (number as u8).wrapping_sub((rest as u8).wrapping_mul(10));
        (number, start) = (rest, start - 1);
        if number == 0 {
            break;
        }
    }
    // SAFETY: it is ASCII.
    unsafe { core::str::from_utf8_unchecked(&buffer[start..]) }
}

/// Gives `write` the pieces of a number, with zeros in front to make at least `digits` digits.
#[inline]
pub fn padded((negative, magnitude): (bool, u32), digits: u8, mut write: impl FnMut(&str)) {
    if negative {
        write("-");
    }
    let mut buffer = [0; 10];
    let text = decimal(magnitude, &mut buffer);
    (text.len() as u8..digits).for_each(|_| write("0"));
    write(text);
}

/// A whole number of up to 32 bits.
pub trait Number: Copy + sealed::Sealed {}

pub(super) mod sealed {
    pub trait Sealed {
        /// Whether it is negative, and its magnitude.
        fn split(self) -> (bool, u32);
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {}

        impl sealed::Sealed for $type {
            #[inline(always)]
            fn split(self) -> (bool, u32) {
                (i64::from(self) < 0, self.abs_diff(0).into())
            }
        }
    )*};
}

numbers!(u8, i8, u16, i16, u32, i32);
