use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::manifest::{AnimationSpec, Direction};

/// A frame and how many ticks it shows for.
pub type Step = (u16, u16);

#[derive(Serialize, Deserialize)]
pub struct Animation {
    pub name: String,
    pub steps: Vec<Step>,
    pub looping: bool,
}

/// To the nearest sixtieth of a second, and never none.
pub fn ticks(milliseconds: u32) -> u16 {
    ((u64::from(milliseconds) * 60 + 500) / 1000).clamp(1, u16::MAX.into()) as u16
}

impl Animation {
    /// `frame_ticks` has each frame's own duration.
    pub fn from_spec(name: &str, spec: &AnimationSpec, frame_ticks: &[u16]) -> Result<Animation> {
        let place = || format!("the animation {}", quoted(name));
        let frames = &spec.frames.0;
        if let Some(frame) = frames.iter().find(|&&frame| frame >= frame_ticks.len()) {
            let cause = format!("it shows frame {frame}, and the sheet's frames are 0 to {}", frame_ticks.len() - 1);
            return Err(Error::new(cause)
                .at(place())
                .fix("frames count from 0, row by row; check the `frame` size too"));
        }
        let ticks: Vec<u16> = match spec.ticks.as_ref().map(|ticks| &ticks.0[..]) {
            None => frames.iter().map(|&frame| frame_ticks[frame]).collect(),
            Some(&[ticks]) => vec![ticks; frames.len()],
            Some(ticks) if ticks.len() == frames.len() => ticks.to_vec(),
            Some(ticks) => {
                let cause = format!("it has {} frames and {} `ticks`", frames.len(), ticks.len());
                return Err(Error::new(cause).at(place()).fix("give one number, or one for each frame"));
            }
        };
        let steps = frames.iter().map(|&frame| frame as u16).zip(ticks).collect();
        Animation::new(name, steps, spec.direction, spec.repeat.map(|repeat| repeat.0))
    }

    /// As in Aseprite, each way of a ping-pong counts as one repeat, and the frames at the turns show once.
    pub fn new(name: &str, mut pass: Vec<Step>, direction: Direction, repeat: Option<usize>) -> Result<Animation> {
        if matches!(direction, Direction::Reverse | Direction::PingPongReverse) {
            pass.reverse();
        }
        let turns = matches!(direction, Direction::PingPong | Direction::PingPongReverse) && pass.len() > 1;
        let passes = repeat.unwrap_or(if turns { 2 } else { 1 });
        limits::check("steps", pass.len() * passes, limits::ANIMATION_STEPS)
            .map_err(|error| error.at(format_args!("the animation {}", quoted(name))).fix("repeat it less often"))?;
        let mut steps = pass.clone();
        for _ in 1..passes {
            if turns {
                pass.reverse();
            }
            steps.extend(&pass[usize::from(turns)..]);
        }
        if turns && repeat.is_none() {
            steps.pop();
        }
        Ok(Animation { name: name.into(), steps, looping: repeat.is_none() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_and_repeats_are_spelt_out() {
        let frames = |count: u16, direction, repeat| -> Vec<u16> {
            let animation =
                Animation::new("", (0..count).map(|frame| (frame, 1)).collect(), direction, repeat).unwrap();
            assert_eq!(animation.looping, repeat.is_none());
            animation.steps.iter().map(|step| step.0).collect()
        };
        assert_eq!(frames(3, Direction::Forward, Some(2)), [0, 1, 2, 0, 1, 2]);
        assert_eq!(frames(3, Direction::Reverse, None), [2, 1, 0]);
        assert_eq!(frames(4, Direction::PingPong, None), [0, 1, 2, 3, 2, 1]);
        assert_eq!(frames(3, Direction::PingPong, Some(1)), [0, 1, 2]);
        assert_eq!(frames(3, Direction::PingPongReverse, Some(3)), [2, 1, 0, 1, 2, 1, 0]);
        assert_eq!(frames(1, Direction::PingPong, None), [0]);
        assert_eq!([0, 16, 100, 125, u32::MAX].map(ticks), [1, 1, 6, 8, u16::MAX]);
    }
}
