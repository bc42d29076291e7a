//! The picture, a line at a time. The Master System's mode is not drawn.

use super::Vdp;

/// A pixel of one layer: its priority in bit 6, then its palette line and entry.
pub type Dot = u8;
pub type Line = [Dot; 320];

const PRIORITY: Dot = 0x40;
const BRIGHTEN: Dot = 0x3E;
const DARKEN: Dot = 0x3F;

/// The brightness, out of 255, of each of the chip's 15 intensities.
const RAMP: [u8; 15] = [0, 27, 49, 71, 87, 103, 119, 130, 146, 157, 174, 190, 206, 228, 255];

pub fn is_opaque(dot: Dot) -> bool {
    dot & 15 != 0
}

/// One frame.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Picture {
    /// In pixels.
    pub width: usize,
    /// Red, green and blue, row by row. Each is 0 to 14: a level `n` shows as `2n`, in shadow `n`, highlighted `n + 7`.
    pub intensities: Vec<[u8; 3]>,
}

impl Picture {
    /// The picture whose intensities are nearest to these colours.
    pub fn from_rgb(width: usize, pixels: impl Iterator<Item = [u8; 3]>) -> Self {
        let nearest = |value| (0..15).min_by_key(|&at| RAMP[usize::from(at)].abs_diff(value)).unwrap_or(0);
        let nearest: Vec<u8> = (0..=255).map(nearest).collect();
        Self { width, intensities: pixels.map(|pixel| pixel.map(|value| nearest[usize::from(value)])).collect() }
    }

    /// The lines of two fields in turn.
    fn woven(even: &Self, odd: &Self) -> Self {
        let lines = even.intensities.chunks(even.width).zip(odd.intensities.chunks(even.width));
        Self { width: even.width, intensities: lines.flat_map(|(even, odd)| [even, odd]).flatten().copied().collect() }
    }

    /// In pixels.
    pub fn height(&self) -> usize {
        self.intensities.len().checked_div(self.width).unwrap_or(0)
    }

    /// Three bytes a pixel, as bright as a console shows them.
    pub fn rgb(&self) -> Vec<u8> {
        self.intensities.as_flattened().iter().map(|&at| RAMP[usize::from(at)]).collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Light {
    Shadow,
    #[default]
    Normal,
    Highlight,
}

#[derive(Default)]
pub struct Screen {
    /// Whether to draw the frames that start from now on.
    pub is_wanted: bool,
    pub finished: Option<Picture>,
    /// In interlace mode 2, the first of a picture's two fields.
    field: Option<Picture>,
    drawing: Option<Picture>,
    /// Unless the display was off as the line began.
    latched: Option<Latched>,
}

/// What the VDP has read for a line before any H-interrupt's handler can write. BlastEm and Genesis Plus GX agree
/// that a scroll value written in a handler shows from the next line on, and a register or a colour in this line's
/// hblank at once.
#[derive(Clone, Copy)]
struct Latched {
    sprites: Line,
    moved_right: [u16; 2],
    moved_up: [u16; 2],
}

impl Vdp {
    /// At the start of a line.
    pub(super) fn begin_line(&mut self) {
        if self.beam.line == 0 {
            self.screen.drawing = self.screen.is_wanted.then(|| Picture { width: self.width(), ..Picture::default() });
        }
        if !self.is_displaying() {
            self.screen.latched = None;
            return self.note_blank_line();
        }
        let mut sprites = [0; 320];
        self.draw_sprites(&mut sprites);
        if self.screen.drawing.is_some() {
            let scroll_line = usize::from(self.beam.line) & [0, 7, 0xF8, 0xFF][usize::from(self.registers[11] & 3)];
            let moved_right =
                [0, 2].map(|plane| self.word((usize::from(self.registers[13]) << 10) + scroll_line * 4 + plane));
            self.screen.latched = Some(Latched { sprites, moved_right, moved_up: [self.vsram[0], self.vsram[1]] });
        }
    }

    fn compose_line(&self, latched: &Latched) -> [(Dot, Light); 320] {
        let [mut front, back] = [0, 1].map(|plane| self.plane_line(plane, latched));
        self.draw_window(&mut front);
        let shades = self.registers[12] & 8 != 0;
        let mut line = std::array::from_fn(|x| mix(latched.sprites[x], front[x], back[x], shades));
        if self.registers[0] & 0x20 != 0 {
            line[..8].fill_with(Default::default);
        }
        line
    }

    /// At the end of the line's hblank.
    pub(super) fn paint_line(&mut self) {
        if self.screen.drawing.is_none() {
            return;
        }
        let line =
            self.screen.latched.as_ref().filter(|_| self.is_displaying()).map(|latched| self.compose_line(latched));
        let Some(picture) = &mut self.screen.drawing else { return };
        picture.intensities.extend((0..picture.width).map(|x| {
            let (dot, light) = line.as_ref().map_or_else(Default::default, |line| line[x]);
            let color = self.cram[usize::from(if is_opaque(dot) { dot } else { self.registers[7] } & 63)];
            [1, 5, 9].map(|shift| (color >> shift & 7) as u8).map(|level| match light {
                Light::Shadow => level,
                Light::Normal => level * 2,
                Light::Highlight => level + 7,
            })
        }));
    }

    pub(super) fn finish_picture(&mut self) {
        let (drawn, is_odd) = (self.screen.drawing.take(), self.beam.is_odd_frame);
        self.screen.finished = match (drawn, self.screen.field.take()) {
            (Some(field), Some(other))
                if self.tallness() == 1 && field.intensities.len() == other.intensities.len() =>
            {
                Some(if is_odd { Picture::woven(&other, &field) } else { Picture::woven(&field, &other) })
            }
            (Some(field), None) if self.tallness() == 1 => {
                self.screen.field = Some(field);
                None
            }
            (drawn, _) => drawn,
        };
    }

    /// A row of a cell's tile, flipped as the cell says.
    pub(super) fn cell_row(&self, cell: u16, row: usize) -> [Dot; 8] {
        let rows = 8 << self.tallness();
        let row = if cell & 0x1000 == 0 { row % rows } else { rows - 1 - row % rows };
        let address = (usize::from(cell & 0x7FF) * rows + row) * 4;
        let bits = u32::from(self.word(address)) << 16 | u32::from(self.word(address + 2));
        let shift = |x| if cell & 0x800 == 0 { 28 - 4 * x } else { 4 * x };
        std::array::from_fn(|x| (cell >> 9) as u8 & 0x70 | (bits >> shift(x)) as u8 & 15)
    }

    /// Plane 0 is A, and 1 is B.
    fn plane_line(&self, plane: usize, latched: &Latched) -> Line {
        let (registers, y) = (self.registers.map(usize::from), self.tall_line());
        let tallness = self.tallness();
        let table = [registers[2] << 10, registers[4] << 13][plane] & 0xE000;
        let (columns, row_bytes) = [(32, 64), (64, 128), (32, 0), (128, 256)][registers[16] & 3];
        let y_mask = [0xFF, 0x1FF, 0x2FF, 0x3FF][registers[16] >> 4 & 3] << tallness | 1;
        let moved_right = usize::from(latched.moved_right[plane]);
        let partial = moved_right & 15;
        let window = self.window_span();
        let (mut line, mut fetched) = ([0; 320], (None, [0; 8]));
        for (x, dot) in line[..self.width()].iter_mut().enumerate() {
            // The part of a column that follows a window on the left shows the next column's cells.
            let after_window = plane == 0 && window.end != 0 && (window.end..window.end + partial).contains(&x);
            let moved_up = match x.checked_sub(partial).filter(|_| !after_window) {
                _ if registers[11] & 4 == 0 => latched.moved_up[plane],
                Some(x) => self.vsram[x / 16 * 2 + plane],
                None if self.is_wide() => self.vsram[38] & self.vsram[39],
                None => 0,
            };
            let plane_x = (x + if after_window { 16 } else { 0 }).wrapping_sub(moved_right) % (columns * 8);
            let plane_y = (y + usize::from(moved_up)) & y_mask;
            let place = Some((plane_x / 8, plane_y));
            if fetched.0 != place {
                let cell = self.word(table + (((plane_y >> (3 + tallness)) * row_bytes + plane_x / 8 * 2) & 0x1FFF));
                fetched = (place, self.cell_row(cell, plane_y));
            }
            *dot = fetched.1[plane_x & 7];
        }
        line
    }

    /// The pixels of this line where the window replaces plane A.
    fn window_span(&self) -> std::ops::Range<usize> {
        let [across, down] = [17, 18].map(|number| self.registers[number]);
        let edge = (usize::from(across & 31) * 16).min(self.width());
        if (self.beam.line >= u16::from(down & 31) * 8) == (down & 0x80 != 0) {
            0..self.width()
        } else if across & 0x80 == 0 {
            0..edge
        } else {
            edge..self.width()
        }
    }

    fn draw_window(&self, line: &mut Line) {
        let (mask, row_bytes) = if self.is_wide() { (0x3C, 128) } else { (0x3E, 64) };
        let y = usize::from(self.beam.line);
        let row = (usize::from(self.registers[3] & mask) << 10) + y / 8 * row_bytes;
        for x in self.window_span().step_by(8) {
            line[x..x + 8].copy_from_slice(&self.cell_row(self.word(row + x / 4), self.tall_line()));
        }
    }
}

fn mix(sprite: Dot, front: Dot, back: Dot, shades: bool) -> (Dot, Light) {
    let covers =
        |upper: Dot, lower: Dot| is_opaque(upper) && (!is_opaque(lower) || upper & PRIORITY >= lower & PRIORITY);
    let planes = if covers(front, back) { front } else { back };
    let light = if shades && (front | back) & PRIORITY == 0 { Light::Shadow } else { Light::Normal };
    match sprite & !PRIORITY {
        _ if !covers(sprite, planes) => (planes, light),
        BRIGHTEN if shades => (planes, if light == Light::Shadow { Light::Normal } else { Light::Highlight }),
        DARKEN if shades => (planes, Light::Shadow),
        entry if entry & 15 == 14 || sprite & PRIORITY != 0 => (sprite, Light::Normal),
        _ => (sprite, light),
    }
}
