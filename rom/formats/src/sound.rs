//! Music and sound effects. `docs/internals/sound-driver.md` describes their bytes.

use core::fmt;

/// A song, for `Sound::play_music`. Two are equal if they are the same asset.
///
/// ```
/// fn is_jingle(song: &mega_formats::Music) -> bool {
///     !song.loops() && song.ticks() < 5 * 60
/// }
/// ```
#[repr(C)]
pub struct Music {
    score: Score,
    periods: [u32; 2],
    repeats: [u32; 2],
    loop_start: u32,
}

/// A sound effect, for `Sound::play`. Two are equal if they are the same asset.
///
/// ```
/// fn can_replace(new: &mega_formats::Effect, playing: &mega_formats::Effect) -> bool {
///     new.priority() >= playing.priority()
/// }
/// ```
#[repr(C)]
pub struct Effect {
    score: Score,
    channels: u16,
    block_count: u16,
    priority: u8,
    mode: u8,
}

/// What only the Z80 reads, and where to start in it.
#[doc(hidden)]
#[repr(C)]
pub struct Score {
    /// At an address that [`BLOCK`] divides. An effect with no tracks is one sample, which fills them.
    pub bytes: &'static [u8],
    pub tracks: &'static [Track],
    /// In sixtieths of a second.
    pub ticks: u32,
}

/// A channel in the top byte, and the offset of its stream in the others.
#[doc(hidden)]
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Track(pub u32);

impl Track {
    pub const fn new(channel: u8, offset: u32) -> Self {
        Self((channel as u32) << 24 | offset)
    }

    pub const fn channel(self) -> u8 {
        (self.0 >> 24) as u8
    }

    pub const fn offset(self) -> u32 {
        self.0 & 0xFF_FFFF
    }
}

impl Music {
    /// `periods` are those of the song's ticks at 60 and 50 Hz, in 65,536ths of a sample. `repeats` are the lengths of
    /// its loop there, in fractions of a sixtieth of a second, or 0. `loop_start` is in sixtieths from the first note.
    #[doc(hidden)]
    pub const fn __new(score: Score, periods: [u32; 2], repeats: [u32; 2], loop_start: u32) -> Self {
        Self { score, periods, repeats, loop_start }
    }

    #[doc(hidden)]
    pub const fn __loop(&self) -> (u32, &[u32; 2]) {
        (self.loop_start, &self.repeats)
    }

    #[doc(hidden)]
    pub const fn __parts(&self) -> (&Score, &[u32; 2]) {
        (&self.score, &self.periods)
    }

    /// How long it takes to reach its end once, in sixtieths of a second.
    pub const fn ticks(&self) -> u32 {
        self.score.ticks
    }

    /// Whether it goes back to its loop point at its end.
    pub const fn loops(&self) -> bool {
        self.repeats[0] != 0
    }
}

impl Effect {
    /// `channels` are those of its tracks, a bit each. A sample has none, but has a [`block_count`] and a [`mode`].
    #[doc(hidden)]
    pub const fn __new(score: Score, channels: u16, block_count: u16, priority: u8, mode: u8) -> Self {
        Self { score, channels, block_count, priority, mode }
    }

    #[doc(hidden)]
    pub const fn __channels(&self) -> u16 {
        self.channels
    }

    #[doc(hidden)]
    pub const fn __voice(&self) -> (u16, u8) {
        (self.block_count, self.mode)
    }

    #[doc(hidden)]
    pub const fn __score(&self) -> &Score {
        &self.score
    }

    /// Whether it plays until it is stopped.
    pub const fn loops(&self) -> bool {
        self.mode & mode::LOOPS != 0
    }

    /// How long it takes to reach its end once, in sixtieths of a second.
    pub const fn ticks(&self) -> u32 {
        self.score.ticks
    }

    /// It takes over from effects of this priority or lower.
    pub const fn priority(&self) -> u8 {
        self.priority
    }
}

impl PartialEq for Music {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
    }
}

impl Eq for Music {}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
    }
}

impl Eq for Effect {}

impl fmt::Debug for Music {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Music").field("ticks", &self.ticks()).field("loops", &self.loops()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Effect").field("ticks", &self.ticks()).field("priority", &self.priority).finish_non_exhaustive()
    }
}

/// Bytes at an address that [`BLOCK`] divides.
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

/// The samples that are mixed at a time.
pub const BLOCK: usize = 64;
/// The master clocks of 60 and 50 Hz consoles, in hertz.
pub const MASTER_CLOCKS: [u32; 2] = [53_693_175, 53_203_424];
/// The master clock's cycles to a sample.
pub const SAMPLE_CYCLES: u32 = 7 * 144 * 4;
/// The period of an effect's ticks, a sixtieth of a second, on those consoles, in 256ths of a sample.
pub const EFFECT_PERIODS: [u32; 2] = [sixtieth(MASTER_CLOCKS[0]), sixtieth(MASTER_CLOCKS[1])];

const fn sixtieth(clock: u32) -> u32 {
    ((clock as u64 * 256 + 30 * SAMPLE_CYCLES as u64) / (60 * SAMPLE_CYCLES as u64)) as u32
}

/// The fraction bits of a time that is finer than sixtieths of a second.
pub const TICK_FRACTION: u32 = 12;
/// The driver's cache of a song's samples is in rooms, each of which holds this many bytes.
pub const CACHE_ROOM: usize = 192;
/// How many there are.
pub const CACHE_ROOMS: usize = 9;

/// The bits that say how an effect is played.
pub mod mode {
    /// It starts again at its end.
    pub const LOOPS: u8 = 1;
    /// A block of its sample has half the bytes, each of which is played twice.
    pub const HALF_RATE: u8 = 2;
}

/// Channels 0 to 5 are FM, and these follow.
pub mod channel {
    /// The one whose place the DAC takes.
    pub const FM_6: u8 = 5;
    /// The first of three tones.
    pub const PSG: u8 = 6;
    /// The PSG's fourth channel.
    pub const NOISE: u8 = 9;
    /// A song's samples.
    pub const PCM: u8 = 10;
}

/// The commands of a track. A *distance* counts back from the byte after it, and is a negative little-endian word down
/// to -32,768. A *far* one is followed by a byte of further 32 KiB banks.
pub mod op {
    /// Plus 0 to 31: waits a tick more than that.
    pub const WAIT: u8 = 0x00;
    /// Plus bits 11 to 8 of a distance, then its low byte.
    pub const CALL: u8 = 0x20;
    /// Goes on after the last call.
    pub const RETURN: u8 = 0x30;
    /// Then a distance.
    pub const LONG_CALL: u8 = 0x31;
    /// Then a far distance.
    pub const FAR_CALL: u8 = 0x32;
    /// Then a far distance.
    pub const JUMP: u8 = 0x33;
    /// Ends the track, and gives an effect's channel back.
    pub const END: u8 = 0x34;
    /// Leaves the track as it is. Only the streams that are made at run time have it.
    pub const SLEEP: u8 = 0x35;
    /// Then the ticks, from 1.
    pub const LONG_WAIT: u8 = 0x36;
    /// On FM: lets the other tracks finish this tick, and goes on [`YIELD_SLOTS`] later, within the same tick.
    pub const YIELD: [u8; 2] = [LONG_WAIT, 0];
    /// With the commands around it, they make the 2.4 ms of Furnace's hard envelope reset.
    pub const YIELD_SLOTS: u32 = 16;
    /// Releases all four operators.
    pub const KEY_OFF: u8 = 0x37;
    /// Then a far distance to the values of [`INSTRUMENT_REGISTERS`], which lie within one [`BLOCK`](super::BLOCK).
    pub const INSTRUMENT: u8 = 0x38;
    /// Then the high bits of register 0x28.
    pub const KEY: u8 = 0x39;
    /// Then the values of [`LEVEL_REGISTERS`], marked as for [`REGISTER`]. An effect sets levels in no other way.
    pub const LEVELS: u8 = 0x3A;
    /// Then a signed byte to add to the pitch.
    pub const WIDE_BEND: u8 = 0x3B;
    /// Then a far distance, a [`block_count`](super::block_count), and how many of those blocks, at the end, are
    /// quiet. Such a block is of differences in four bits each, plus 8: the low ones first, and the first from 0.
    /// Then how many blocks, at the start, are cached, and where: a room's number plus a multiple of 32 within it.
    pub const SAMPLE: u8 = 0x3C;
    /// Is added to that last byte if the sample is at half rate.
    pub const SAMPLE_AT_HALF_RATE: u8 = 0x10;
    /// Then a register from 0xA8 to 0xAA, and the high and low bytes of that operator's pitch.
    pub const OPERATOR_PITCH: u8 = 0x3D;
    /// Then the high bits of register 0x27.
    pub const CHANNEL_3_MODE: u8 = 0x3E;
    /// Then 0x22 or 0x2B, and that register's value.
    pub const CHIP_REGISTER: u8 = 0x3F;
    /// Plus an index into registers 0x30, 0x34 and so on to 0x9C, 0xB0 and 0xB4, then the value. Bit 7 of a level
    /// marks a carrier, on which the volume acts.
    pub const REGISTER: u8 = 0x40;
    /// Plus -16 to 15: adds that to the pitch, and waits a tick.
    pub const BEND: u8 = 0x70;
    /// On FM, plus the high bits of a pitch, then its low byte.
    pub const FM_PITCH: u8 = 0x80;
    /// As [`FM_PITCH`], between a key off and a key on.
    pub const NOTE: u8 = 0xC0;
    /// On the PSG, plus the attenuation, plus 16 for each of up to three ticks to wait.
    pub const VOLUME: u8 = 0x80;
    /// On the PSG, plus the high bits of a period, then its low byte. For noise it is the mode.
    pub const PSG_PITCH: u8 = 0xC0;
    /// How deep a song's calls may nest.
    pub const CALL_DEPTH: usize = 6;
    /// How deep an effect's may.
    pub const EFFECT_CALL_DEPTH: usize = 2;
    /// In the order in which the driver steps through them fastest.
    pub const INSTRUMENT_REGISTERS: [u8; 21] = [
        0xB0, 0x30, 0x34, 0x3C, 0x38, 0x78, 0x7C, 0x74, 0x70, 0x60, 0x64, 0x6C, 0x68, 0x58, 0x5C, 0x54, 0x50, 0x80,
        0x84, 0x8C, 0x88,
    ];
    /// Likewise.
    pub const LEVEL_REGISTERS: [u8; 4] = [0x40, 0x44, 0x4C, 0x48];
}

/// The most that a sample may have.
pub const MOST_BLOCKS: usize = 0xFF00;

/// A number of blocks, up to [`MOST_BLOCKS`], as the driver counts them: the high byte is rounded up.
pub const fn block_count(blocks: u16) -> [u8; 2] {
    [blocks as u8, ((blocks + 255) >> 8) as u8]
}
