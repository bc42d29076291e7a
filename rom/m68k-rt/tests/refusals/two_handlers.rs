#[m68k_rt::interrupt(level = 6)]
fn first() {}

#[m68k_rt::interrupt(level = 6)]
fn second() {}

fn main() {}
