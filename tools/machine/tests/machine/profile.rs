//! Where the profiler puts the cycles.

use mega_machine::profile::{Profile, profile};

use crate::support::{Rom, assert_within_3_percent};

/// After a long start-up, every eighth frame does `turns` times the work.
fn game(wait: &str, turns: u32) -> Rom {
    Rom::new(&format!(
        "move.w #30000,d0; 1: dbra d0,1b; move.w #DISPLAY_ON,(a6); moveq #0,d7; move.w #0x2000,sr
         frame: {wait}
         move.w #START_TIMER,(a6); transfer 0, 500, VRAM
         addq.w #1,d7; moveq #7,d0; and.w d7,d0; bne.s usual
         move.w #{turns}-2,d6; extra: bsr.s work; dbra d6,extra
         usual: bsr.s work; move.w #PRINT_TIMER,(a6); bra frame
         work: move.w #999,d0; spin: dbra d0,spin; rts
         vblank: st 0xFF0000; rte"
    ))
}

/// The cycles under a call, in the mean frame and in the worst.
fn under(profile: &Profile, call: u32) -> [f64; 2] {
    let samples = || profile.samples.iter().filter(|sample| sample.addresses[0] == call);
    let total: f64 = samples().map(|sample| sample.total).sum();
    [total / profile.frames.len() as f64, samples().map(|sample| sample.worst).sum()]
}

#[test]
fn totals_agree_with_blastem_however_the_game_waits() {
    for wait in ["await_vblank", "stop #0x2000", "sf 0xFF0000; 1: tst.b 0xFF0000; beq.s 1b"] {
        let rom = game(wait, 5);
        let profile = profile(&mut rom.machine(), 8, 32);
        let theirs = &rom.blastem_timers(40)[..32];
        assert_eq!(profile.frames.len(), 32);
        let total = profile.frames.iter().map(|frame| frame.cycles).sum();
        assert_within_3_percent(total, theirs.iter().sum(), wait);
        assert_within_3_percent(profile.worst.cycles, *theirs.iter().max().unwrap(), wait);
        assert!(profile.frames.iter().all(|frame| frame.dma_bytes == 1000 && frame.length == 1));
        let sampled: f64 = profile.samples.iter().map(|sample| sample.total).sum();
        assert!((sampled - total as f64).abs() < 32.0);

        // By the manual a call takes 18 + 8 + 10,004 + 16 cycles, and refresh adds 2 in 128.
        let call = 10_046.0 * 130.0 / 128.0;
        let found = [under(&profile, rom.address_of("usual")), under(&profile, rom.address_of("extra"))];
        for (found, expected) in found.as_flattened().iter().zip([call, call, call / 2.0, 4.0 * call]) {
            assert!((found - expected).abs() < 10.0, "{found} is not {expected}");
        }
    }
}

#[test]
fn a_late_frame_is_counted_whole_and_start_up_is_not() {
    let profile = profile(&mut game("await_vblank", 20).machine(), 0, 30);
    assert_eq!(profile.worst.length, 2);
    assert!((204_000..210_000).contains(&profile.worst.cycles), "{:?}", profile.worst);
    assert!(profile.has_waited && profile.frames[0].number >= 3 && profile.frames[0].cycles < 14_000);
}

#[test]
fn late_frames_are_counted_in_a_game_that_polls_with_interrupts_masked() {
    let await_picture = "1: btst #3,1(a6); beq.s 1b; 2: btst #3,1(a6); bne.s 2b";
    let await_line_200 = "1: cmp.b #200,0xC00008; bne.s 1b";
    for wait in ["await_vblank", await_picture, await_line_200] {
        // With the transfer, nine calls fit a frame, and sixteen do not.
        for (turns, late) in [(9, 0), (16, 4)] {
            let profile = profile(&mut game(&format!("move.w #0x2700,sr; {wait}"), turns).machine(), 6, 44);
            let lengths = profile.frames[..32].iter().map(|frame| frame.length);
            assert_eq!(lengths.filter(|&length| length > 1).count(), late, "{wait}");
            assert!(profile.worst.cycles > u64::from(turns) * 10_200, "{wait}: {:?}", profile.worst);
        }
    }
}

#[test]
fn a_program_that_never_waits_is_all_work() {
    let profile = profile(&mut Rom::new("1: addq.l #1,d0; bra.s 1b").machine(), 0, 5);
    assert!(!profile.has_waited && profile.worst.cycles > 4 * 128_000);
}

#[test]
fn frames_that_end_at_any_distance_from_the_vblank_stay_apart() {
    let counter = "move.w 0xFF0002,d1; 1: cmp.w 0xFF0002,d1; beq.s 1b";
    let copied_test = "move.w 0xFF0002,d1; cmp.w 0xFF0002,d1; bne.s 4f; 1: cmp.w 0xFF0002,d1; beq.s 1b; 4:";
    // This one does not wait at all after a late frame.
    let stale_flag = "1: tst.b 0xFF0000; beq.s 1b; sf 0xFF0000";
    let await_line_100 = "1: cmp.b #100,0xC00008; bne.s 1b";
    for wait in [counter, copied_test, stale_flag, await_line_100, "await_vblank", "stop #0x2000"] {
        // The handler takes 10,000 cycles, and each frame takes 10 more than the last: from 98% of a frame to 102%.
        let rom = Rom::new(&format!(
            "clr.l 0xFF0000; move.w #DISPLAY_ON,(a6); move.w #11340,d7; move.w #0x2000,sr
             frame: {wait}; addq.w #1,d7; move.w d7,d0; 2: dbra d0,2b; bra frame
             vblank: st 0xFF0000; addq.w #1,0xFF0002; move.w #999,d6; 3: dbra d6,3b; rte"
        ));
        let profile = profile(&mut rom.machine(), 3, 700);
        let (first, last) = (profile.frames[0], profile.frames[profile.frames.len() - 1]);
        assert!(first.length == 1 && first.cycles < 127_000 && last.cycles > 129_000, "{wait}: {first:?} {last:?}");
        // A frame that is out of step with the vblank may have a second call of the handler.
        for frame in &profile.frames {
            let limit =
                if frame.length == 1 && ![stale_flag, await_line_100].contains(&wait) { 128_500 } else { 144_000 };
            assert!(frame.length <= 2 && (124_000..limit).contains(&frame.cycles), "{wait}: {frame:?}");
        }
    }
}
