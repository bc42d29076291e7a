//! The methods that `std` adds to floats.

macro_rules! methods {
    ($type:ident: $($name:ident)+; $($function:ident)+) => {
        impl $type {
            $(#[rustc_allow_incoherent_impl]
            pub const fn $name(self) -> Self {
                core::$type::math::$name(self)
            })+

            #[rustc_allow_incoherent_impl]
            pub const fn mul_add(self, a: Self, b: Self) -> Self {
                core::$type::math::mul_add(self, a, b)
            }

            #[rustc_allow_incoherent_impl]
            pub fn powi(self, n: i32) -> Self {
                core::$type::math::powi(self, n)
            }

            #[rustc_allow_incoherent_impl]
            pub fn sqrt(self) -> Self {
                core::$type::math::sqrt(self)
            }

            #[rustc_allow_incoherent_impl]
            pub fn div_euclid(self, other: Self) -> Self {
                core::$type::math::div_euclid(self, other)
            }

            #[rustc_allow_incoherent_impl]
            pub fn rem_euclid(self, other: Self) -> Self {
                core::$type::math::rem_euclid(self, other)
            }

            #[rustc_allow_incoherent_impl]
            pub fn powf(self, n: Self) -> Self {
                libm::Libm::<Self>::pow(self, n)
            }

            #[rustc_allow_incoherent_impl]
            pub fn ln(self) -> Self {
                libm::Libm::<Self>::log(self)
            }

            #[rustc_allow_incoherent_impl]
            pub fn ln_1p(self) -> Self {
                libm::Libm::<Self>::log1p(self)
            }

            #[rustc_allow_incoherent_impl]
            pub fn exp_m1(self) -> Self {
                libm::Libm::<Self>::expm1(self)
            }

            #[rustc_allow_incoherent_impl]
            pub fn log(self, base: Self) -> Self {
                self.ln() / base.ln()
            }

            #[rustc_allow_incoherent_impl]
            pub fn gamma(self) -> Self {
                libm::Libm::<Self>::tgamma(self)
            }

            #[rustc_allow_incoherent_impl]
            pub fn ln_gamma(self) -> (Self, i32) {
                libm::Libm::<Self>::lgamma_r(self)
            }

            $(#[rustc_allow_incoherent_impl]
            pub fn $function(self) -> Self {
                libm::Libm::<Self>::$function(self)
            })+
        }
    };
}

methods!(f32: floor ceil round round_ties_even trunc fract; exp exp2 log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh);
methods!(f64: floor ceil round round_ties_even trunc fract; exp exp2 log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh);
