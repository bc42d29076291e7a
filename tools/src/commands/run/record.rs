//! Turns what a game logs of its pads into an input script.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use mega_emulator::{Event, Region};
use mega_input_script::{Recording, Script};
use mega_toolchain::status;

use crate::files;

/// Has the library log the pads. `megadrive`'s `input/record.rs` describes the lines.
pub const FEATURE: &str = "megadrive/record";

/// Writes the file again after each line, so that it is whole however the run ends.
pub struct Recorder {
    path: PathBuf,
    script: Script,
    /// The number of the last read that the game has logged.
    last_read: Option<u32>,
    was_reset: bool,
    written: Result<()>,
}

impl Recorder {
    pub fn new(path: PathBuf, region: Region) -> Result<Self> {
        let script = Script::parse(&format!("recording 0 {region}"))?;
        // A file that cannot be written is better found now than after the play.
        files::replace_all(&[(path.clone(), script.to_string())])?;
        Ok(Self { path, script, last_read: None, was_reset: false, written: Ok(()) })
    }

    /// Takes any line of BlastEm's, and says whether it was for the recording.
    pub fn take(&mut self, line: &str) -> bool {
        let Some([read, frame, held]) = numbers(line) else { return false };
        // A reset starts the game's count again. A replay cannot reset, so the recording ends there.
        self.was_reset |= self.last_read.is_some_and(|last| read <= last);
        if self.was_reset {
            return true;
        }
        self.last_read = Some(read);
        // The last line is there to give the length, and stays only if it is a change.
        let Script { changes, recording } = &mut self.script;
        if changes.last_chunk().is_some_and(|[(_, before), (_, last)]| before == last) {
            changes.pop();
        }
        changes.push((read, [(held >> 16) as u16, held as u16]));
        *recording = recording.map(|recording| Recording { frames: frame, ..recording });
        self.written = files::replace_all(&[(self.path.clone(), self.script.to_string())]);
        true
    }

    /// Says what was written.
    pub fn finish(self) -> Result<()> {
        self.written?;
        ensure!(self.last_read.is_some(), "the game never read the pads, so nothing was recorded");
        if self.was_reset {
            status::warning("the recording ends where the console was reset");
        }
        status::step("Recorded", files::shown(&self.path));
        Ok(())
    }
}

fn numbers(line: &str) -> Option<[u32; 3]> {
    let Event::Message(text) = Event::parse(line)? else { return None };
    let digits: &str = text.strip_prefix("@pads").filter(|digits| digits.len() == 24)?;
    let all: u128 = u128::from_str_radix(digits, 16).ok()?;
    Some([all >> 64, all >> 32, all].map(|part| part as u32))
}
