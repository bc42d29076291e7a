//! The vblank's interrupt. That of the hblank is `hw`'s, and raster effects give it its work.

use crate::hw;
use crate::video::chip::status;
use crate::video::picture::raster;

pub fn connect() {
    hw::connect_vblank(on_vblank);
}

struct Restart;

impl hw::Aside for Restart {
    fn run(_: u16) {
        raster::restart();
    }
}

#[m68k_rt::interrupt(level = 6)]
fn on_vblank() {
    // Genesis Plus GX adds a light gun's level 2 to an H-interrupt's 4, if they come on one line.
    if hw::light::is_on() && hw::h_interrupt_is_on() && status::read() & hw::status::VBLANK == 0 {
        hw::light::on_light();
        return hw::run_h_interrupt();
    }
    // A commit starts the effect itself, after its upload.
    if hw::h_interrupt_is_on() && !status::is_awaited() {
        hw::call_aside::<Restart>(0);
    }
    status::on_vblank();
    super::vdp::call_vblank_handler();
}
