#[m68k_rt::interrupt]
fn has_no_level() {}

#[m68k_rt::interrupt(level = 8)]
fn has_no_such_level() {}

#[m68k_rt::interrupt(level = 7)]
fn is_unmaskable_but_safe() {}

#[m68k_rt::interrupt(level = 6)]
fn returns_a_value() -> bool {
    true
}

struct Game;

impl Game {
    #[m68k_rt::interrupt(level = 4)]
    fn is_a_method(&self) {}
}

fn main() {}
