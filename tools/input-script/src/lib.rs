//! Scripts of what the players press, which the tool's model of the console and host tests both follow.

use std::fmt;

/// In the order of their bits.
pub const BUTTONS: [&str; 12] = ["up", "down", "left", "right", "b", "c", "a", "start", "z", "y", "x", "mode"];
const REGIONS: [&str; 3] = ["japan", "americas", "europe"];

/// The buttons held on both pads through a run. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// Each time, in order, and what the pads hold from then on. A time is a frame, unless the script is a recording.
    pub changes: Vec<(u32, [u16; 2])>,
    /// With this, a time is how often the game has read the pads. So it does not matter how fast the game runs.
    pub recording: Option<Recording>,
}

/// The run in which a script was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recording {
    /// How long it lasted.
    pub frames: u32,
    /// `japan`, `americas` or `europe`.
    pub region: &'static str,
}

/// A mistake in a script.
#[derive(Debug)]
pub struct ScriptError {
    line: usize,
    cause: String,
}

impl fmt::Display for ScriptError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ScriptError {}

impl Script {
    /// Reads lines such as `60 right+a | left`: a frame, then what each pad holds from there on. A recording starts with
    /// a line such as `recording 5400 americas`.
    pub fn parse(script: &str) -> Result<Self, ScriptError> {
        let (mut changes, mut recording) = (Vec::<(u32, [u16; 2])>::new(), None);
        let script = script.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (index, line) in script.split(['\n', '\r']).enumerate() {
            let refuse = |cause| ScriptError { line: index + 1, cause };
            let line = line.split('#').next().unwrap_or_default().trim();
            if line.is_empty() {
                continue;
            }
            if let Some(rest) = line.to_ascii_lowercase().strip_prefix("recording") {
                if recording.is_some() || !changes.is_empty() {
                    return Err(refuse("`recording` can only be a script's first line".into()));
                }
                recording = Some(parse_recording(rest).map_err(refuse)?);
                continue;
            }
            let change = parse_change(line).map_err(refuse)?;
            if let Some((last, _)) = changes.last().filter(|(last, _)| *last >= change.0) {
                return Err(refuse(format!("frame {} follows frame {last}; each line needs a later one", change.0)));
            }
            changes.push(change);
        }
        Ok(Self { changes, recording })
    }

    /// The time of the last change.
    pub fn last_time(&self) -> u32 {
        self.changes.last().map_or(0, |&(time, _)| time)
    }

    /// What the pads hold at this time.
    pub fn held_at(&self, time: u32) -> [u16; 2] {
        let past: usize = self.changes.partition_point(|&(start, _)| start <= time);
        self.changes[..past].last().map_or([0; 2], |&(_, held)| held)
    }
}

/// Writes what [`Script::parse`] reads.
impl fmt::Display for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Recording { frames, region }) = self.recording {
            writeln!(formatter, "recording {frames} {region}")?;
        }
        let names = |held: u16| {
            let names = Vec::from_iter((0..).zip(BUTTONS).filter(|(bit, _)| held >> bit & 1 != 0).map(|it| it.1));
            if names.is_empty() { "none".to_owned() } else { names.join("+") }
        };
        self.changes.iter().try_for_each(|&(time, [first, second])| match second {
            0 => writeln!(formatter, "{time} {}", names(first)),
            _ => writeln!(formatter, "{time} {} | {}", names(first), names(second)),
        })
    }
}

fn parse_recording(words: &str) -> Result<Recording, String> {
    let read = || {
        let [frames, region] = Vec::from_iter(words.split_whitespace())[..] else { return None };
        Some(Recording { frames: frames.parse().ok()?, region: REGIONS.into_iter().find(|&it| it == region)? })
    };
    read().ok_or_else(|| "`recording` needs its frames and its region; write it as `recording 5400 americas`".into())
}

fn parse_change(line: &str) -> Result<(u32, [u16; 2]), String> {
    let quoted = |word: &str| format!("`{}`", word.chars().take(24).flat_map(char::escape_debug).collect::<String>());
    let (frame, pads) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let frame = frame
        .parse()
        .map_err(|_| format!("{} is not a frame's number; write a line as `60 right+a`", quoted(frame)))?;
    let mut held = [0; 2];
    for (player, names) in pads.split('|').enumerate() {
        let held = held.get_mut(player).ok_or("there are two pads, so a line has at most one `|`")?;
        for name in names.split(|character: char| character == '+' || character.is_whitespace()) {
            match BUTTONS.iter().position(|button| button.eq_ignore_ascii_case(name)) {
                Some(bit) => *held |= 1 << bit,
                None if name.is_empty() || name.eq_ignore_ascii_case("none") => {}
                None => return Err(format!("{} is not a button; use {} or none", quoted(name), BUTTONS.join(", "))),
            }
        }
    }
    Ok((frame, held))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_reads_alike_however_it_was_saved() {
        let expected = Script { changes: vec![(0, [0x80, 0]), (60, [0x48, 0x804]), (90, [0, 0])], recording: None };
        for script in [
            "0 start\n60 right+a | left+mode\n90",
            "\u{feff}# Démo\r\n\r\n 0\tSTART \r\n60 Right + A|left mode # jump\r\n90 none\r\n",
            "0 start\r60\u{a0}right+a | left+mode\r90 |\r",
        ] {
            assert_eq!(Script::parse(script).unwrap(), expected);
        }
    }

    #[test]
    fn a_mistake_gives_its_line_and_cause() {
        for (script, error) in [
            ("\nright", "2: `right` is not a frame's number"),
            ("99999999999 a", "1: `99999999999` is not a frame's number"),
            ("1 a\r\n2 jump", "2: `jump` is not a button; use up, down"),
            ("5 a\n5 b", "2: frame 5 follows frame 5"),
            ("5 a\nrecording 60 japan", "2: `recording` can only be a script's first line"),
            ("recording 60 mars", "1: `recording` needs its frames and its region"),
            ("5 a | b | c", "1: there are two pads"),
        ] {
            let message = Script::parse(script).unwrap_err().to_string();
            assert!(message.starts_with(error), "{message}");
        }
    }

    #[test]
    fn a_recording_is_written_as_it_is_read() {
        let text = "recording 500 europe\n3 right+a\n9 none | up+mode\n12 none\n";
        let script = Script::parse(text).unwrap();
        assert_eq!(script.recording, Some(Recording { frames: 500, region: "europe" }));
        assert_eq!(
            [2, 3, 8, 9, 99].map(|time| script.held_at(time)),
            [[0, 0], [0x48, 0], [0x48, 0], [0, 0x801], [0, 0]]
        );
        assert_eq!(script.to_string(), text);
    }
}
