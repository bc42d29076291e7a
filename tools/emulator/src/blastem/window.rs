//! BlastEm in a window on a private X server, for keys and screenshots. It runs in real time, so nothing is frame-exact.

use std::io::{BufRead, BufReader};
use std::path::{self, Path};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};

use super::process::{Complaints, Terminal};
use super::{BlastEm, Running};
use crate::{Picture, Region};

/// BlastEm's settings replace its defaults as a whole, so this holds all that a run needs.
/// With OpenGL off, its screenshots lose every other line.
const SETTINGS: &str = "
bindings {
    keys {
        up gamepads.1.up
        down gamepads.1.down
        left gamepads.1.left
        right gamepads.1.right
        a gamepads.1.a
        b gamepads.1.b
        c gamepads.1.c
        enter gamepads.1.start
        p ui.screenshot
    }
}
io {
    devices {
        1 gamepad6.1
        2 gamepad6.2
    }
}
video {
    gl on
    width 320
}
ui {
    screenshot_path $HOME
    screenshot_template shot.png
}
";

/// The border that BlastEm draws to the left of a 320-pixel picture.
const LEFT_BORDER: usize = 13;

/// A running BlastEm, which ends when this is dropped.
#[derive(Debug)]
pub struct Window {
    // Fields drop in this order.
    blastem: Running,
    display: Display,
    region: Region,
    home: tempfile::TempDir,
}

/// A private X server, which ends when this is dropped.
#[derive(Debug)]
pub struct Display {
    _server: Running,
    /// What `DISPLAY` must be.
    pub name: String,
}

impl Display {
    /// Starts `Xvfb`, with the machine's fonts if it has any. BlastEm's message boxes need those.
    pub fn start() -> Result<Self> {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24"]);
        xvfb.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Running(xvfb.spawn().context("cannot run Xvfb; run tests/setup")?);
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().context("Xvfb has no output")?).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb did not start");
        Ok(Self { _server: server, name: format!(":{}", number.trim()) })
    }
}

impl BlastEm {
    /// Starts a ROM in a window that nobody sees. It needs `Xvfb` and `xdotool`.
    pub fn window(&self, rom: &Path, region: Region) -> Result<Window> {
        let display = Display::start()?;
        let home = tempfile::tempdir()?;
        let mut command = self.isolated_command(Some(region), home.path(), Some(SETTINGS))?;
        command.env("DISPLAY", &display.name).env("SDL_VIDEODRIVER", "x11").arg(path::absolute(rom)?);
        // Xvfb cannot set vsync, which BlastEm warns of.
        Complaints::gather(Terminal::attach(&mut command)?.errors);
        let blastem = self.spawn(command.stdout(Stdio::null()))?;
        let mut window = Window { blastem, display, region, home };
        window.retry("open a window", Window::focus)?;
        Ok(window)
    }
}

impl Window {
    /// Starts to hold a key of pad 1: `Up`, `Down`, `Left`, `Right`, `a`, `b`, `c`, or `Return` for Start.
    pub fn press(&mut self, key: &str) -> Result<()> {
        self.xdotool(&["keydown", key])
    }

    /// Lets go of a key.
    pub fn release(&mut self, key: &str) -> Result<()> {
        self.xdotool(&["keyup", key])
    }

    /// The 320x224 picture as it is now, without the border.
    pub fn screenshot(&mut self) -> Result<Picture> {
        let file = self.home.path().join("shot.png");
        let top_border = if self.region == Region::Europe { 38 } else { 11 };
        let _ = fs::remove_file(&file);
        let whole = self.retry("save a screenshot", |window| {
            window.focus()?;
            window.xdotool(&["key", "p", "sleep", "0.2"])?;
            Picture::load(&file)
        })?;
        Ok(whole.crop(LEFT_BORDER, top_border, 320, 224))
    }

    /// The first screenshot that `wanted` accepts, or an error if none comes within half a minute.
    pub fn wait_for(&mut self, mut wanted: impl FnMut(&Picture) -> bool) -> Result<Picture> {
        self.retry("show the wanted picture", |window| {
            Some(window.screenshot()?).filter(&mut wanted).context("it shows another")
        })
    }

    fn focus(&mut self) -> Result<()> {
        self.xdotool(&["search", "--onlyvisible", "--name", "BlastEm", "windowfocus"])
    }

    fn xdotool(&self, args: &[&str]) -> Result<()> {
        let output = Command::new("xdotool").args(args).env("DISPLAY", &self.display.name).output();
        ensure!(output.context("cannot run xdotool; run tests/setup")?.status.success(), "xdotool {args:?} failed");
        Ok(())
    }

    fn retry<T>(&mut self, goal: &str, mut attempt: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        loop {
            if let Some(status) = self.blastem.0.try_wait()? {
                bail!("BlastEm ended ({status}) before it could {goal}");
            }
            match attempt(self) {
                Err(_) if started.elapsed() < Duration::from_secs(30) => thread::sleep(Duration::from_millis(50)),
                result => return result.with_context(|| format!("BlastEm did not {goal}")),
            }
        }
    }
}
