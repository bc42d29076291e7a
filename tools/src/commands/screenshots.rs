//! `--screenshot`, for `verify` and `profile`.

use anyhow::Result;
use mega_machine::{Machine, Picture};
use mega_toolchain::status;

use super::session::Session;
use crate::files;

/// Writes the chosen frames beside the ROM. They come from a run of their own, which goes exactly as the command's
/// does, but carries on after a crash.
pub fn write(session: &Session) -> Result<()> {
    let mut machine = Machine::new(&session.rom, session.power_on);
    machine.play(session.input.clone());
    for &frame in &session.screenshots {
        while machine.frame() < frame {
            machine.run(1);
            machine.take_events();
        }
        let path = session.path.with_extension(format!("frame-{frame}.png"));
        files::replace_all(&[(path.clone(), encode(&machine.picture())?)])?;
        status::step("Wrote", files::shown(&path));
    }
    Ok(())
}

/// As a PNG file.
pub fn encode(picture: &Picture) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width as u32, picture.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.rgb())?;
    writer.finish()?;
    Ok(bytes)
}
