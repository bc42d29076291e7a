//! BlastEm as a child process. It writes its save RAM only when it exits in good order, so it must always get to.

use std::fs::File;
use std::io::{self, Read};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

/// A child process that does not outlive its owner.
#[derive(Debug)]
pub(super) struct Running(pub(super) Child);

impl Running {
    /// Also kills its process group, if it leads one: a message box is a process of its own, which shares its pipes.
    pub(super) fn kill(&mut self) {
        #[cfg(unix)]
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            // SAFETY: the child has not been waited for, so the id is still its own.
            unsafe { libc::kill(-(self.0.id() as libc::pid_t), libc::SIGKILL) };
        }
        let _ = self.0.kill();
    }

    /// Asks BlastEm to write its save RAM and end, where the system has a way to ask, and gives it half a minute to.
    pub(super) fn close(mut self) {
        #[cfg(unix)]
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            // SAFETY: the child has not been waited for, so the id is still its own.
            unsafe { libc::kill(self.0.id() as libc::pid_t, libc::SIGTERM) };
        }
        for _ in 0..if cfg!(unix) { 1500 } else { 0 } {
            if !matches!(self.0.try_wait(), Ok(None)) {
                break;
            }
            thread::sleep(std::time::Duration::from_millis(20));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
        let _ = self.0.wait();
    }
}

/// How a child ends if this process goes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// It writes its save RAM first.
    Saving,
    /// At once.
    Abrupt,
}

/// Has the system end a child even if this process is killed, where it can. The child keeps `lock` until then.
#[cfg(unix)]
pub(super) fn end_with_this_thread(command: &mut Command, ending: Ending, lock: Option<&File>) {
    let lock = lock.map(std::os::fd::AsRawFd::as_raw_fd);
    // SAFETY: these system calls are allowed between `fork` and `exec`.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, move || {
            if ending == Ending::Saving {
                // Neither a closed terminal nor a log that nobody reads any more may end it before it has saved.
                libc::signal(libc::SIGHUP, libc::SIG_IGN);
                libc::signal(libc::SIGPIPE, libc::SIG_IGN);
            }
            if let Some(lock) = lock {
                libc::fcntl(lock, libc::F_SETFD, 0);
            }
            #[cfg(target_os = "linux")]
            {
                // In a session of its own, it is also spared a SIGKILL for the whole job.
                libc::setsid();
                libc::prctl(
                    libc::PR_SET_PDEATHSIG,
                    if ending == Ending::Saving { libc::SIGTERM } else { libc::SIGKILL },
                );
            }
            Ok(())
        });
    }
}

#[cfg(not(unix))]
pub(super) fn end_with_this_thread(_: &mut Command, _: Ending, _: Option<&File>) {}

/// Our ends of BlastEm's standard input and standard error.
pub(super) struct Terminal {
    pub(super) input: File,
    pub(super) errors: Box<dyn Read + Send>,
}

impl Terminal {
    /// Gives the command a pseudo-terminal for both. Without one, BlastEm shows each warning in a message box and waits.
    /// `errors` ends once the child and the command have both gone.
    #[cfg(unix)]
    pub(super) fn attach(command: &mut Command) -> io::Result<Self> {
        use std::os::fd::FromRawFd;
        use std::ptr::null_mut;

        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: the pointers are valid or null, and the descriptors are new ones that nothing else owns.
        let [ours, theirs] = unsafe {
            if libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()) != 0 {
                return Err(io::Error::last_os_error());
            }
            let mut modes = std::mem::zeroed();
            libc::tcgetattr(theirs, &mut modes);
            libc::cfmakeraw(&mut modes);
            libc::tcsetattr(theirs, libc::TCSANOW, &modes);
            [ours, theirs].map(|descriptor| File::from_raw_fd(descriptor))
        };
        // Unlike the originals, the clones are not inherited by every child.
        command.stdin(theirs.try_clone()?).stderr(theirs.try_clone()?);
        Ok(Self { input: ours.try_clone()?, errors: Box::new(ours.try_clone()?) })
    }

    #[cfg(windows)]
    pub(super) fn attach(command: &mut Command) -> io::Result<Self> {
        let ((their_input, input), (errors, their_errors)) = (io::pipe()?, io::pipe()?);
        command.stdin(their_input).stderr(their_errors);
        Ok(Self { input: std::os::windows::io::OwnedHandle::from(input).into(), errors: Box::new(errors) })
    }
}

/// On a machine with no sound card BlastEm gives up with this, where users would rather play in silence.
pub(super) const NO_SOUND_CARD: &str = "Unable to open SDL audio";

/// The command with its output piped and sent on a line at a time, if this machine has the means.
pub(super) fn line_buffered(command: &Command) -> Option<Command> {
    if !cfg!(unix) || !Command::new("stdbuf").args(["-oL", "true"]).output().ok()?.status.success() {
        return None;
    }
    let mut wrapped = Command::new("stdbuf");
    wrapped.arg("-oL").arg(command.get_program()).args(command.get_args()).stdout(std::process::Stdio::piped());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => wrapped.env(name, value),
            None => wrapped.env_remove(name),
        };
    }
    Some(wrapped)
}

pub(super) fn for_each_line(stream: impl Read, mut visit: impl FnMut(&str)) {
    for line in io::BufRead::split(io::BufReader::new(stream), b'\n').map_while(Result::ok) {
        visit(String::from_utf8_lossy(&line).trim_end_matches('\r'));
    }
}

/// What BlastEm has said on standard error. A thread gathers it, so that it can be looked at while BlastEm runs.
pub(super) struct Complaints {
    text: Arc<Mutex<String>>,
    thread: JoinHandle<()>,
}

impl Complaints {
    pub(super) fn gather(errors: Box<dyn Read + Send>) -> Self {
        let text = Arc::new(Mutex::new(String::new()));
        let shared = Arc::clone(&text);
        let add = move |line: &str| _ = shared.lock().map(|mut text| *text += &format!("{line}\n"));
        Self { text, thread: thread::spawn(move || for_each_line(errors, add)) }
    }

    /// BlastEm then waits in a message box, so it must be ended from outside.
    pub(super) fn has_no_sound_card(&self) -> bool {
        self.text.lock().is_ok_and(|text| text.contains(NO_SOUND_CARD))
    }

    /// All of them, once BlastEm has ended. It is an error if it could not write the saves, which its status hides.
    pub(super) fn finish(self) -> anyhow::Result<String> {
        let _ = self.thread.join();
        let text = self.text.lock().map(|text| text.trim().to_owned()).unwrap_or_default();
        match text.lines().find(|line| line.starts_with("Failed to open SRAM")) {
            Some(line) => anyhow::bail!("BlastEm could not keep the game's saves: {line}"),
            None => Ok(text),
        }
    }
}
