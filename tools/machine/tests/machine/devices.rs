//! The pads, the cartridge and the sound side: each program leaves bytes in RAM, here and in Genesis Plus GX.

use mega_emulator::{GenesisPlusGx, PowerOn, button};
use mega_machine::{EverDrive, Machine, SoundWrite};

use crate::support::Rom;

const RESULTS: u32 = 0xFF_0000;

#[track_caller]
fn results(rom: &Rom, held: (u16, u16), length: u32) -> Vec<u8> {
    let (mut ours, mut theirs) = (rom.machine(), GenesisPlusGx::new(&rom.bytes, PowerOn::default()).unwrap());
    ours.hold(0, held.0);
    theirs.hold(0, held.1);
    ours.run(10);
    theirs.run(10);
    let results = ours.read(RESULTS, length).unwrap();
    assert_eq!(results, theirs.read(RESULTS, length as usize));
    results
}

#[test]
fn a_six_button_pad_answers_each_step() {
    let rom = Rom::new(
        "move.b #0x40,0xA10003; move.b #0x40,0xA10009; move.w #DISPLAY_ON,(a6); lea 0xA10003,a1
         1: await_vblank; lea 0xFF0000,a0; moveq #3,d0
         2: move.b #0x40,(a1); nop; nop; move.b (a1),(a0)+; move.b #0,(a1); nop; nop; move.b (a1),(a0)+; dbra d0,2b
         move.b #0x40,(a1); bra 1b",
    );
    use button::*;
    for (bit, theirs) in [UP, DOWN, LEFT, RIGHT, B, C, A, START, Z, Y, X, MODE].into_iter().enumerate() {
        results(&rom, (1 << bit, theirs), 8);
    }
}

#[test]
fn save_ram_is_mapped_over_rom_and_can_be_protected() {
    let rom = Rom::new(
        "lea 0xFF0000,a0; lea 0x200001,a1; lea 0xA130F1,a2; move.b #0,(a2); move.b (a1),(a0)+
         move.b #1,(a2); move.b #5,(a1); move.b (a1),(a0)+; move.b #3,(a2); move.b #6,(a1); move.b (a1),(a0)+
         move.b #0,(a2); move.b (a1),(a0)+",
    );
    assert_eq!(results(&rom.with_save_ram().with(0x20_0001, &[9]).with(0x3F_0000, &[0]), (0, 0), 4), [9, 5, 5, 9]);
}

#[test]
fn an_everdrive_has_save_ram_in_its_last_page_and_ignores_the_usual_switch() {
    let rom = Rom::new(
        "lea 0xFF0000,a0; lea 0x240001,a1; move.b #1,0xA130F1; move.b (a1),(a0)+
         move.b #31,0xA130F9; move.b #5,(a1); move.b (a1),(a0)+
         move.w #0x2000,0xA130F0; move.b #6,(a1); move.b (a1),(a0)+
         move.w #0xA000,0xA130F0; move.b #7,(a1); move.b (a1),(a0)+; move.b #4,0xA130F9; move.b (a1),(a0)+",
    );
    let rom = rom.with_save_ram().with(0x24_0001, &[9]).with(0x3F_0000, &[0]);
    for (model, place) in [(EverDrive::Pro, 0x4_0001), (EverDrive::Core, 0), (EverDrive::X7, 1)] {
        let mut machine = Machine::with_everdrive(&rom.bytes, Default::default(), model, &[]);
        machine.run(2);
        assert_eq!(machine.read(RESULTS, 5).unwrap(), [9, 0xFF, 0xFF, 7, 9]);
        assert_eq!(machine.battery_ram().iter().position(|&byte| byte == 7), Some(place));
    }
}

#[test]
fn the_mapper_turns_pages_for_both_processors() {
    // ld hl,0x6000; ld b,4; zeros: ld (hl),0; djnz zeros; ld (hl),1; ld b,4; more: ld (hl),0; djnz more;
    // ld a,(0x8000); ld (0x100),a; halt
    let driver = [
        0x21, 0, 0x60, 0x06, 4, 0x36, 0, 0x10, 0xFC, 0x36, 1, 0x06, 4, 0x36, 0, 0x10, 0xFC, 0x3A, 0, 0x80, 0x32, 0, 1,
        0x76,
    ];
    let rom = Rom::new(
        "move.b 0x80000,0xFF0000; move.b #9,0xA130F3; move.b 0x80000,0xFF0001
         start_z80; move.w #999,d0; 1: dbra d0,1b; take_z80; move.b 0xA00100,0xFF0002",
    );
    let rom = rom.with(0x100, b"SEGA SSF        ").with(0x1_0000, &driver).with(0x8_0000, &[1]).with(0x48_0000, &[9]);
    assert_eq!(results(&rom, (0, 0), 3), [1, 9, 9]);
}

#[test]
fn a_driver_counts_timer_ticks_and_interrupts() {
    let mut driver = vec![
        0x31, 0x00, 0x10, 0x21, 0x00, 0x40, 0x11, 0x01, 0x40, // ld sp,0x1000; ld hl,0x4000; ld de,0x4001
        0x01, 0x00, 0x00, 0xED, 0x56, 0xFB, //                   ld bc,0; im 1; ei
        0x36, 0x26, 0x3E, 0xF0, 0x12, //                         timer B runs out every 256 samples
        0x36, 0x27, 0x3E, 0x2A, 0x12, //                         loop: start it, and clear its flag
        0xCB, 0x4E, 0x28, 0xFC, //                               wait: bit 1,(hl); jr z,wait
        0x04, 0xFB, 0xED, 0x43, 0x00, 0x01, 0x18, 0xEF, //       inc b; ei; ld (0x100),bc; jr loop
    ];
    driver.resize(0x38, 0);
    driver.extend([0xF5, 0x0C, 0xF1, 0xC9]); // push af; inc c; pop af; ret
    let rom = Rom::new(
        "move.w #DISPLAY_ON,(a6); await_vblank; move.w #999,d0; 1: dbra d0,1b; start_z80; move.b #0x9F,0xC00011
         moveq #4,d1; 2: await_vblank; dbra d1,2b; take_z80; move.b 0xA00100,0xFF0000; move.b 0xA00101,0xFF0001",
    )
    .with(0x1_0000, &driver);
    assert_eq!(results(&rom, (0, 0), 2), [4, 17]);

    let mut machine = rom.machine();
    machine.take_sound_writes();
    machine.run(3);
    let writes: Vec<_> = machine.take_sound_writes().into_iter().map(|(_, write)| write).take(3).collect();
    assert_eq!(writes, [SoundWrite::Psg(0x9F), SoundWrite::Fm(0x26, 0xF0), SoundWrite::Fm(0x27, 0x2A)]);
}
