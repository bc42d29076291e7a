#[m68k_rt::pre_init]
fn is_safe() {}

#[m68k_rt::fault]
fn returns(_: &m68k_rt::Fault) {}

#[m68k_rt::fault]
fn has_the_wrong_parameter(_: u32) -> ! {
    loop {}
}

fn main() {}
