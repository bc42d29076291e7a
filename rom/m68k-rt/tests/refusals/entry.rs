#[m68k_rt::entry]
fn returns() {}

#[m68k_rt::entry]
fn returns_a_value() -> u8 {
    0
}

#[m68k_rt::entry]
fn has_a_parameter(_: u8) -> ! {
    loop {}
}

#[m68k_rt::entry]
async fn is_async() -> ! {
    loop {}
}

#[m68k_rt::entry]
unsafe fn is_unsafe() -> ! {
    loop {}
}

#[m68k_rt::entry]
fn is_generic<T>() -> ! {
    loop {}
}

#[m68k_rt::entry(fast)]
fn has_an_argument() -> ! {
    loop {}
}

#[m68k_rt::entry]
struct NoFunction;

#[mega_macros::console_entry]
fn has_no_console() -> ! {
    loop {}
}

fn main() {}
