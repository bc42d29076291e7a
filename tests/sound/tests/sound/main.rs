//! Sound from end to end. What the chips are sent is read from `mega-machine`, and what is heard from Genesis Plus GX.

mod audio;
mod banks;
mod chips;
#[path = "../../compose.rs"]
mod compose;
mod controls;
mod effects;
mod files;
mod host;
mod listening;
mod music;
mod reserved;
mod rig;
mod samples;
mod sharing;
mod songs;
mod together;
mod vgm;
mod xgm;
