//! Carries out the requests that a test writes into its memory.

#![no_std]
#![no_main]

use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::Relaxed;

use mega_sound_tests::{MUSIC, SOUNDS, request};
use megadrive::Console;
use megadrive::formats::Tile;
use megadrive::sound::{FmChannel, Pan, PsgChannel, Sound};
use megadrive::video::Upload;

/// Up to four at a time. The first word of each is cleared when it is done.
#[unsafe(no_mangle)]
static REQUESTS: [[AtomicU16; 3]; 4] = [const { [const { AtomicU16::new(0) }; 3] }; 4];
/// The share of the last vblank that DMA took, as a percentage.
#[unsafe(no_mangle)]
static LOAD: AtomicU16 = AtomicU16::new(0);
/// The song's ticks and loops.
#[unsafe(no_mangle)]
static POSITION: [AtomicU16; 2] = [const { AtomicU16::new(0) }; 2];

#[rustfmt::skip]
const OWN_DRIVER: &[u8] = &[
    0xF3,             //        di
    0x3A, 0x00, 0x80, // next:  ld a,(0x8000)
    0x3A, 0x00, 0x1F, //        ld a,(0x1F00)
    0xB8,             //        cp b
    0x28, 0xF7,       //        jr z,next
    0x47,             //        ld b,a
    0x32, 0x11, 0x7F, //        ld (0x7F11),a
    0x18, 0xF1,       //        jr next
];
const PANS: [Pan; 3] = [Pan::Center, Pan::Left, Pan::Right];

static TILES: [Tile; 20] = [Tile([0x11; 32]); 20];

#[megadrive::entry]
fn main(Console { mut video, mut input, mut sound, .. }: Console) -> ! {
    let block = video.allocate_tiles(TILES.len() as u16).unwrap();
    let (mut fills_blanks, mut drops_frames) = (false, false);
    let (mut sweep, mut _reserved, mut z80) = (None, None, None);
    loop {
        for [kind, value, ticks] in &REQUESTS {
            let (value, ticks) = (value.load(Relaxed), ticks.load(Relaxed));
            let effect = || SOUNDS[usize::from(value)].asset;
            match kind.swap(0, Relaxed) {
                request::PLAY_MUSIC => sound.play_music(MUSIC[usize::from(value)].asset),
                request::STOP_MUSIC => sound.stop_music(),
                request::PAUSE_MUSIC => sound.pause_music(),
                request::RESUME_MUSIC => sound.resume_music(),
                request::FADE_MUSIC => sound.fade_music(value as u8, ticks),
                request::FADE_OUT_MUSIC => sound.fade_out_music(ticks),
                request::PLAY => _ = sound.play(effect()),
                request::STOP_EFFECTS => sound.stop_effects(),
                request::FILL_BLANKS => fills_blanks = true,
                request::DROP_FRAMES => drops_frames = true,
                request::STOP => sound.stop(effect()),
                request::PLAY_AT => _ = sound.play_at(effect(), ticks as u8, PANS[usize::from(ticks >> 8)]),
                request::SET_PITCH => sound.set_pitch(effect(), ticks as i16),
                request::SET_VOLUME => sound.set_volume(effect(), ticks as u8),
                request::SET_PAN => sound.set_pan(effect(), PANS[usize::from(ticks)]),
                request::SWEEP => sweep = Some((effect(), 0, ticks as i16)),
                request::PLAY_JINGLE => _ = sound.play_jingle(MUSIC[usize::from(value)].asset),
                request::SET_MUSIC_TEMPO => sound.set_music_tempo(value),
                request::SET_FM_VOLUME => sound.set_fm_volume(value as u8),
                request::SET_PSG_VOLUME => sound.set_psg_volume(value as u8),
                request::RESERVE => _reserved = Some(hold_notes(&mut sound, value as u8, ticks as u8)),
                request::RELEASE => _reserved = None,
                // SAFETY: it writes only to the PSG.
                request::REPLACE_DRIVER => z80 = Some(unsafe { sound.replace_driver(OWN_DRIVER) }),
                request::WRITE_Z80 => z80.as_mut().unwrap().write(0x1F00, &[value as u8]),
                _ => {}
            }
        }
        if let Some((effect, cents, step)) = &mut sweep {
            *cents += *step;
            sound.set_pitch(effect, *cents);
        }
        let position = sound.music_position().unwrap_or_default();
        POSITION[0].store(position.ticks as u16, Relaxed);
        POSITION[1].store(position.loops as u16, Relaxed);
        while fills_blanks && video.queue(Upload::tiles(&block, 0, &TILES)).is_ok() {}
        video.finish().wait().upload();
        if fills_blanks {
            // With its set-up, as long as the colours and a full sprite table take, which the budget keeps room for.
            video.write_tiles(&block, 0, &TILES[..16]);
        }
        input.poll();
        let report = video.report();
        LOAD.store(report.dma_used / (report.dma_budget / 100), Relaxed);
        if drops_frames {
            let start = video.frames_shown();
            while video.frames_shown() - start < 3 {}
        }
    }
}

fn hold_notes(sound: &mut Sound, fm: u8, psg: u8) -> (FmChannel, PsgChannel) {
    let (mut fm, mut psg) = (sound.reserve_fm(fm).unwrap(), sound.reserve_psg(psg).unwrap());
    fm.write(&[(0xB0, 7), (0xB4, 0xC0), (0x3C, 1), (0x4C, 8), (0x5C, 31), (0x6C, 0), (0x7C, 0), (0x8C, 15), (0x9C, 0)]);
    fm.set_frequency(4, 1625);
    fm.key_on();
    psg.set_period(70);
    psg.set_attenuation(1);
    (fm, psg)
}
