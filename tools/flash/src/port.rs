//! A serial port whose every wait ends, and whose failures say what happened.

use std::io::{self, ErrorKind};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use serialport::{ClearBuffer, SerialPort};

/// The most that an EverDrive takes in one write.
const LONGEST_WRITE: usize = 8 << 10;
/// Longer than a USB adapter holds back a short message.
const PAUSE: Duration = Duration::from_millis(40);
/// How many times as long as a reply the slow steps may take: erasing, booting a menu, and loading from a card.
const SLOW: u32 = 6;

pub struct Port {
    serial: Option<Box<dyn SerialPort>>,
    path: String,
    timeout: Duration,
    /// What to do if the device stops in the middle of a command.
    pub recovery: &'static str,
}

impl Port {
    pub fn open(path: &str, timeout: Duration) -> Result<Self> {
        let serial = open_raw(path).map_err(|error| cannot_open(path, &error))?;
        Ok(Self { serial: Some(serial), path: path.into(), timeout, recovery: "Plug it in again and retry" })
    }

    /// Closes the port for a device that restarts, and says whether it is back after a while.
    pub fn reopen(&mut self) -> bool {
        self.serial = None;
        thread::sleep(Duration::from_millis(200));
        self.serial = open_raw(&self.path).ok();
        self.serial.is_some()
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    pub fn send(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            let part = &bytes[..bytes.len().min(LONGEST_WRITE)];
            let sent = self.attempt(self.timeout, |serial| serial.write(part)).map_err(|error| self.failure(&error))?;
            bytes = &bytes[sent..];
        }
        Ok(())
    }

    pub fn receive(&mut self, count: usize) -> Result<Vec<u8>> {
        self.receive_within(count, self.timeout).map_err(|error| self.failure(&error))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.receive(1)?[0])
    }

    /// The reply to a step that may take long.
    pub fn receive_slowly(&mut self, count: usize) -> Result<Vec<u8>> {
        self.receive_within(count, self.timeout * SLOW).map_err(|error| self.failure(&error))
    }

    /// Sends a probe to a device of unknown kind. The reply is whatever comes within `timeout`, up to a pause.
    pub fn probe(&mut self, probe: &[u8], length: impl Fn(u8) -> usize, timeout: Duration) -> Result<Vec<u8>> {
        self.listen(PAUSE, 1 << 17)?;
        self.send(probe)?;
        let mut reply = self.listen(timeout, 1)?;
        if let Some(&first) = reply.first() {
            reply.extend(self.listen(timeout, length(first) - 1)?);
            reply.extend(self.listen(PAUSE, 1)?);
        }
        Ok(reply)
    }

    /// Up to `most` bytes, until none comes for `timeout`. A device that chatters is not listened to for ever.
    fn listen(&mut self, timeout: Duration, most: usize) -> Result<Vec<u8>> {
        let (mut heard, deadline) = (Vec::new(), Instant::now() + timeout + Duration::from_secs(1));
        while heard.len() < most && Instant::now() < deadline {
            match self.receive_within(1, timeout) {
                Ok(byte) => heard.extend(byte),
                Err(error) if error.kind() == ErrorKind::TimedOut => break,
                Err(error) => return Err(self.failure(&error)),
            }
        }
        Ok(heard)
    }

    /// The error for a reply that the protocol does not allow.
    pub fn nonsense(&self, reply: &[u8], step: &str) -> Error {
        anyhow!("the device on {} answered {reply:02X?} to {step}, which makes no sense. {}", self.path, self.recovery)
    }

    fn receive_within(&mut self, count: usize, timeout: Duration) -> io::Result<Vec<u8>> {
        let (mut bytes, mut filled) = (vec![0; count], 0);
        while filled < count {
            filled += self.attempt(timeout, |serial| serial.read(&mut bytes[filled..]))?;
        }
        Ok(bytes)
    }

    /// Repeats a read or a write until it has moved some bytes.
    fn attempt(
        &mut self,
        timeout: Duration,
        mut transfer: impl FnMut(&mut dyn SerialPort) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let serial = self.serial.as_deref_mut().ok_or(ErrorKind::NotConnected)?;
        if serial.timeout() != timeout {
            serial.set_timeout(timeout)?;
        }
        let deadline = Instant::now() + timeout;
        loop {
            match transfer(serial) {
                // That is how Windows reports a write that timed out, and Unix a port that has gone.
                Ok(0) => return Err(if cfg!(windows) { ErrorKind::TimedOut } else { ErrorKind::UnexpectedEof }.into()),
                Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {}
                result => return result,
            }
            if Instant::now() > deadline {
                return Err(ErrorKind::TimedOut.into());
            }
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// It is plain text, since a broken pipe as the cause would pass for a closed standard output.
    fn failure(&mut self, error: &io::Error) -> Error {
        // Closing would wait for what cannot be sent, and nothing more should be tried.
        if let Some(serial) = self.serial.take() {
            let _ = serial.clear(ClearBuffer::Output);
        }
        let Self { path, recovery, .. } = self;
        match error.kind() {
            ErrorKind::TimedOut => {
                anyhow!("the device on {path} timed out. {recovery}; if it is only slow, raise `--timeout`")
            }
            _ => anyhow!("the device on {path} was unplugged, or its cable is faulty ({error}). {recovery}"),
        }
    }
}

/// The devices ignore the speed, which the makers' programs leave at this.
fn settings(path: &str) -> serialport::SerialPortBuilder {
    serialport::new(path, 9600)
}

#[cfg(unix)]
fn open_raw(path: &str) -> serialport::Result<Box<dyn SerialPort>> {
    use std::os::fd::AsRawFd;
    let serial = settings(path).open_native()?;
    // The crate's time-out covers only the wait for some room, so a long write to a stalled device would never end.
    // SAFETY: the descriptor is open, and this changes only its flags.
    if unsafe { libc::fcntl(serial.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
        return Err(io::Error::last_os_error().into());
    }
    Ok(Box::new(serial))
}

#[cfg(not(unix))]
fn open_raw(path: &str) -> serialport::Result<Box<dyn SerialPort>> {
    settings(path).open()
}

fn cannot_open(path: &str, error: &serialport::Error) -> Error {
    use serialport::ErrorKind::{Io, NoDevice};
    let fix = match error.kind() {
        Io(ErrorKind::PermissionDenied) if cfg!(target_os = "linux") => {
            "Join the group that owns it, as with `sudo usermod -aG dialout $USER` (`uucp` on Arch), and log in again"
        }
        Io(ErrorKind::PermissionDenied) => "Use an account that may open serial ports",
        NoDevice if cfg!(windows) => "Check that it is plugged in, and close any other program that uses the port",
        NoDevice => "Close the other program that uses the port",
        Io(ErrorKind::NotFound) => "Check the cable; `cargo mega flash --list` shows the ports",
        _ => "Check that it is a serial port; `cargo mega flash --list` shows them",
    };
    anyhow!("cannot open {path}: {error}. {fix}")
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// The command's tests cannot show this, since they may run as root.
    #[test]
    fn missing_permission_names_the_group() {
        let error = serialport::Error::from(io::Error::from_raw_os_error(libc::EACCES));
        let message = cannot_open("PORT", &error).to_string();
        assert!(message.starts_with("cannot open PORT: Permission denied") && message.contains("dialout"), "{message}");
    }
}
