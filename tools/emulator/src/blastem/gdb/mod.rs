//! BlastEm under a debugger.
//!
//! BlastEm speaks GDB's remote protocol, but quits at a request that it does not know, cannot be interrupted, and runs
//! away from a step over `DBRA`. So GDB talks to a bridge, which asks of BlastEm only what it does well.

mod bridge;
mod packet;
#[cfg(unix)]
mod release;

use std::fs::File;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::play::with_or_without_sound;
use super::process::{Complaints, Ending, Terminal, end_with_this_thread, for_each_line, line_buffered};
use super::{BlastEm, Cartridge, Running};
use crate::Region;
use packet::Stub;

/// On Windows, BlastEm listens here instead of using its standard streams.
const WINDOWS_ADDRESS: &str = "localhost:1234";

/// How to run a ROM under a debugger.
#[derive(Clone, Copy, Debug)]
pub struct Debugging {
    /// The console's region; `None` leaves the choice to the ROM's header.
    pub region: Option<Region>,
    /// Whether to open no window. The game then starts with no saves, and keeps none.
    pub headless: bool,
    /// Where the program has finished reporting a crash.
    pub crash_end: Option<u32>,
    /// Where the compiler's stack checks jump to.
    pub stack_overflow: Option<u32>,
}

/// A BlastEm that waits for its debugger.
struct Held {
    #[cfg_attr(not(unix), expect(dead_code, reason = "dropping it ends BlastEm"))]
    running: Running,
    #[cfg(unix)]
    release: Option<release::Release>,
}

impl Drop for Held {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(release) = self.release.take() {
            release.finish(&mut self.running);
        }
    }
}

impl BlastEm {
    /// Holds a ROM at its first instruction while `debugger` runs, which is given the address to connect GDB to.
    /// `show` gets each line that BlastEm prints; see [`Event::parse`](super::Event::parse).
    ///
    /// From here on this process ignores Ctrl-C, which is the debugger's.
    pub fn debug<T>(
        &self,
        cartridge: &Cartridge,
        options: Debugging,
        mut show: impl FnMut(&str) + Send,
        debugger: impl FnOnce(SocketAddr) -> Result<T>,
    ) -> Result<T> {
        let home = tempfile::tempdir()?;
        let (sender, lines) = mpsc::channel();
        let (held, stub, complaints) = with_or_without_sound(|audio| {
            let mut command = self.command(options.region);
            if options.headless {
                command = self.isolated_command(options.region, home.path(), None)?;
                command.arg("-b").arg(i32::MAX.to_string());
            }
            let mut command = line_buffered(&command).unwrap_or(command);
            command.arg("-D").arg(&cartridge.rom).envs(audio).stdout(Stdio::piped());
            let ending = if options.headless { Ending::Abrupt } else { Ending::Saving };
            end_with_this_thread(&mut command, ending, cartridge.lock.as_ref());
            leave_ctrl_c(&mut command);
            self.start_stub(command, ending, sender.clone())
        })?;
        drop(sender);

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot open a port for the debugger")?;
        let (address, held) = (listener.local_addr()?, Mutex::new(Some(held)));
        let end = || drop(held.lock().map(|mut held| drop(held.take())));
        let result = thread::scope(|scope| {
            scope.spawn(move || lines.iter().for_each(|line| show(&line)));
            scope.spawn(|| {
                // The debugger has its own words for a connection that fails.
                let _ = listener.accept().and_then(|(gdb, _)| bridge::serve(gdb, stub, options));
                end();
            });
            let result = debugger(address);
            end();
            // The bridge may still be waiting for a debugger that never came.
            let _ = TcpStream::connect(address);
            result
        });
        let complaints = complaints.finish()?;
        if !complaints.is_empty() {
            eprintln!("{complaints}");
        }
        result
    }

    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix can let a held BlastEm save"))]
    fn start_stub(
        &self,
        mut command: Command,
        ending: Ending,
        lines: Sender<String>,
    ) -> Result<(Held, Stub, Complaints)> {
        let Terminal { input, errors } = Terminal::attach(&mut command)?;
        let (mut running, complaints) = (self.spawn(&mut command)?, Complaints::gather(errors));
        drop(command);
        #[cfg(unix)]
        let release = match (&running.0.stdout, ending) {
            (Some(output), Ending::Saving) => Some(release::Release::prepare(&running.0, input.try_clone()?, output)?),
            _ => None,
        };
        let mut stub = connect(&mut running, input).map(|(input, output)| Stub::new(input, output, lines.clone()));
        // Where the protocol has a socket, the log has standard output to itself.
        if let Some(output) = running.0.stdout.take() {
            thread::spawn(move || for_each_line(output, |line| _ = lines.send(line.to_owned())));
        }
        let stub = thread::scope(|scope| {
            let answer = scope.spawn(|| stub.take_if(|stub| stub.ask("?").is_ok()));
            while !answer.is_finished() {
                if complaints.has_no_sound_card() {
                    running.kill();
                    break;
                }
                thread::sleep(Duration::from_millis(10));
            }
            answer.join().ok().flatten()
        });
        let held = Held {
            running,
            #[cfg(unix)]
            release,
        };
        let Some(stub) = stub else {
            drop(held);
            bail!("BlastEm did not start its debugger: {}", complaints.finish()?)
        };
        Ok((held, stub, complaints))
    }
}

fn connect(running: &mut Running, input: File) -> Option<(Box<dyn Write + Send>, Box<dyn Read + Send>)> {
    if !cfg!(windows) {
        return Some((Box::new(input), Box::new(running.0.stdout.take()?)));
    }
    let attempt =
        |_| TcpStream::connect(WINDOWS_ADDRESS).inspect_err(|_| thread::sleep(Duration::from_millis(100))).ok();
    let stream = (0..100).find_map(attempt)?;
    stream.set_nodelay(true).ok()?;
    Some((Box::new(stream.try_clone().ok()?), Box::new(stream)))
}

/// Makes this process and the command ignore Ctrl-C.
#[cfg_attr(not(windows), expect(unused_variables, reason = "elsewhere a child inherits the setting"))]
fn leave_ctrl_c(command: &mut Command) {
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200); // CREATE_NEW_PROCESS_GROUP
    // SAFETY: no handler of ours is installed, so no code can run at a bad time.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
}
