//! Fades. Each goes from whatever is on screen, so one can interrupt another. The 64 colours are divided into spans,
//! which fade independently.

use core::cell::Cell;
use core::ops::Range;

use super::PALETTES;
use super::mix::{STAGES, mix, mix_all, mix_towards};
use crate::global::global;
use crate::hw::{Memory, Source};
use crate::video::chip::Color;
use crate::video::handle::{Owned, Video};

const MOST_SPANS: usize = 16;

/// How far a fade has taken a colour towards a flat one. A raster effect's colours follow fades through this.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, align(4))]
pub(crate) struct Tint {
    color: u16,
    eighths: u8,
}

impl Tint {
    pub const NONE: Self = Self { color: 0, eighths: 0 };

    #[inline(always)]
    pub fn apply(self, color: u16) -> u16 {
        if self.eighths == 0 { color } else { mix(color, self.color, self.eighths) }
    }

    #[inline(always)]
    pub fn apply_all(self, out: &mut [u16], colors: &[u16]) {
        if self.eighths == 0 { out.copy_from_slice(colors) } else { mix_towards(out, colors, self.color, self.eighths) }
    }
}

/// Consecutive colours that fade together.
#[derive(Clone, Copy)]
struct Span {
    start: u8,
    end: u8,
    /// The flat colour that it is heading for, or has reached; otherwise it heads for the game's colours.
    target: Option<Color>,
    first_tint: Tint,
    stage: u8,
    frames: u16,
    frames_left: u16,
    /// Towards the next stage, in units of which it takes `frames`.
    progress: u32,
}

struct Fade {
    from: [u16; 64],
    shown: [u16; 64],
    /// In order, and covering all 64 colours.
    spans: heapless::Vec<Span, MOST_SPANS, u8>,
    /// Goes up whenever a tint may have changed.
    generation: u16,
}

global! {
    static FADE: Owned<Fade> =
        Owned::new(Fade { from: [0; 64], shown: [0; 64], spans: heapless::Vec::new(), generation: 0 });
}

global! {
    /// Set while the screen shows other colours than the game's. Nothing sets it in a game without fades, so there
    /// every test of it is compiled away.
    static IS_ACTIVE: Cell<bool> = Cell::new(false);
}

/// At the next commit, and those after it. Raster effects' colours fade with the rest.
impl Video {
    /// Fades the whole screen to `color` over the next `frames` commits, and keeps it so until a
    /// [`fade_in`](Self::fade_in). Colours that are set meanwhile stay hidden.
    ///
    /// ```
    /// use megadrive::video::Color;
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.fade_out(Color::BLACK, 30);
    /// video.wait_for_fade();
    /// # assert_eq!(machine.color(15), Color::BLACK);
    /// ```
    #[doc(alias("PAL_fadeOutAll"))]
    pub fn fade_out(&mut self, color: Color, frames: u16) {
        self.start_fade(0..64, Some(color), frames);
    }

    /// Fades from what is on screen to the game's colours over the next `frames` commits.
    ///
    /// To fade between two palettes, call this and then set the new colours. To fade in from black, first call
    /// `fade_out(Color::BLACK, 0)`.
    ///
    /// ```
    /// # use megadrive::video::Color;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.fade_out(Color::BLACK, 0);
    /// video.set_backdrop(Color::WHITE); // It stays hidden.
    /// video.fade_in(30);
    /// ```
    #[doc(alias("PAL_fadeInAll", "PAL_fadeToAll", "PAL_fadeAll"))]
    pub fn fade_in(&mut self, frames: u16) {
        self.start_fade(0..64, None, frames);
    }

    /// [`fade_out`](Self::fade_out) for some of the 64 colours. The others carry on with any fade of their own.
    ///
    /// ```
    /// use megadrive::video::Color;
    ///
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.fade_out_range(0..48, Color::BLACK, 20); // A menu in palette line 3 stays lit.
    /// ```
    ///
    /// # Panics
    /// If the range goes past 64, or the colours would fall into more than 16 runs with different fades.
    #[doc(alias("PAL_fadeOut", "PAL_fadeOutPalette"))]
    #[track_caller]
    pub fn fade_out_range(&mut self, indices: Range<u8>, color: Color, frames: u16) {
        self.fade_range(indices, Some(color), frames);
    }

    /// [`fade_in`](Self::fade_in) for some of the 64 colours.
    ///
    /// ```
    /// # use megadrive::video::Color;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.fade_out(Color::BLACK, 0);
    /// video.fade_in_range(48..64, 20); // Only palette line 3 comes back.
    /// ```
    ///
    /// # Panics
    /// As [`fade_out_range`](Self::fade_out_range) does.
    #[doc(alias("PAL_fadeIn", "PAL_fadeInPalette", "PAL_fadeTo", "PAL_fade"))]
    #[track_caller]
    pub fn fade_in_range(&mut self, indices: Range<u8>, frames: u16) {
        self.fade_range(indices, None, frames);
    }

    /// Whether any fade has commits still to go.
    #[doc(alias("PAL_isDoingFade"))]
    pub fn is_fading(&self) -> bool {
        self.peek_at(&FADE).spans.iter().any(|span| span.frames_left != 0)
    }

    /// Commits until every fade is over, with the rest of the picture as it is. [`fade_out`](Self::fade_out) has an example.
    pub fn wait_for_fade(&mut self) {
        while self.is_fading() {
            self.commit();
        }
    }

    #[track_caller]
    fn fade_range(&mut self, indices: Range<u8>, target: Option<Color>, frames: u16) {
        assert!(indices.end <= 64, "colours are numbered from 0 to 63");
        if !indices.is_empty() {
            self.activate_fade();
            let fade = self.part(&FADE);
            fade.split_at(indices.start);
            fade.split_at(indices.end);
            self.start_fade(indices, target, frames);
        }
    }

    fn activate_fade(&mut self) {
        if !IS_ACTIVE.get().replace(true) {
            let (palettes, fade) = self.two_parts(&PALETTES, &FADE);
            fade.shown = palettes.colors;
            fade.spans.clear();
            fade.spans.push(Span::ALL_AT_REST).ok();
        }
    }

    /// No span reaches over an end of `indices`.
    fn start_fade(&mut self, indices: Range<u8>, target: Option<Color>, frames: u16) {
        self.activate_fade();
        let (state, palettes, Fade { from, shown, spans, .. }) = self.state_with_both(&PALETTES, &FADE);
        for span in spans.iter_mut().filter(|span| indices.contains(&span.start)) {
            let stage = if frames == 0 { STAGES } else { 0 };
            *span = Span { target, first_tint: span.tint(), stage, frames, frames_left: frames, progress: 0, ..*span };
            if frames == 0 {
                span.show(shown, from, &palettes.colors);
                palettes.changed = true;
            } else {
                from[span.range()].copy_from_slice(&shown[span.range()]);
            }
        }
        state.queue.eventful = true;
    }
}

#[inline(always)]
pub(crate) fn is_active() -> bool {
    IS_ACTIVE.get().get()
}

/// Moves the fades on by a commit, and queues the colours if they have changed.
pub(super) fn advance(video: &mut Video) {
    let (state, palettes, fade) = video.state_with_both(&PALETTES, &FADE);
    let colors_changed = core::mem::take(&mut palettes.changed);
    let mut changed = false;
    for span in &mut fade.spans {
        if span.tick() | colors_changed {
            span.show(&mut fade.shown, &fade.from, &palettes.colors);
            changed = true;
        }
    }
    if changed {
        state.queue.push_essential(Source::words(&fade.shown), Memory::Cram, 0, 2);
        fade.generation = fade.generation.wrapping_add(1);
        fade.join_spans_at_rest();
        if let [Span { target: None, frames_left: 0, .. }] = fade.spans[..] {
            IS_ACTIVE.get().set(false);
        }
    }
}

/// A number that changes whenever a tint may have.
#[inline(always)]
pub(crate) fn generation(video: &Video) -> u16 {
    if is_active() { video.peek_at(&FADE).generation | 0x8000 } else { 0 }
}

/// The colours that CRAM has after the commit.
#[inline(always)]
pub(crate) fn shown(video: &Video) -> &[u16; 64] {
    if is_active() { &video.peek_at(&FADE).shown } else { &video.peek_at(&PALETTES).colors }
}

/// Calls `visit` for runs of colours that together are all 64.
#[inline(always)]
pub(crate) fn for_each_tint(video: &Video, mut visit: impl FnMut(Range<usize>, Tint)) {
    if is_active() {
        video.peek_at(&FADE).spans.iter().for_each(|span| visit(span.range(), span.tint()));
    } else {
        visit(0..64, Tint::NONE);
    }
}

#[inline(always)]
pub(crate) fn tint(video: &Video, index: u8) -> Tint {
    let spans = if is_active() { &video.peek_at(&FADE).spans[..] } else { &[] };
    spans.iter().find(|span| index < span.end).map_or(Tint::NONE, Span::tint)
}

impl Fade {
    #[track_caller]
    fn split_at(&mut self, index: u8) {
        if let Some(place) = self.spans.iter().position(|span| span.start < index && index < span.end) {
            let upper = Span { start: index, ..self.spans[place] };
            assert!(self.spans.insert(place + 1, upper).is_ok(), "at most 16 runs of colours can fade differently");
            self.spans[place].end = index;
        }
    }

    fn join_spans_at_rest(&mut self) {
        for place in (1..self.spans.len()).rev() {
            let (lower, upper) = (&self.spans[place - 1], &self.spans[place]);
            if lower.frames_left | upper.frames_left == 0 && lower.target == upper.target {
                self.spans[place - 1].end = self.spans.remove(place).end;
            }
        }
    }
}

impl Span {
    const ALL_AT_REST: Self = Self {
        start: 0,
        end: 64,
        target: None,
        first_tint: Tint::NONE,
        stage: STAGES,
        frames: 0,
        frames_left: 0,
        progress: 0,
    };

    fn range(&self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    /// Returns whether it has reached another stage.
    fn tick(&mut self) -> bool {
        let before = self.stage;
        if self.frames_left != 0 {
            self.frames_left -= 1;
            self.progress += u32::from(STAGES);
            while let Some(rest) = self.progress.checked_sub(self.frames.into()) {
                (self.progress, self.stage) = (rest, self.stage + 1);
            }
        }
        self.stage != before
    }

    fn show(&self, shown: &mut [u16; 64], from: &[u16; 64], colors: &[u16; 64]) {
        let (out, from) = (&mut shown[self.range()], &from[self.range()]);
        match self.target {
            Some(color) => mix_towards(out, from, color.to_bits(), self.stage),
            None => mix_all(out, from, &colors[self.range()], self.stage),
        }
    }

    fn tint(&self) -> Tint {
        let Tint { color, eighths } = self.first_tint;
        let kept = (eighths * (STAGES - self.stage) + STAGES / 2) / STAGES;
        match self.target.map(Color::to_bits) {
            None => Tint { color, eighths: kept },
            Some(target) if eighths == 0 => Tint { color: target, eighths: self.stage },
            Some(target) => Tint { color: mix(color, target, self.stage), eighths: kept + self.stage },
        }
    }
}
