//! The part of each asset that goes straight to the linker.
//!
//! An asset is a struct of small facts, which are ordinary Rust, with a handle to the rest. The packer writes the rest as
//! bytes, so all its types are `repr(C)` or `repr(u8)`, and `tools/assets/src/output` names their fields in order.

/// Lets the fields of an asset's linked part be read as the asset's own.
macro_rules! deref_to_data {
    ($asset:ty, $data:ty) => {
        impl core::ops::Deref for $asset {
            type Target = $data;

            #[inline(always)]
            fn deref(&self) -> &$data {
                self.data
            }
        }
    };
}

pub(crate) use deref_to_data;

// What the packer assumes of layouts that Rust does not promise. The generated module checks the structs.
#[cfg(target_arch = "m68k")]
// SAFETY: the values are only read as integers, while compiling, where a wrong guess is an error.
const _: () = unsafe {
    use core::mem::transmute;

    use crate::Class;

    let slice: *const [u8] = core::ptr::slice_from_raw_parts(core::ptr::without_provenance(2), 3);
    assert!(matches!(transmute::<*const [u8], [u32; 2]>(slice), [2, 3]));
    assert!(matches!(transmute::<*const str, [u32; 2]>(slice as *const str), [2, 3]));
    assert!(matches!(transmute::<Option<Class>, [u16; 2]>(Some(Class(7))), [1, 7]));
    assert!(*core::ptr::from_ref(&None::<Class>).cast::<u16>() == 0);
};
