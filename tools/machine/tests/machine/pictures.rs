//! Random VRAM under random registers, drawn here and in Genesis Plus GX.

use fastrand::Rng;
use mega_emulator::GenesisPlusGx;
use mega_machine::{Machine, PowerOn, Region};

use crate::support::Rom;

const VIDEO: usize = 0x1_0000;
const COLORS: usize = 0x2_0000;
const REGISTERS: usize = 0x2_0100;
const FLAGS: u32 = 0xFF_0000;

/// It loads by transfer, fill and copy, and keeps each frame's sprite flags. Its line handler scrolls.
const VIEWER: &str = "
    lea 0x20100,a0; moveq #18,d0; 1: move.w (a0)+,(a6); dbra d0,1b
    transfer 0x10000, 0x8000, VRAM; transfer 0x20000, 64, CRAM; transfer 0x20080, 40, VSRAM
    move.w #0x8F01,(a6); set_dma 0x800000, 0x101; move.l #VRAM+0x400080,(a6); move.w #0x1200,(a5); await_dma
    set_dma 0xC00300, 0x100; move.l #0x020000C0,(a6); await_dma; move.w #0x8F02,(a6)
    move.w (a0),(a6); move.w #0x2000,sr; bra idle
    hblank: move.l #VSRAM,(a6); addq.w #6,d7; move.w d7,(a5); rte
    vblank: move.w (a6),d0; andi.w #0x60,d0; move.w d0,0xFF0000; moveq #0,d7; rte";

fn scene(random: &mut Rng, is_pal: bool, crosses_edges: bool, is_interlaced: bool) -> Rom {
    let mut video = vec![0; 0x1_0000];
    video.fill_with(|| random.u8(..) & [0, 0x0F, 0xF0, 0xFF][random.usize(..4)]);
    let tallness = u16::from(is_interlaced);
    let (table, sprites) = (random.usize(1..64) * 0x400, [2, 12, 40, 80][random.usize(..4)]);
    let rows = [40, 260][random.usize(..2)];
    for index in 0..sprites {
        let x = if random.u8(..20) == 0 { 0 } else { random.u16(if crosses_edges { 90..470 } else { 128..352 }) };
        let entry = [
            (100 + random.u16(..rows)) << tallness,
            random.u16(..16) << 8 | ((index + 1) % sprites),
            random.u16(..),
            x,
        ];
        video[table + usize::from(index) * 8..][..8].copy_from_slice(entry.map(u16::to_be_bytes).as_flattened());
    }
    let mut colors = [0; 0x100];
    random.fill(&mut colors);
    // When it interlaces, Genesis Plus GX ignores the lowest bit of a sprite's y and of a vertical scroll.
    colors[0x81..].iter_mut().step_by(2).for_each(|scroll| *scroll &= !(tallness as u8));

    let mut registers: [u8; 19] = std::array::from_fn(|_| random.u8(..));
    let window = |random: &mut Rng| if random.bool() { 0 } else { random.u8(..) & 0x8F };
    registers[0] = [0x04, 0x04, 0x14][random.usize(..3)];
    registers[1] = if is_pal { 0x3C } else { 0x34 };
    registers[5] = (table >> 9) as u8;
    (registers[8], registers[9], registers[10], registers[15]) = (0, 0, random.u8(2..40), 2);
    // Genesis Plus GX draws a line again when a column's scroll changes in it.
    registers[11] &= if registers[0] == 0x04 { 7 } else { 3 };
    registers[12] = [0x81, 0x89, 0x00, 0x08][random.usize(..4)] | if is_interlaced { 6 } else { 0 };
    registers[13] &= 0x3F;
    registers[16] = [0x00, 0x01, 0x03, 0x10, 0x11, 0x30, 0x13][random.usize(..7)];
    (registers[17], registers[18]) = (window(random), window(random));
    let writes = (0x80..).zip(registers).chain([(0x81, registers[1] | 0x40)]);
    let writes: Vec<u8> = writes.flat_map(<[u8; 2]>::from).collect();
    Rom::new(VIEWER).with(VIDEO, &video).with(COLORS, &colors).with(REGISTERS, &writes)
}

#[test]
fn random_scenes_and_their_sprite_flags_match_genesis_plus_gx() {
    let mut flags_seen = Vec::new();
    for seed in 0..52 {
        let (is_pal, crosses_edges) = (seed % 5 == 0, seed % 2 == 0);
        let rom = scene(&mut Rng::with_seed(seed), is_pal, crosses_edges, seed >= 40).bytes;
        let region = if is_pal { Region::Europe } else { Region::Americas };
        let mut theirs = GenesisPlusGx::new(&rom, mega_emulator::PowerOn { region, ..Default::default() }).unwrap();
        theirs.run(7);
        let mut ours = Machine::new(&rom, PowerOn { region, ..PowerOn::default() });
        ours.run(6);

        let (picture, expected) = (ours.picture(), theirs.picture());
        assert_eq!((picture.width, picture.height()), (expected.width(), expected.height()), "seed {seed}");
        let wrong = expected.pixels().map(|(x, y, _)| (x, y));
        let wrong: Vec<_> =
            wrong.filter(|&(x, y)| picture.intensities[y * picture.width + x] != expected.intensity(x, y)).collect();
        let registers = &rom[REGISTERS..][..38];
        assert!(wrong.is_empty(), "seed {seed}: {} pixels from {:?} with {registers:02X?}", wrong.len(), wrong[0]);

        // Emulators disagree on whether sprites collide beyond the screen's edge.
        let mask = if crosses_edges { 0x40 } else { 0x60 };
        let flags = ours.read(FLAGS, 2).unwrap()[1] & mask;
        assert_eq!(flags, theirs.read(FLAGS, 2)[1] & mask, "seed {seed}");
        flags_seen.push(flags);
    }
    assert!([0, 0x20, 0x60].iter().all(|flags| flags_seen.contains(flags)), "{flags_seen:02X?}");
}
