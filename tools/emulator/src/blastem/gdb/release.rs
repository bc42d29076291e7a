//! Letting a BlastEm that a debugger holds go on, so that it can end in good order and write its save RAM.
//!
//! While it waits for the debugger it heeds no request to end, so someone must tell it to continue, even after this
//! process has been killed. That is a small shell, which waits for a pipe from this process to close.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::blastem::process::Running;

/// Standard input is the pipe. Standard output leads to BlastEm's input, and standard error from its output.
/// `c` is GDB's request to continue, and it is repeated for each breakpoint, until BlastEm's output ends.
const SCRIPT: &str = r#"trap '' HUP INT TERM
exec 3<&2 2>/dev/null
read -r nothing
kill "$1"
while printf '$c#63'; do :; done &
cat <&3 >/dev/null
kill -KILL $!"#;

pub struct Release(Child);

impl Release {
    pub fn prepare(blastem: &Child, input: File, output: &ChildStdout) -> io::Result<Self> {
        let output: OwnedFd = std::os::fd::AsFd::as_fd(output).try_clone_to_owned()?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "sh", &blastem.id().to_string()]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(input).stderr(output).spawn().map(Self)
    }

    /// Has BlastEm end, and kills it if that takes over half a minute. Only then may it be waited for, since the shell
    /// knows it by its id.
    pub fn finish(mut self, blastem: &mut Running) {
        self.0.stdin.take();
        let started = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) {
            if started.elapsed() > Duration::from_secs(30) {
                blastem.kill();
            }
            thread::sleep(Duration::from_millis(20));
        }
    }
}
