//! The macros through which generated code enters a game.

/// A generated file as a value of `$type`. The `unsafe` stays in here so that games can forbid it.
#[doc(hidden)]
#[macro_export]
macro_rules! __include_as {
    ($type:ty, $file:literal) => {
        // SAFETY: the packer names only arrays of integers, tiles and tracks, in which every bit pattern is valid, and
        // writes them in the target's byte order. `transmute` checks the size.
        unsafe { ::core::mem::transmute::<[u8; size_of::<$type>()], $type>(*include_bytes!($file)) }
    };
}

/// A static that on the console lies in a named section, such as one that the linker may move into a bank.
#[doc(hidden)]
#[macro_export]
macro_rules! __static_in {
    ($section:literal, $static:item) => {
        #[cfg_attr(target_arch = "m68k", unsafe(link_section = $section))]
        $static
    };
}

/// A static whose value `cargo mega` links in.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare {
    ($symbol:literal, $visibility:vis static $name:ident: $type:ty) => {
        // SAFETY: the packer defines the symbol as an immutable static of this type, in the layout that the module checks.
        unsafe extern "Rust" {
            #[link_name = $symbol]
            $visibility safe static $name: $type;
        }
    };
}

/// A [`Packed`](crate::Packed) over a stream from the packer's compressors.
#[doc(hidden)]
#[macro_export]
macro_rules! __packed {
    ($codec:expr, $stream:expr, $len:literal,) => {
        // SAFETY: the packer unpacks every stream that it writes, and compares the result with the original.
        unsafe { $crate::Packed::new_unchecked($codec, $stream, $len) }
    };
}

/// A [`Grid`](crate::Grid) over tables from the packer.
#[doc(hidden)]
#[macro_export]
macro_rules! __grid {
    ($($field:expr,)*) => {
        // SAFETY: the packer checks that every offset in the tables that it writes leads to a whole square.
        unsafe { $crate::Grid::new_unchecked($($field),*) }
    };
}

/// The [`Glyphs`](crate::glyphs::Glyphs) over tables from the packer.
#[doc(hidden)]
#[macro_export]
macro_rules! __glyphs {
    ($($table:expr,)*) => {
        // SAFETY: the packer makes every table from one list of glyphs, and cuts each drawing to its glyph's size.
        unsafe { $crate::glyphs::Glyphs::new_unchecked($($table),*) }
    };
}

/// `count` items from `first` on, in a constant.
#[doc(hidden)]
pub const fn __part<T>(items: &[T], first: usize, count: usize) -> &[T] {
    items.split_at(first).1.split_at(count).0
}

/// Bytes at an even address.
#[doc(hidden)]
#[repr(C, align(2))]
pub struct __Even<T>(pub T);
