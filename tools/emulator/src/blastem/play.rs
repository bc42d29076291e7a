//! Playing in a window.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::process::{Complaints, Ending, NO_SOUND_CARD, Terminal, end_with_this_thread, for_each_line, line_buffered};
use super::{BlastEm, Cartridge};
use crate::Region;

impl BlastEm {
    /// Plays a game with the user's own settings, until the window is closed or `stop` is set.
    ///
    /// `show` gets each line that BlastEm prints; see [`Event::parse`](super::Event::parse). BlastEm holds back what it
    /// prints to a pipe, so on a machine without `stdbuf` the lines go straight to standard output instead.
    pub fn play(
        &self,
        cartridge: &Cartridge,
        region: Option<Region>,
        stop: &AtomicBool,
        show: impl FnMut(&str) + Send,
    ) -> Result<()> {
        self.play_with(cartridge, region, stop, Stdio::inherit, show)
    }

    /// As [`Self::play`], but `show` always gets every line. Without `stdbuf`, they come late.
    pub fn play_logged(&self, cartridge: &Cartridge, region: Region, show: impl FnMut(&str) + Send) -> Result<()> {
        self.play_with(cartridge, Some(region), &AtomicBool::new(false), Stdio::piped, show)
    }

    /// `output` is where BlastEm prints on a machine without `stdbuf`.
    fn play_with(
        &self,
        cartridge: &Cartridge,
        region: Option<Region>,
        stop: &AtomicBool,
        output: fn() -> Stdio,
        mut show: impl FnMut(&str) + Send,
    ) -> Result<()> {
        with_or_without_sound(|audio| {
            let mut command = self.command(region);
            command.stdout(output());
            command = line_buffered(&command).unwrap_or(command);
            command.arg(&cartridge.rom).envs(audio);
            end_with_this_thread(&mut command, Ending::Saving, cartridge.lock.as_ref());
            self.play_once(command, stop, &mut show)
        })
    }

    fn play_once(&self, mut command: Command, stop: &AtomicBool, show: impl FnMut(&str) + Send) -> Result<()> {
        let complaints = Complaints::gather(Terminal::attach(&mut command)?.errors);
        if io::stdin().is_terminal() {
            // BlastEm's own debugger reads it.
            command.stdin(Stdio::inherit());
        }
        let status = thread::scope(|scope| {
            let mut running = self.spawn(&mut command)?;
            drop(command);
            let output = running.0.stdout.take();
            scope.spawn(|| output.map(|output| for_each_line(output, show)));
            while !stop.load(Ordering::Relaxed) {
                ensure!(!complaints.has_no_sound_card(), NO_SOUND_CARD);
                if let Some(status) = running.0.try_wait()? {
                    return Ok(Some(status));
                }
                thread::sleep(Duration::from_millis(50));
            }
            running.close();
            Ok(None)
        })?;
        let complaints = complaints.finish()?;
        status
            .filter(|status| !status.success())
            .map_or(Ok(()), |status| bail!("BlastEm stopped ({status}): {complaints}"))
    }
}

/// Tries again with a setting for silence, if BlastEm finds no sound card.
pub(super) fn with_or_without_sound<T>(mut start: impl FnMut(Option<(&str, &str)>) -> Result<T>) -> Result<T> {
    match start(None) {
        Err(error) if error.to_string().contains(NO_SOUND_CARD) => start(Some(("SDL_AUDIODRIVER", "dummy"))),
        result => result,
    }
}
