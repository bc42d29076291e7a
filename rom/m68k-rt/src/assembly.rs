//! Assembly on stable Rust, and the runtime's own.

/// [`core::arch::asm!`] for the 68000, without its feature gate.
///
/// The syntax is GNU's Motorola style. The register classes are `reg_data`, `reg_addr` and `reg`.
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
