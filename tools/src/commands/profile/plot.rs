//! The load on the CPU and on DMA in each frame, as two plots in one SVG.

use std::fmt::Write;

use mega_machine::Region;
use mega_machine::profile::{Frame, Profile};

use crate::commands::grouped;

const LEFT: f64 = 64.0;
const WIDTH: f64 = 1100.0;
const HEIGHT: f64 = 200.0;
/// From one plot's top to the next one's.
const PITCH: f64 = 280.0;

pub fn draw(profile: &Profile, region: Region) -> String {
    let (cycles, bytes) = (region.frame_cycles(), u64::from(profile.dma_capacity));
    let cpu_title = format!("CPU load, of the {} cycles in a frame", grouped(cycles));
    let dma_title = format!("DMA load, of the {} bytes in a vblank", grouped(bytes));
    let cpu = plot(&profile.frames, &cpu_title, "#2a78d6", |frame| frame.cycles as f64 / cycles as f64);
    let dma = plot(&profile.frames, &dma_title, "#1b9e77", |frame| f64::from(frame.dma_bytes) / bytes as f64);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='1200' height='{}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <g transform='translate({LEFT} 40)'>\n{cpu}</g>\n<g transform='translate({LEFT} {})'>\n{dma}</g>\n</svg>\n",
        2.0 * PITCH + 10.0,
        40.0 + PITCH,
    )
}

fn plot(frames: &[Frame], title: &str, color: &str, load: impl Fn(&Frame) -> f64) -> String {
    let first = frames.first().map_or(0, |frame| frame.number);
    let end = frames.last().map_or(1, |frame| frame.number + frame.length);
    // Four steps, each a round figure.
    let step = (frames.iter().map(&load).fold(1.0, f64::max) / 4.0 / 0.25).ceil() * 0.25;
    let x = |number: u32| WIDTH * f64::from(number - first) / f64::from(end - first);
    let y = |load: f64| HEIGHT * (1.0 - load / (4.0 * step));

    let mut svg = format!("<text y='-14' font-weight='bold'>{title}</text>\n");
    for load in (0..=4).map(|index| f64::from(index) * step) {
        let _ = writeln!(svg, "<path d='M0 {:.1}h{WIDTH}' stroke='#ddd'/>", y(load));
        let _ = writeln!(svg, "<text x='-8' y='{:.1}' text-anchor='end'>{:.0}%</text>", y(load) + 4.0, 100.0 * load);
    }
    let spacing = [1, 2, 5].into_iter().cycle().zip(0..).map(|(digit, index)| digit * 10u32.pow(index / 3));
    let spacing = spacing.into_iter().find(|spacing| (end - first) / spacing <= 12).unwrap_or(1);
    for number in (first.next_multiple_of(spacing)..=end).step_by(spacing as usize) {
        let _ = writeln!(svg, "<text x='{:.1}' y='{}' text-anchor='middle'>{number}</text>", x(number), HEIGHT + 18.0);
    }
    let _ = writeln!(svg, "<text x='{}' y='{}' text-anchor='middle'>frame</text>", WIDTH / 2.0, HEIGHT + 36.0);
    let outline: String =
        frames.iter().map(|frame| format!("V{:.1}H{:.2}", y(load(frame)), x(frame.number + frame.length))).collect();
    let _ = writeln!(svg, "<path d='M0 {HEIGHT}{outline}V{HEIGHT}z' fill='{color}'/>");
    let _ = writeln!(svg, "<path d='M0 {:.1}h{WIDTH}' stroke='#d33' stroke-dasharray='6 4'/>", y(1.0));
    svg
}
