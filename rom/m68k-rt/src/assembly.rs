//! Assembly on stable Rust, and the runtime's own.

/// [`core::arch::asm!`] for the 68000, without its feature gate.
///
/// The syntax is GNU's Motorola style. The register classes are `reg_data`, `reg_addr` and `reg`.
///
/// ```
/// fn swap_halves(mut value: u32) -> u32 {
///     #[cfg(target_arch = "m68k")]
///     // SAFETY: it changes only its operand and the flags.
///     unsafe {
///         m68k_rt::asm!("swap {0}", inout(reg_data) value, options(nomem, nostack));
///     }
///     #[cfg(not(target_arch = "m68k"))]
///     (value = value.rotate_left(16));
///     value
/// }
/// # assert_eq!(swap_halves(0x1234_5678), 0x5678_1234);
/// ```
#[macro_export]
#[cfg_attr(target_arch = "m68k", allow_internal_unstable(asm_experimental_arch))]
macro_rules! asm {
    ($($arguments:tt)*) => {
        ::core::arch::asm!($($arguments)*)
    };
}

/// [`core::arch::global_asm!`] for the 68000, without its feature gate and with the whole instruction set.
///
/// It starts in `.text`. The text is any number of string literals, or one `include_str!` or `concat!`.
///
/// ```
/// #[cfg(target_arch = "m68k")]
/// m68k_rt::global_asm!("answer: moveq #42,d0", "rts");
///
/// unsafe extern "C" {
///     safe fn answer() -> u32;
/// }
/// ```
#[macro_export]
#[cfg_attr(target_arch = "m68k", allow_internal_unstable(asm_experimental_arch))]
macro_rules! global_asm {
    // LLVM reads the text first and knows only part of the instruction set. It skips this block; our assembler
    // defines the name. The blank lines end a quote that LLVM may see in a comment on the last line.
    (@wrap [$($text:expr),+] $($operands:tt)*) => {
        ::core::arch::global_asm!(
            ".ifdef __mega_asm\n.pushsection .text\n.balign 2",
            $($text,)+
            "\n\n.popsection\n.endif",
            $($operands)*
        );
    };
    ($($line:literal),+) => {
        $crate::global_asm!($($line,)+);
    };
    ($($line:literal,)+ $($first:ident $($operands:tt)*)?) => {
        $crate::global_asm!(@wrap [$($line),+] $($first $($operands)*)?);
    };
    ($text:expr $(, $($operands:tt)*)?) => {
        $crate::global_asm!(@wrap [$text] $($($operands)*)?);
    };
}

#[cfg(target_arch = "m68k")]
global_asm!(
    concat!(
        include_str!("../asm/reset.s"),
        include_str!("../asm/fault.s"),
        include_str!("../asm/multiply.s"),
        include_str!("../asm/divide.s"),
        include_str!("../asm/copy.s"),
        include_str!("../asm/fill.s"),
        include_str!("../asm/compare.s"),
    ),
    options(raw)
);
