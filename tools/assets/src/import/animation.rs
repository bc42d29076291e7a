//! A sheet's animations, from its Aseprite tags, its rows and the manifest.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::manifest::{AnimationSpec, Direction, Rows, SpriteSpec};

/// A frame and how many ticks it shows for.
pub type Step = (u16, u16);

#[derive(Serialize, Deserialize)]
pub struct Animation {
    pub name: String,
    pub steps: Vec<Step>,
    pub looping: bool,
    /// The step that follows the last, if it loops.
    pub loop_start: usize,
}

/// An animation before its direction and repeats are spelt out.
#[derive(Default)]
pub struct Sequence {
    pub name: String,
    pub frames: Vec<usize>,
    pub ticks: Option<Vec<u16>>,
    pub direction: Direction,
    pub repeat: Option<usize>,
    /// How many of `frames` play only once, before the rest.
    pub loop_from: usize,
}

/// To the nearest sixtieth of a second, and never none.
pub fn ticks(milliseconds: u32) -> u16 {
    ((u64::from(milliseconds) * 60 + 500) / 1000).clamp(1, u16::MAX.into()) as u16
}

/// `rows` has the frames of each row of the sheet, and `frame_ticks` each frame's own duration.
pub fn list(
    spec: &SpriteSpec,
    tags: Vec<Sequence>,
    rows: &[Range<usize>],
    frame_ticks: &[u16],
) -> Result<Vec<Animation>> {
    let place = |name: &str| format!("the animation {}", quoted(name));
    let mut sequences = tags;
    let names: Vec<String> = match &spec.rows {
        Rows::Named(names) => names.clone(),
        Rows::Numbered(true) => {
            let name = |(number, row): (usize, &Range<usize>)| (!row.is_empty()).then(|| format!("row {number}"));
            rows.iter().enumerate().map(|row| name(row).unwrap_or_default()).collect()
        }
        Rows::Numbered(false) | Rows::None => Vec::new(),
    };
    for (number, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        sequences.push(Sequence::new(name, row(rows, number).map_err(|error| error.at(place(name)))?));
    }
    for (name, spec) in &spec.animations {
        let own = match (&spec.frames, spec.row) {
            (Some(_), Some(_)) => Err(Error::new("it has both `frames` and `row`").fix("remove one of them")),
            (Some(frames), None) => Ok(Some(frames.0.clone())),
            (None, Some(number)) => row(rows, number.0).map(|frames| Some(frames.collect())),
            (None, None) => Ok(None),
        };
        if let Some(frames) = own.map_err(|error| error.at(place(name)))? {
            sequences.retain(|sequence| sequence.name != *name);
            sequences.push(Sequence::new(name, frames));
        }
        let known = sequences.iter_mut().find(|sequence| sequence.name == *name).ok_or_else(|| {
            Error::new("it has no frames, and no tag or row has its name").at(place(name)).fix("add `frames` or `row`")
        })?;
        known.adjust(spec);
    }
    if sequences.is_empty() {
        sequences.push(Sequence::new("all", 0..frame_ticks.len()));
    }
    sequences.iter().map(|it| it.spell_out(frame_ticks).map_err(|error| error.at(place(&it.name)))).collect()
}

fn row(rows: &[Range<usize>], number: usize) -> Result<Range<usize>> {
    let cause = match rows.get(number) {
        Some(frames) if !frames.is_empty() => return Ok(frames.clone()),
        Some(_) => format!("it shows row {number}, which is empty"),
        None => format!("it shows row {number}, and the sheet's rows are 0 to {}", rows.len() - 1),
    };
    Err(Error::new(cause).fix("rows count from 0, and \"\" in `rows` skips one; check the `frame` size too"))
}

impl Sequence {
    pub fn new(name: &str, frames: impl IntoIterator<Item = usize>) -> Sequence {
        Sequence { name: name.into(), frames: frames.into_iter().collect(), ..Sequence::default() }
    }

    fn adjust(&mut self, spec: &AnimationSpec) {
        self.ticks = spec.ticks.as_ref().map(|ticks| ticks.0.clone());
        self.direction = spec.direction.unwrap_or(self.direction);
        self.repeat = spec.repeat.map(|repeat| repeat.0).or(self.repeat);
        self.loop_from = spec.loop_from.map_or(0, |place| place.0);
    }

    fn steps(&self, frame_ticks: &[u16]) -> Result<Vec<Step>> {
        let frames = &self.frames;
        if let Some(frame) = frames.iter().find(|&&frame| frame >= frame_ticks.len()) {
            let cause = format!("it shows frame {frame}, and the sheet's frames are 0 to {}", frame_ticks.len() - 1);
            return Err(Error::new(cause).fix("frames count from 0, row by row; check the `frame` size too"));
        }
        let ticks: Vec<u16> = match self.ticks.as_deref() {
            None => frames.iter().map(|&frame| frame_ticks[frame]).collect(),
            Some(&[ticks]) => vec![ticks; frames.len()],
            Some(ticks) if ticks.len() == frames.len() => ticks.to_vec(),
            Some(ticks) => {
                let cause = format!("it has {} frames and {} `ticks`", frames.len(), ticks.len());
                return Err(Error::new(cause).fix("give one number, or one for each frame"));
            }
        };
        Ok(frames.iter().map(|&frame| frame as u16).zip(ticks).collect())
    }

    /// As in Aseprite, each way of a ping-pong counts as one repeat, and the frames at the turns show once.
    fn spell_out(&self, frame_ticks: &[u16]) -> Result<Animation> {
        let Sequence { direction, repeat, loop_from, .. } = *self;
        let mut steps = self.steps(frame_ticks)?;
        if loop_from >= steps.len() {
            let cause = format!("`loop_from` is {loop_from}, and it has {} frames", steps.len());
            return Err(Error::new(cause).fix("count the animation's own frames from 0, not the sheet's"));
        }
        let mut pass = steps.split_off(loop_from);
        if matches!(direction, Direction::Reverse | Direction::PingPongReverse) {
            pass.reverse();
        }
        let turns = matches!(direction, Direction::PingPong | Direction::PingPongReverse) && pass.len() > 1;
        let passes = repeat.unwrap_or(if turns { 2 } else { 1 });
        limits::check("steps", loop_from + pass.len() * passes, limits::ANIMATION_STEPS)
            .map_err(|error| error.fix("repeat it less often"))?;
        steps.extend(&pass);
        for _ in 1..passes {
            if turns {
                pass.reverse();
            }
            steps.extend(&pass[usize::from(turns)..]);
        }
        if turns && repeat.is_none() {
            steps.pop();
        }
        Ok(Animation { name: self.name.clone(), steps, looping: repeat.is_none(), loop_start: loop_from })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_and_repeats_are_spelt_out() {
        let frames_from = |loop_from, count: usize, direction, repeat| -> Vec<u16> {
            let sequence = Sequence { direction, repeat, loop_from, ..Sequence::new("", 0..count) };
            let animation = sequence.spell_out(&[1; 8]).unwrap();
            assert_eq!((animation.looping, animation.loop_start), (repeat.is_none(), loop_from));
            animation.steps.iter().map(|step| step.0).collect()
        };
        let frames = |count, direction, repeat| frames_from(0, count, direction, repeat);
        assert_eq!(frames(3, Direction::Forward, Some(2)), [0, 1, 2, 0, 1, 2]);
        assert_eq!(frames(3, Direction::Reverse, None), [2, 1, 0]);
        assert_eq!(frames(4, Direction::PingPong, None), [0, 1, 2, 3, 2, 1]);
        assert_eq!(frames(3, Direction::PingPong, Some(1)), [0, 1, 2]);
        assert_eq!(frames(3, Direction::PingPongReverse, Some(3)), [2, 1, 0, 1, 2, 1, 0]);
        assert_eq!(frames(1, Direction::PingPong, None), [0]);
        assert_eq!(frames_from(2, 5, Direction::PingPong, None), [0, 1, 2, 3, 4, 3]);
        assert_eq!(frames_from(1, 3, Direction::Forward, Some(2)), [0, 1, 2, 1, 2]);
        assert_eq!([0, 16, 100, 125, u32::MAX].map(ticks), [1, 1, 6, 8, u16::MAX]);
    }
}
