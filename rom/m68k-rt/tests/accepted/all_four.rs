#![no_main]
#![deny(warnings)]

macro_rules! entry_returning {
    ($output:ty) => {
        /// On the host this is C's `main`.
        #[m68k_rt::entry]
        #[inline(never)]
        pub fn start() -> $output {
            std::process::exit(0)
        }
    };
}

entry_returning!(!);

#[m68k_rt::pre_init]
unsafe fn early() {}

#[m68k_rt::interrupt(level = 7)]
unsafe fn unmaskable() -> () {}

#[forbid(unsafe_code)]
mod safe {
    #[m68k_rt::interrupt(level = 6)]
    fn tick() {}

    #[m68k_rt::fault]
    fn on_fault<'a>(_: &'a m68k_rt::Fault) -> ! {
        m68k_rt::halt()
    }
}
