//! Putting each channel's commands in time, with its waits and its loop.

use std::collections::HashSet;

use mega_formats::sound::channel::{FM_6, PCM, PSG};
use mega_formats::sound::{BLOCK, op};

use super::channel::State;
use super::crowding::crowded_ticks;
use super::dac::PackedSample;
use super::log::{Change, Log};
use super::loudness::Gains;
use super::tempo::Tempo;
use super::{PCM_RATE, Role};

/// The time that the driver is given to set up every channel before a song starts.
const SET_UP_TIME: u32 = 1470;
/// The time that a sample takes through the driver's ring, and so starts earlier by.
const RING_TIME: u32 = 740;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Command {
    Bytes(Vec<u8>),
    Instrument([u8; op::INSTRUMENT_REGISTERS.len()]),
    Sample { index: usize, blocks: u16 },
}

pub struct Placed {
    pub command: Command,
    /// Whether it must stay out of phrases, since a crowded tick runs it or goes on from it.
    pub is_pinned: bool,
}

pub struct Track {
    pub channel: u8,
    pub intro: Vec<Placed>,
    /// Empty if the track ends.
    pub repeated: Vec<Placed>,
}

pub struct Schedule {
    pub tracks: Vec<Track>,
    /// Until the end is first reached.
    pub ticks: u32,
}

/// The ticks in which a channel does something, in order.
type Steps<T> = Vec<(u32, Vec<T>)>;

/// Where the ticks of a file fall in the driver's.
struct Timeline {
    tempo: Tempo,
    end: u32,
    loop_ticks: Option<u32>,
}

impl Timeline {
    /// Groups things by tick, over three passes of a loop: by the third, nothing is left over from the intro.
    fn unroll<T: Clone>(&self, all: &[(u32, T)], first_repeated: usize) -> Steps<T> {
        let mut steps: Steps<T> = Vec::new();
        let repeats = self.loop_ticks.into_iter().flat_map(|ticks| [ticks, 2 * ticks].map(|at| (at, first_repeated)));
        for (offset, first) in [(0, 0)].into_iter().chain(repeats) {
            for (time, item) in &all[first..] {
                let tick = self.tempo.tick_at(*time).min(self.end) + offset;
                match steps.last_mut() {
                    Some((last, items)) if *last >= tick => items.push(item.clone()),
                    _ => steps.push((tick, vec![item.clone()])),
                }
            }
        }
        steps
    }

    /// `steps` are in the driver's ticks, which are `delay` ahead of the file's.
    fn track(&self, channel: u8, mut steps: Steps<Command>, delay: u32, crowded: &HashSet<u32>) -> Track {
        steps.retain(|(_, commands)| !commands.is_empty());
        let (mut start, mut count) = (steps.len(), 0);
        if let Some(ticks) = self.loop_ticks {
            steps.retain(|(tick, _)| *tick < delay + self.end + 2 * ticks);
            start = steps.partition_point(|(tick, _)| *tick < delay + self.end + ticks);
            count = steps.len() - start;
            let repeats = |earlier: &(u32, _), later: &(u32, _)| earlier.0 + ticks == later.0 && earlier.1 == later.1;
            while count > 0 && start > 0 && repeats(&steps[start - 1], &steps[start - 1 + count]) {
                start -= 1;
            }
            steps.truncate(start + count);
        }
        let last = steps.last().map_or(0, |step| step.0);
        let end = if count > 0 { steps[start].0 + self.loop_ticks.unwrap_or(0) } else { last + 1 };
        let is_crowded = |index: usize| {
            let index = if index == steps.len() { start } else { index };
            let again = self.loop_ticks.filter(|_| index >= start).unwrap_or(0);
            steps.get(index).is_some_and(|step| (0..3).any(|pass| crowded.contains(&(step.0 + pass * again))))
        };
        let mut track = Track { channel, intro: Vec::new(), repeated: Vec::new() };
        let first_wait = waits(steps.first().map_or(0, |step| step.0));
        track.intro.extend(first_wait.map(|command| Placed { command, is_pinned: is_crowded(0) }));
        for (index, (tick, commands)) in steps.iter().enumerate() {
            let (mut commands, wait) = (commands.clone(), steps.get(index + 1).map_or(end, |next| next.0) - tick);
            let folded = fold_wait(&mut commands, wait, channel);
            commands.extend(waits(wait - folded));
            let (last, pins_all, pins_last) = (commands.len() - 1, is_crowded(index), is_crowded(index + 1));
            let place = |(at, command)| Placed { command, is_pinned: pins_all || pins_last && at == last };
            let part = if index < start { &mut track.intro } else { &mut track.repeated };
            part.extend(commands.into_iter().enumerate().map(place));
        }
        track
    }
}

pub fn schedule(log: &Log, samples: &[PackedSample], tempo: Tempo, role: Role, gains: Gains) -> Schedule {
    let loop_ticks = log.loop_point.map(|point| tempo.ticks_in(log.length - point.time));
    let looped_end = log.loop_point.zip(loop_ticks).map(|(point, ticks)| tempo.tick_at(point.time) + ticks);
    let timeline = Timeline { tempo, end: looped_end.unwrap_or(tempo.ticks_in(log.length)), loop_ticks };
    let is_music = role == Role::Music;
    let [set_up, ring] = [SET_UP_TIME, RING_TIME].map(|time| if is_music { tempo.ticks_in(time) } else { 0 });
    let (delay, point) = (set_up + ring, log.loop_point.unwrap_or_default());

    let mut parts: Vec<(u8, Steps<Command>, u32)> = Vec::new();
    for channel in 0..PCM {
        let events = log.events.iter().filter(|event| event.channel == channel);
        let changes: Vec<_> = events.map(|event| (event.time, event.change)).collect();
        // This track turns off an LFO or a DAC that the last song left on.
        if changes.is_empty() && !(is_music && channel == FM_6) {
            continue;
        }
        let in_intro = log.events[..point.event].iter().filter(|event| event.channel == channel).count();
        let mut steps = timeline.unroll(&changes, in_intro);
        let first = if steps.first().is_some_and(|step| step.0 == 0) { steps.remove(0).1 } else { Vec::new() };
        steps.iter_mut().for_each(|step| step.0 += delay);
        if is_music {
            let (notes, rest) = first.iter().partition(|change| matches!(change, Change::Key(_) | Change::Volume(_)));
            steps.splice(..0, [(0, rest), (delay, notes)]);
        } else {
            steps.insert(0, (0, first));
        }
        if loop_ticks.is_none() {
            steps.push((delay + timeline.end, ending(channel)));
            merge_last(&mut steps);
        }
        let mut state = State::new(channel, is_music, gains.of_channel(channel));
        let steps = steps.into_iter().map(|(tick, changes)| (tick, state.commands(&changes))).collect();
        parts.push((channel, steps, delay));
    }

    if !log.hits.is_empty() {
        let hits = log.hits.iter().map(|hit| {
            let whole = samples[hit.sample].blocks();
            let cut = hit.seconds.map_or(whole, |seconds| (seconds * PCM_RATE / BLOCK as f64).ceil() as usize);
            let blocks = if cut + 1 >= whole { whole } else { cut };
            (hit.start, Command::Sample { index: hit.sample, blocks: blocks as u16 })
        });
        let in_intro = log.hits.partition_point(|hit| hit.start < point.time);
        let mut steps = timeline.unroll(&hits.collect::<Vec<_>>(), in_intro);
        for (tick, hits) in &mut steps {
            *tick += set_up;
            hits.drain(..hits.len() - 1);
        }
        parts.push((PCM, steps, set_up));
    }
    let mut crowded = crowded_ticks(parts.iter().flat_map(|part| &part.1), tempo);
    // A song's set-up has several ticks to itself.
    crowded.retain(|&tick| tick >= set_up);
    let mut tracks: Vec<_> =
        parts.into_iter().map(|(channel, steps, delay)| timeline.track(channel, steps, delay, &crowded)).collect();
    // An effect's track that ends gives its channel back, so one that only holds a note waits for ever instead.
    for track in tracks.iter_mut().filter(|track| !is_music && loop_ticks.is_some() && track.repeated.is_empty()) {
        track.repeated.extend(waits(255).map(|command| Placed { command, is_pinned: true }));
    }
    Schedule { tracks, ticks: delay + timeline.end + u32::from(loop_ticks.is_none()) }
}

/// Silences a channel within a tick, without a click.
fn ending(channel: u8) -> Vec<Change> {
    if channel >= PSG {
        return vec![Change::Volume(15)];
    }
    [0x80, 0x84, 0x88, 0x8C]
        .map(|release| Change::Register(release, 0xFF))
        .into_iter()
        .chain([Change::Key(0)])
        .collect()
}

fn merge_last(steps: &mut Steps<Change>) {
    if let [.., (earlier, changes), (later, more)] = &mut steps[..]
        && earlier == later
    {
        changes.append(more);
        steps.pop();
    }
}

fn waits(ticks: u32) -> impl Iterator<Item = Command> {
    (0..ticks).step_by(255).map(move |waited| match (ticks - waited).min(255) as u8 {
        part @ ..=32 => Command::Bytes(vec![op::WAIT + part - 1]),
        part => Command::Bytes(vec![op::LONG_WAIT, part]),
    })
}

/// Turns the last command into a form that also waits, if it has one, and returns the ticks that this takes.
fn fold_wait(commands: &mut [Command], wait: u32, channel: u8) -> u32 {
    let Some(Command::Bytes(bytes)) = commands.last_mut() else { return 0 };
    match bytes[..] {
        [op::WIDE_BEND, change] if (-16..16).contains(&(change as i8)) => {
            *bytes = vec![op::BEND.wrapping_add(change)];
            1
        }
        [volume @ op::VOLUME..op::PSG_PITCH] if channel >= PSG && wait <= 3 => {
            bytes[0] = volume + 16 * wait as u8;
            wait
        }
        _ => 0,
    }
}
