//! Our side of libretro: the callbacks through which the core asks for settings and input, and hands over its output.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::{mem, ptr, slice};

/// All that the callbacks of one core read and write.
#[derive(Debug, Default)]
pub struct Frontend {
    pub folder: CString,
    pub options: Vec<(&'static CStr, &'static CStr)>,
    /// Each player's buttons, a bit for each libretro id.
    pub buttons: [u16; 8],
    pub mouse_motion: [i16; 2],
    /// Where each player's light gun points, in libretro's units.
    pub aims: [Option<[i16; 2]>; 8],
    pub frame_width: usize,
    /// RGB565.
    pub frame: Vec<u16>,
    /// The last frame's sound, left and right interleaved.
    pub audio: Vec<i16>,
}

thread_local! {
    /// Callbacks carry no pointer of ours, so a core's frontend stays here while the core runs.
    static ACTIVE: RefCell<Frontend> = RefCell::default();
}

impl Frontend {
    /// Answers the callbacks that `call` causes.
    pub fn serve<T>(&mut self, call: impl FnOnce() -> T) -> T {
        ACTIVE.with_borrow_mut(|active| mem::swap(active, self));
        let result = call();
        ACTIVE.with_borrow_mut(|active| mem::swap(active, self));
        result
    }
}

#[repr(C)]
struct Variable {
    key: *const c_char,
    value: *const c_char,
}

pub unsafe extern "C" fn environment(request: c_uint, data: *mut c_void) -> bool {
    const GET_SYSTEM_DIRECTORY: c_uint = 9;
    const SET_PIXEL_FORMAT: c_uint = 10;
    const GET_VARIABLE: c_uint = 15;
    const GET_SAVE_DIRECTORY: c_uint = 31;
    ACTIVE.with_borrow(|frontend| match request {
        GET_SYSTEM_DIRECTORY | GET_SAVE_DIRECTORY => {
            // SAFETY: libretro passes a place for a string, and ours lives as long as the core.
            unsafe { data.cast::<*const c_char>().write(frontend.folder.as_ptr()) };
            true
        }
        GET_VARIABLE => {
            // SAFETY: libretro passes a variable whose key is a C string.
            let (variable, key) = unsafe {
                let variable = &mut *data.cast::<Variable>();
                let key = CStr::from_ptr(variable.key);
                (variable, key)
            };
            // Left alone, the value would be the answer to the previous question.
            let option = frontend.options.iter().find(|(name, _)| *name == key);
            variable.value = option.map_or(ptr::null(), |(_, value)| value.as_ptr());
            option.is_some()
        }
        _ => request == SET_PIXEL_FORMAT,
    })
}

pub unsafe extern "C" fn video(data: *const u16, width: c_uint, height: c_uint, pitch: usize) {
    if data.is_null() {
        return;
    }
    ACTIVE.with_borrow_mut(|frontend| {
        frontend.frame_width = width as usize;
        frontend.frame.clear();
        for y in 0..height as usize {
            // SAFETY: libretro passes `height` rows of `width` pixels, `pitch` bytes apart.
            let row = unsafe { slice::from_raw_parts(data.byte_add(y * pitch), width as usize) };
            frontend.frame.extend_from_slice(row);
        }
    });
}

pub unsafe extern "C" fn audio(data: *const i16, pairs: usize) -> usize {
    // SAFETY: libretro passes this many pairs of samples.
    let samples = unsafe { slice::from_raw_parts(data, pairs * 2) };
    ACTIVE.with_borrow_mut(|frontend| frontend.audio.extend_from_slice(samples));
    pairs
}

pub extern "C" fn poll_input() {}

pub extern "C" fn input(player: c_uint, device: c_uint, _index: c_uint, id: c_uint) -> i16 {
    const MOUSE: c_uint = 2;
    const LIGHT_GUN: c_uint = 4;
    const GUN_X: c_uint = 13;
    const GUN_Y: c_uint = 14;
    const IS_OFF_SCREEN: c_uint = 15;
    ACTIVE.with_borrow(|frontend| match (device, id) {
        (MOUSE, 0 | 1) => frontend.mouse_motion[id as usize],
        (LIGHT_GUN, GUN_X | GUN_Y) => frontend.aims[player as usize].map_or(0, |aim| aim[(id - GUN_X) as usize]),
        (LIGHT_GUN, IS_OFF_SCREEN) => frontend.aims[player as usize].is_none().into(),
        (_, ..16) => frontend.buttons.get(player as usize).map_or(0, |buttons| (buttons >> id & 1) as i16),
        _ => 0,
    })
}
