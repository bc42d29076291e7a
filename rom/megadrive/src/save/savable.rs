//! How values become bytes: the same on the console and the host, whatever the compiler makes of a type's layout.

use core::mem::MaybeUninit;
use core::slice;

use super::description::{Kind, Step, shape};
use super::{Reader, Writer};
use crate::input::Buttons;
use crate::math::{Angle, FastFix16, FastFix32, Fix16, Fix32, Vec2};

/// A value that can be part of a save. Derive it, or write it in terms of other values:
///
/// ```
/// use megadrive::save::{Reader, Savable, Writer};
///
/// struct Lives(u8);
///
/// impl Savable for Lives {
///     const MAX_SIZE: usize = u8::MAX_SIZE;
///
///     fn encode(&self, writer: &mut Writer) {
///         writer.write(&self.0);
///     }
///
///     fn decode(reader: &mut Reader) -> Option<Self> {
///         reader.read().filter(|lives| *lives <= 9).map(Lives)
///     }
/// }
/// ```
pub trait Savable: Sized {
    /// The most bytes that [`encode`](Self::encode) writes.
    const MAX_SIZE: usize;

    /// See `description::shape`.
    #[doc(hidden)]
    const SHAPE: u32 = 0;

    /// The kind of a type whose bytes in memory are the ones that are saved, so that many can be copied at once.
    /// Other crates cannot name its type, and so cannot set it.
    #[doc(hidden)]
    const PLAIN: Option<Kind> = None;

    /// Writes the value.
    fn encode(&self, writer: &mut Writer);

    /// Reads what [`encode`](Self::encode) wrote, or returns `None` if the bytes are no such value.
    fn decode(reader: &mut Reader) -> Option<Self>;
}

macro_rules! numbers {
    ($($type:ty: $kind:ident),*) => {$(
        impl Savable for $type {
            const MAX_SIZE: usize = size_of::<Self>();
            const SHAPE: u32 = shape("", &[Kind::$kind as u32]);
            const PLAIN: Option<Kind> =
                if cfg!(target_endian = "big") || size_of::<Self>() == 1 { Some(Kind::$kind) } else { None };

            #[inline(never)]
            fn encode(&self, writer: &mut Writer) {
                writer.value(Kind::$kind, self.to_be_bytes());
            }

            #[inline(never)]
            fn decode(reader: &mut Reader) -> Option<Self> {
                reader.value(Kind::$kind).map(Self::from_be_bytes)
            }
        }
    )*};
}
numbers!(u8: U8, i8: I8, u16: U16, i16: I16, u32: U32, i32: I32, u64: U64, i64: I64, u128: U128, i128: I128);
numbers!(f32: F32, f64: F64);

impl Savable for bool {
    const MAX_SIZE: usize = 1;
    const SHAPE: u32 = shape("", &[Kind::Bool as u32]);
    const PLAIN: Option<Kind> = Some(Kind::Bool);

    #[inline(never)]
    fn encode(&self, writer: &mut Writer) {
        writer.value(Kind::Bool, [u8::from(*self)]);
    }

    #[inline(never)]
    fn decode(reader: &mut Reader) -> Option<Self> {
        reader.value(Kind::Bool).and_then(|[byte]| byte.try_into().ok())
    }
}

/// Saves each type as a number, by two conversions of which the second may fail.
macro_rules! saved_as {
    ($($type:ty as $saved:ty, $kind:ident: $to:expr, $from:expr;)*) => {$(
        impl Savable for $type {
            const MAX_SIZE: usize = size_of::<$saved>();
            const SHAPE: u32 = shape("", &[Kind::$kind as u32]);

            #[inline(never)]
            fn encode(&self, writer: &mut Writer) {
                let to: fn(Self) -> $saved = $to;
                writer.value(Kind::$kind, to(*self).to_be_bytes());
            }

            #[inline(never)]
            fn decode(reader: &mut Reader) -> Option<Self> {
                reader.value(Kind::$kind).map(<$saved>::from_be_bytes).and_then($from)
            }
        }
    )*};
}
saved_as! {
    char as u32, Char: u32::from, char::from_u32;
    usize as u32, U32: |size| size.try_into().expect("a `usize` has 32 bits on the console"), |size| Some(size as usize);
    isize as i32, I32: |size| size.try_into().expect("an `isize` has 32 bits on the console"), |size| Some(size as isize);
    Buttons as u16, Buttons: Buttons::to_bits, |bits| Some(Buttons::from_bits(bits));
    Fix16 as i16, Fix16: Fix16::to_bits, |bits| Some(Fix16::from_bits(bits));
    Fix32 as i32, Fix32: Fix32::to_bits, |bits| Some(Fix32::from_bits(bits));
    FastFix16 as i16, FastFix16: FastFix16::to_bits, |bits| Some(FastFix16::from_bits(bits));
    FastFix32 as i32, FastFix32: FastFix32::to_bits, |bits| Some(FastFix32::from_bits(bits));
    Angle as u16, Angle: Angle::steps, |steps: u16| Some(Angle::from_steps(steps.cast_signed()));
}

impl<T: Savable> Savable for Vec2<T> {
    const MAX_SIZE: usize = 2 * T::MAX_SIZE;
    const SHAPE: u32 = shape("<Vec2>", &[T::SHAPE]);

    fn encode(&self, writer: &mut Writer) {
        writer.write(&self.x);
        writer.write(&self.y);
    }

    fn decode(reader: &mut Reader) -> Option<Self> {
        Some(Self { x: reader.read()?, y: reader.read()? })
    }
}

impl<T: Savable> Savable for Option<T> {
    const MAX_SIZE: usize = 1 + T::MAX_SIZE;
    const SHAPE: u32 = shape("<Option>", &[T::SHAPE]);

    fn encode(&self, writer: &mut Writer) {
        writer.value(Kind::IsSome, [self.is_some().into()]);
        self.iter().for_each(|value| writer.write(value));
    }

    fn decode(reader: &mut Reader) -> Option<Self> {
        let [is_some] = reader.value(Kind::IsSome)?;
        Some(if is_some.try_into().ok()? { Some(reader.read()?) } else { None })
    }
}

/// How `count` items change the description, if they are copied at once. Other items describe themselves.
const fn plain_step<T: Savable>(count: usize) -> Step {
    match T::PLAIN {
        Some(kind) => Step::of(kind, size_of::<T>()).repeated(count),
        None => Step::NONE,
    }
}

#[inline(always)]
fn encode_items<T: Savable>(items: &[T], writer: &mut Writer) {
    if T::PLAIN.is_none() {
        return items.iter().for_each(|item| writer.write(item));
    }
    // SAFETY: a plain type is a number or a `bool`, which has no padding.
    writer.bytes(unsafe { slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) });
}

/// Fills all of `items`, or leaves nothing in them that needs dropping.
#[inline(always)]
fn decode_items<T: Savable>(items: &mut [MaybeUninit<T>], reader: &mut Reader) -> Option<()> {
    if let Some(kind) = T::PLAIN {
        // SAFETY: uninitialised memory may hold any bytes.
        let bytes = unsafe { slice::from_raw_parts_mut(items.as_mut_ptr().cast(), size_of_val(items)) };
        reader.bytes(bytes)?;
        // SAFETY: every byte has been written.
        let is_valid =
            kind != Kind::Bool || unsafe { bytes.assume_init_ref() }.iter().fold(0, |all, byte| all | byte) < 2;
        return is_valid.then_some(());
    }
    for (index, item) in items.iter_mut().enumerate() {
        let Some(value) = reader.read() else {
            // SAFETY: the items before this one have been written.
            unsafe { items[..index].assume_init_drop() };
            return None;
        };
        item.write(value);
    }
    Some(())
}

impl<T: Savable, const N: usize> Savable for [T; N] {
    const MAX_SIZE: usize = N * T::MAX_SIZE;
    const SHAPE: u32 = shape("<array>", &[T::SHAPE, N as u32]);

    fn encode(&self, writer: &mut Writer) {
        encode_items(self, writer);
        writer.description.add(const { plain_step::<T>(N).then(Step::END) });
    }

    fn decode(reader: &mut Reader) -> Option<Self> {
        // Built in place, since a large save has no room on the stack for further copies.
        let mut items = [const { MaybeUninit::<T>::uninit() }; N];
        decode_items(&mut items, reader)?;
        reader.description.add(const { plain_step::<T>(N).then(Step::END) });
        // SAFETY: every item has been written, and `items` drops none of them.
        Some(unsafe { items.as_ptr().cast::<Self>().read() })
    }
}

fn encode_list<T: Savable>(items: &[T], writer: &mut Writer) {
    writer.value(Kind::Length, (items.len() as u16).to_be_bytes());
    encode_items(items, writer);
    items.iter().for_each(|_| writer.description.add(const { plain_step::<T>(1) }));
}

impl<T: Savable, const N: usize> Savable for heapless::Vec<T, N> {
    const MAX_SIZE: usize = 2 + N * T::MAX_SIZE;
    const SHAPE: u32 = shape("<Vec>", &[T::SHAPE, N as u32]);

    fn encode(&self, writer: &mut Writer) {
        encode_list(self, writer);
    }

    fn decode(reader: &mut Reader) -> Option<Self> {
        let (mut items, length) = (Self::new(), u16::from_be_bytes(reader.value(Kind::Length)?));
        decode_items(items.spare_capacity_mut().get_mut(..length.into())?, reader)?;
        (0..length).for_each(|_| reader.description.add(const { plain_step::<T>(1) }));
        // SAFETY: so many items have been written.
        unsafe { items.set_len(length.into()) };
        Some(items)
    }
}

impl<const N: usize> Savable for heapless::String<N> {
    const MAX_SIZE: usize = 2 + N;
    const SHAPE: u32 = shape("<String>", &[N as u32]);

    fn encode(&self, writer: &mut Writer) {
        encode_list(self.as_bytes(), writer);
    }

    fn decode(reader: &mut Reader) -> Option<Self> {
        Self::from_utf8(reader.read()?).ok()
    }
}

macro_rules! tuples {
    ($(($($index:tt $type:ident),*))*) => {$(
        impl<$($type: Savable),*> Savable for ($($type,)*) {
            const MAX_SIZE: usize = 0 $(+ $type::MAX_SIZE)*;
            const SHAPE: u32 = shape("()", &[$($type::SHAPE),*]);

            fn encode(&self, writer: &mut Writer) {
                $(writer.write(&self.$index);)*
                writer.end_tuple();
            }

            fn decode(reader: &mut Reader) -> Option<Self> {
                let tuple = ($(reader.read::<$type>()?,)*);
                reader.end_tuple();
                Some(tuple)
            }
        }
    )*};
}
tuples!((0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D));
