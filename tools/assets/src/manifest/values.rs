//! The manifest's small values, each checked as it is read so that an error has its line.

use std::fmt;

use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::error::quoted;
use crate::limits;

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Loose")]
pub struct Bounded<const MIN: usize, const MAX: usize>(pub usize);

impl<const MIN: usize, const MAX: usize> Bounded<MIN, MAX> {
    pub fn checked(key: &str, number: i64) -> crate::error::Result<Self> {
        let refusal = |expected| crate::Error::new(format!("`{key}` cannot be {number}")).fix(expected);
        Self::try_from(Loose::Number(number)).map_err(refusal)
    }
}

impl<const MIN: usize, const MAX: usize> TryFrom<Loose> for Bounded<MIN, MAX> {
    type Error = String;

    fn try_from(value: Loose) -> Result<Self, String> {
        match value {
            Loose::Number(number) if (MIN as i64..=MAX as i64).contains(&number) => Ok(Bounded(number as usize)),
            _ => Err(format!("expected a whole number from {MIN} to {MAX}")),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Compression {
    #[default]
    None,
    Fast,
    Small,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Forward,
    Reverse,
    PingPong,
    PingPongReverse,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColliderSpec {
    /// Left, top, width and height.
    Box(i16, i16, Bounded<1, 4096>, Bounded<1, 4096>),
    /// The middle and the radius.
    Circle(i16, i16, Bounded<1, 4096>),
    FitBox,
    FitCircle,
}

/// `"#rrggbb"` or `"#rgb"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct HexColor(pub [u8; 3]);

impl TryFrom<String> for HexColor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits: Option<Vec<_>> = text.trim().trim_start_matches('#').chars().map(|c| c.to_digit(16)).collect();
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(HexColor([r, g, b].map(|digit| digit as u8 * 17))),
            Some(&[r, rr, g, gg, b, bb]) => Ok(HexColor([r * 16 + rr, g * 16 + gg, b * 16 + bb].map(|v| v as u8))),
            _ => Err(format!("{} is not a colour such as \"#ff8000\"", quoted(&text))),
        }
    }
}

/// Which pixels are transparent, besides those that the file says are.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Loose")]
pub enum Transparent {
    Nothing,
    Entry(u8),
    Color([u8; 3]),
}

impl Transparent {
    /// From the command line, where a number too is text.
    pub fn parse(text: &str) -> crate::error::Result<Transparent> {
        let entry = text.parse::<u8>().map(|entry| Loose::Number(entry.into()));
        Transparent::try_from(entry.unwrap_or_else(|_| Loose::Text(text.into())))
            .map_err(|cause| crate::Error::new(cause).fix("give a colour, a palette entry from 0 to 255, or `none`"))
    }
}

impl TryFrom<Loose> for Transparent {
    type Error = String;

    fn try_from(value: Loose) -> Result<Self, String> {
        match value {
            Loose::Number(entry @ 0..=255) => Ok(Transparent::Entry(entry as u8)),
            Loose::Text(text) if text == "none" => Ok(Transparent::Nothing),
            Loose::Text(text) => HexColor::try_from(text).map(|color| Transparent::Color(color.0)),
            _ => Err("expected a colour such as \"#ff00ff\", a palette entry from 0 to 255, or \"none\"".into()),
        }
    }
}

/// `[0, 1, 2, 1]` or `"0-2,1"`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Loose")]
pub struct FrameList(pub Vec<usize>);

impl TryFrom<Loose> for FrameList {
    type Error = String;

    fn try_from(value: Loose) -> Result<Self, String> {
        let expected = || {
            let (last, most) = (limits::FRAMES - 1, limits::ANIMATION_STEPS);
            format!("expected 1 to {most} frame numbers from 0 to {last}, as in [0, 1, 2, 1] or \"0-2,1\"")
        };
        let frame =
            |number: i64| usize::try_from(number).ok().filter(|&frame| frame < limits::FRAMES).ok_or_else(expected);
        let mut frames = Vec::new();
        match value {
            Loose::Number(number) => frames.push(frame(number)?),
            Loose::List(numbers) => frames = numbers.into_iter().map(frame).collect::<Result<_, _>>()?,
            Loose::Text(text) => {
                let parse = |text: &str| frame(text.trim().parse().unwrap_or(-1));
                for item in text.trim().trim_end_matches(',').split(',').take(limits::ANIMATION_STEPS + 1) {
                    let (from, to) = item.split_once('-').unwrap_or((item, item));
                    let (from, to) = (parse(from)?, parse(to)?);
                    frames
                        .extend((0..=from.abs_diff(to)).map(|step| if from < to { from + step } else { from - step }));
                }
            }
            Loose::Other => {}
        }
        (1..=limits::ANIMATION_STEPS).contains(&frames.len()).then_some(FrameList(frames)).ok_or_else(expected)
    }
}

/// How far a plane moves for each pixel that the camera does, across and down.
#[derive(Debug, Deserialize)]
#[serde(from = "Factors")]
pub struct Parallax(pub [f64; 2]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a factor such as 0.5, or one for each direction, as in [0.5, 0.25]")]
enum Factors {
    Both(f64),
    Each(f64, f64),
}

impl From<Factors> for Parallax {
    fn from(factors: Factors) -> Self {
        match factors {
            Factors::Both(factor) => Parallax([factor; 2]),
            Factors::Each(across, down) => Parallax([across, down]),
        }
    }
}

impl Default for Parallax {
    fn default() -> Self {
        Parallax([1.0; 2])
    }
}

/// Whether each row of a sheet is an animation: `true`, or their names from the top.
#[derive(Debug, Default, Deserialize)]
#[serde(untagged, expecting = "expected `true`, or the names of the rows, as in [\"stand\", \"walk\"]")]
pub enum Rows {
    Numbered(bool),
    Named(Vec<String>),
    #[default]
    #[serde(skip)]
    None,
}

/// One duration for every step, or one for each.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Loose")]
pub struct Ticks(pub Vec<u16>);

impl TryFrom<Loose> for Ticks {
    type Error = &'static str;

    fn try_from(value: Loose) -> Result<Self, Self::Error> {
        let numbers = match value {
            Loose::Number(number) => vec![number],
            Loose::List(numbers) => numbers,
            _ => vec![0],
        };
        let ticks = numbers.into_iter().map(|number| u16::try_from(number).ok().filter(|&ticks| ticks > 0));
        ticks
            .collect::<Option<_>>()
            .map(Ticks)
            .ok_or("expected sixtieths of a second from 1 to 65535, or a list of them")
    }
}

/// A value of any type, so that each key can say in its own words what it expects.
pub enum Loose {
    Number(i64),
    Text(String),
    List(Vec<i64>),
    Other,
}

impl<'de> Deserialize<'de> for Loose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor)
    }
}

struct LooseVisitor;

impl<'de> Visitor<'de> for LooseVisitor {
    type Value = Loose;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a string or a list")
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<Loose, E> {
        Ok(Loose::Other)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Loose, E> {
        Ok(Loose::Other)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Loose, E> {
        Ok(Loose::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Loose, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Loose::List)
    }
}
