//! The whole API of a fixed-point type. Products, quotients and roots come from `word` or `long`, by the type's size.

macro_rules! fixed_point {
    (
        $Fix:ident($Inner:ident, $Bits:ident) in $size:ident, steps = $steps:literal, min = $min:literal, max = $max:literal,
        sgdk = [$lit:literal, $floor:literal, $mul:literal, $div:literal $(, $sin:literal, $cos:literal $(, $sqrt:literal)?)?]
    ) => {
        impl $Fix {
            /// 0.
            pub const ZERO: Self = Self($Inner::ZERO);
            /// 1.
            pub const ONE: Self = Self($Inner::ONE);
            #[doc = concat!($min, ".")]
            pub const MIN: Self = Self($Inner::MIN);
            #[doc = concat!($max, ".")]
            pub const MAX: Self = Self($Inner::MAX);

            pub(crate) const FRACTION_BITS: u32 = $Inner::FRAC_NBITS;

            /// The nearest value to a literal such as `"0.75"`. The compiler works it out, so it costs no cycles.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!(N::lit(\"0.75\"), N::from_int(3).div_int(4));")]
            ///
            /// # Panics
            /// If the text is not a number in range. In a constant, that fails the build.
            #[doc(alias = $lit)]
            #[inline(always)]
            pub const fn lit(text: &str) -> Self {
                match super::literal::read(text, Self::FRACTION_BITS) {
                    Some(bits) if bits as $Bits as i64 == bits => Self::from_bits(bits as $Bits),
                    _ => Self($Inner::lit(text)),
                }
            }

            /// A whole number. Out of range it overflows as the operators do, and in a constant it fails the build.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!(N::from_int(-3).to_string(), \"-3\");")]
            #[inline]
            #[track_caller]
            pub const fn from_int(whole: $Bits) -> Self {
                Self::rescaled(whole as i32, 0)
            }

            /// [`Self::from_int`] of the `i16` that shapes and sprites use.
            #[inline]
            #[track_caller]
            pub const fn from_pixel(pixel: i16) -> Self {
                Self::from_int(pixel as $Bits)
            }

            #[doc = concat!("That many ", $steps, ".")]
            #[inline]
            pub const fn from_bits(bits: $Bits) -> Self {
                Self($Inner::from_bits(bits))
            }

            #[doc = concat!("The value in ", $steps, ".")]
            #[inline]
            pub const fn to_bits(self) -> $Bits {
                self.0.to_bits()
            }

            /// From a number with another count of fraction bits, rounded down.
            #[inline(always)]
            #[track_caller]
            const fn rescaled(bits: i32, fraction_bits: u32) -> Self {
                let up = Self::FRACTION_BITS.saturating_sub(fraction_bits);
                let kept = bits >> fraction_bits.saturating_sub(Self::FRACTION_BITS);
                let result = (kept << up) as $Bits;
                super::check_overflow(result as i32 >> up != kept);
                Self::from_bits(result)
            }

            fixed_point!(@to to_fix16 -> Fix16);
            fixed_point!(@to to_fix32 -> Fix32);
            fixed_point!(@to to_fast_fix16 -> FastFix16);
            fixed_point!(@to to_fast_fix32 -> FastFix32);

            /// The largest whole number that is not greater.
            ///
            #[doc = fixed_point!(@example $Fix, "let n = N::lit(\"-2.5\");\nassert_eq!([n.floor(), n.trunc(), n.round()], [-3, -2, -3]);")]
            #[doc(alias = $floor)]
            #[inline]
            pub const fn floor(self) -> $Bits {
                self.to_bits() >> Self::FRACTION_BITS
            }

            /// The pixel that a position lies in: [`Self::floor`] as the `i16` that shapes and sprites take. Out of
            /// that range it overflows as the operators do.
            #[inline]
            #[track_caller]
            pub const fn pixel(self) -> i16 {
                let pixel = self.floor() as i16;
                super::check_overflow(pixel as $Bits != self.floor());
                pixel
            }

            /// The whole part, dropping the fraction.
            #[inline]
            pub const fn trunc(self) -> $Bits {
                self.to_bits() / (1 << Self::FRACTION_BITS)
            }

            /// The nearest whole number; halves go away from zero.
            #[doc(alias("F16_toRoundedInt", "F32_toRoundedInt"))]
            #[inline]
            pub const fn round(self) -> $Bits {
                let half = 1 << (Self::FRACTION_BITS - 1);
                let magnitude = ((self.to_bits().unsigned_abs() + half) >> Self::FRACTION_BITS) as $Bits;
                if self.to_bits() < 0 { -magnitude } else { magnitude }
            }

            /// The magnitude. That of [`Self::MIN`] overflows, as it does for Rust's integers.
            #[inline]
            #[must_use]
            pub const fn abs(self) -> Self {
                Self::from_bits(self.to_bits().abs())
            }

            /// The quotient by a whole number, rounded toward zero. The product is written `whole * number`.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!((3 * N::ONE).div_int(2), N::lit(\"1.5\"));")]
            ///
            /// # Panics
            /// If `whole` is 0.
            #[inline(always)]
            #[must_use]
            #[track_caller]
            pub const fn div_int(self, whole: $Bits) -> Self {
                super::check_overflow(self.to_bits() == $Bits::MIN && whole == -1);
                Self::from_bits(self.to_bits().wrapping_div(whole))
            }

            /// The square root, rounded down.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!(N::lit(\"6.25\").sqrt(), N::lit(\"2.5\"));")]
            ///
            /// # Panics
            /// If the number is negative.
            $($(#[doc(alias = $sqrt)])?)?
            #[inline]
            #[must_use]
            #[track_caller]
            pub const fn sqrt(self) -> Self {
                match self.checked_sqrt() {
                    Some(root) => root,
                    None => panic!("square root of a negative number"),
                }
            }

            /// The square root, rounded down, or `None` of a negative number.
            #[inline]
            pub const fn checked_sqrt(self) -> Option<Self> {
                match self.to_bits() {
                    ..0 => None,
                    bits => Some(Self::from_bits(super::$size::root::<{ Self::FRACTION_BITS }>(bits))),
                }
            }

            /// The nearest value to the sine.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!(N::sin(megadrive_math::Angle::DOWN), N::ONE);")]
            $(#[doc(alias = $sin)])?
            #[inline]
            pub const fn sin(angle: $crate::Angle) -> Self {
                Self::from_bits(angle.sine::<{ Self::FRACTION_BITS }>() as $Bits)
            }

            /// The nearest value to the cosine.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!(N::cos(megadrive_math::Angle::LEFT), -N::ONE);")]
            $(#[doc(alias = $cos)])?
            #[inline]
            pub const fn cos(angle: $crate::Angle) -> Self {
                Self::sin(angle.quarter_on())
            }

            /// The value that is `t` of the way to another, rounded down: `self` at 0, and `to` at 1. A result that
            /// does not fit saturates.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!(N::ONE.lerp(N::from_int(9), N::lit(\"0.25\")), N::from_int(3));")]
            #[inline]
            #[must_use]
            pub const fn lerp(self, to: Self, t: Self) -> Self {
                let [from, to, t] = [self.to_bits() as i32, to.to_bits() as i32, t.to_bits() as i32];
                Self::from_bits(super::$size::saturate(super::long::lerp::<{ Self::FRACTION_BITS }>(from, to, t)))
            }

            fixed_point!(@forms "+", checked_add, saturating_add, wrapping_add);
            fixed_point!(@forms "-", checked_sub, saturating_sub, wrapping_sub);
            fixed_point!(@forms "*", checked_mul, saturating_mul);

            /// `self * other`, wrapping on overflow in every profile.
            #[doc(alias = $mul)]
            #[inline(always)]
            #[must_use]
            pub const fn wrapping_mul(self, other: Self) -> Self {
                Self::from_bits(super::$size::product::<{ Self::FRACTION_BITS }>(self.to_bits(), other.to_bits()))
            }

            /// `self / other`, wrapping on overflow in every profile.
            #[doc(alias = $div)]
            #[inline(always)]
            #[must_use]
            #[track_caller]
            pub const fn wrapping_div(self, other: Self) -> Self {
                Self::from_bits(super::$size::quotient::<{ Self::FRACTION_BITS }>(self.to_bits(), other.to_bits()))
            }

            /// `self / other`, or `None` if there is no such value in range.
            ///
            #[doc = fixed_point!(@example $Fix, "assert_eq!(N::ONE.checked_div(N::ZERO), None);")]
            #[inline]
            pub const fn checked_div(self, other: Self) -> Option<Self> {
                if self.has_quotient(other) { Some(self.wrapping_div(other)) } else { None }
            }

            /// `self / other`, stopping at [`Self::MIN`] and [`Self::MAX`].
            #[inline]
            #[must_use]
            #[track_caller]
            pub const fn saturating_div(self, other: Self) -> Self {
                match self.has_quotient(other) || other.to_bits() == 0 {
                    true => self.wrapping_div(other),
                    false if self.to_bits() ^ other.to_bits() < 0 => Self::MIN,
                    false => Self::MAX,
                }
            }

            /// Whether `self / other` exists and is in range. This takes no division.
            #[inline(always)]
            const fn has_quotient(self, other: Self) -> bool {
                const WHOLE_BITS: u32 = $Bits::BITS - 1 - $Fix::FRACTION_BITS;
                let (dividend, divisor) = (self.to_bits().unsigned_abs(), other.to_bits().unsigned_abs());
                // How many times the quotient holds the size of `MIN`. Of those that hold it once, only `MIN` fits.
                let (excess, rest) = (dividend >> WHOLE_BITS, dividend & ((1 << WHOLE_BITS) - 1));
                let is_negative = self.to_bits() ^ other.to_bits() < 0;
                excess < divisor || (excess == divisor && is_negative && rest << Self::FRACTION_BITS < divisor)
            }
        }

        impl $crate::Vec2<$Fix> {
            /// The pixel that this position lies in.
            #[inline]
            #[track_caller]
            pub const fn floor(self) -> $crate::Point {
                $crate::Point::new(self.x.pixel(), self.y.pixel())
            }

            fixed_point!(@vector to_fix16 -> Fix16, to_fix32 -> Fix32, to_fast_fix16 -> FastFix16, to_fast_fix32 -> FastFix32);
        }

        fixed_point!(@operator $Fix, Add::add, AddAssign::add_assign, |a, b: $Fix| $Fix::from_bits(a.to_bits() + b.to_bits()));
        fixed_point!(@operator $Fix, Sub::sub, SubAssign::sub_assign, |a, b: $Fix| $Fix::from_bits(a.to_bits() - b.to_bits()));
        fixed_point!(@operator $Fix, Shl::shl, ShlAssign::shl_assign, |a, b: u32| $Fix::from_bits(a.to_bits() << b));
        fixed_point!(@operator $Fix, Shr::shr, ShrAssign::shr_assign, |a, b: u32| $Fix::from_bits(a.to_bits() >> b));
        fixed_point!(@operator $Fix, Mul::mul, MulAssign::mul_assign, |a, b: $Fix| {
            let exact = (a.to_bits() as i64).wrapping_mul(b.to_bits() as i64) >> $Fix::FRACTION_BITS;
            super::check_overflow(exact as $Bits as i64 != exact);
            a.wrapping_mul(b)
        });
        fixed_point!(@operator $Fix, Div::div, DivAssign::div_assign, |a, b: $Fix| {
            let quotient = a.wrapping_div(b);
            super::check_overflow(!a.has_quotient(b));
            quotient
        });

        // The integer goes first: with a second `Mul` on this type, `x * y.into()` could not infer its type.
        impl core::ops::Mul<$Fix> for $Bits {
            type Output = $Fix;

            #[inline(always)]
            #[track_caller]
            fn mul(self, number: $Fix) -> $Fix {
                $Fix::from_bits(self * number.to_bits())
            }
        }

        impl core::ops::Neg for $Fix {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                Self::from_bits(-self.to_bits())
            }
        }

        impl From<$Inner> for $Fix {
            #[inline]
            fn from(number: $Inner) -> Self {
                Self(number)
            }
        }

        impl From<$Fix> for $Inner {
            #[inline]
            fn from(number: $Fix) -> Self {
                number.0
            }
        }

        impl core::fmt::Display for $Fix {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Display::fmt(&self.0, formatter)
            }
        }

        impl core::fmt::Debug for $Fix {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Display::fmt(self, formatter)
            }
        }
    };

    (@example $Fix:ident, $code:literal) => {
        concat!("```\nuse megadrive_math::", stringify!($Fix), " as N;\n\n", $code, "\n```")
    };

    (@to $convert:ident -> $To:ident) => {
        #[doc = concat!("The same number as a [`", stringify!($To), "`], rounded down. Out of range it overflows as the operators do.")]
        #[inline]
        #[must_use]
        #[track_caller]
        pub const fn $convert(self) -> $To {
            $To::rescaled(self.to_bits() as i32, Self::FRACTION_BITS)
        }
    };

    (@vector $($convert:ident -> $To:ident),*) => {$(
        #[doc = concat!("The same vector in [`", stringify!($To), "`], rounded down. Out of range it overflows as the operators do.")]
        #[inline]
        #[must_use]
        #[track_caller]
        pub const fn $convert(self) -> $crate::Vec2<$To> {
            $crate::Vec2::new(self.x.$convert(), self.y.$convert())
        }
    )*};

    (@forms $sign:literal, $checked:ident, $saturating:ident $(, $wrapping:ident)?) => {
        #[doc = concat!("`self ", $sign, " other`, or `None` if there is no such value in range.")]
        #[inline]
        pub const fn $checked(self, other: Self) -> Option<Self> {
            match self.0.$checked(other.0) {
                Some(result) => Some(Self(result)),
                None => None,
            }
        }

        #[doc = concat!("`self ", $sign, " other`, stopping at [`Self::MIN`] and [`Self::MAX`].")]
        #[inline]
        #[must_use]
        pub const fn $saturating(self, other: Self) -> Self {
            Self(self.0.$saturating(other.0))
        }

        $(
            #[doc = concat!("`self ", $sign, " other`, wrapping on overflow in every profile.")]
            #[inline]
            #[must_use]
            pub const fn $wrapping(self, other: Self) -> Self {
                Self(self.0.$wrapping(other.0))
            }
        )?
    };

    (@operator $Fix:ident, $Op:ident::$op:ident, $Assign:ident::$assign:ident, |$a:ident, $b:ident: $Other:ty| $result:expr) => {
        impl core::ops::$Op<$Other> for $Fix {
            type Output = Self;

            #[inline(always)]
            #[track_caller]
            fn $op(self, $b: $Other) -> Self {
                let $a = self;
                $result
            }
        }

        impl core::ops::$Assign<$Other> for $Fix {
            #[inline(always)]
            #[track_caller]
            fn $assign(&mut self, other: $Other) {
                *self = core::ops::$Op::$op(*self, other);
            }
        }
    };
}
