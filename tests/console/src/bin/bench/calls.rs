//! Single calls for sprites, cells, maps, text and VRAM.

use anyhow::Result;
use mega_build::Program;

use crate::Topic;
use crate::measure::{Figures, build, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "calls", rows: ROWS, measure };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("C.sprite", "another sprite of a loaded sheet", None, None),
    ("C.play", "start an animation", None, None),
    ("C.animate", "a tick within a step", None, None),
    ("C.set_frame", "change the frame", None, None),
    ("C.set_flip", "change the flip", None, None),
    ("C.set_palette", "change the palette line", None, None),
    ("C.draw.one", "draw one hardware sprite", None, None),
    ("C.pieces", "hardware sprites of the metasprite", None, None),
    ("C.draw.many", "draw the metasprite", None, None),
    ("C.draw.edge", "the same at the screen's edge", None, None),
    ("C.draw.off", "the same off screen", None, None),
    ("C.draw.full", "draw one with the table full", None, None),
    ("C.allocate_tiles", "reserve a block", None, None),
    ("C.write_tiles", "write 16 tiles", None, None),
    ("C.queue_tiles", "queue 16 tiles", None, None),
    ("C.set_cell", "set a cell", None, None),
    ("C.set_cells", "set 20 cells", None, None),
    ("C.queue_cells", "queue 20 cells", None, None),
    ("C.fill_cells", "fill 10x10 cells", None, None),
    ("C.queue_fill", "queue that", None, None),
    ("C.clear_plane", "clear a plane", None, None),
    ("C.draw_image", "draw 10x10 cells of an image", None, None),
    ("C.draw_image.flipped", "the same, flipped", None, None),
    ("C.queue_image", "queue them", None, None),
    ("C.scroll_to.jump", "redraw a map", None, None),
    ("C.scroll_to.still", "scroll within a cell", None, None),
    ("C.map_cell", "look up a cell of a map", None, None),
    ("C.redraw", "put back 10x10 cells", None, None),
    ("C.map_set_cell", "change a cell of a map", None, None),
    ("C.map_cell.edited", "look one up among 200 changes", None, None),
    ("C.print", "print 20 characters", None, None),
    ("C.print.font", "the same in a font of 8x16", None, None),
    ("C.print.queued", "queue 20 characters", None, None),
    ("C.number", "print a u16 in six digits", None, None),
    ("C.number.long", "print a u32 of eight digits", None, None),
    ("C.paragraph", "wrap 20 characters to two rows", None, None),
];

fn measure() -> Result<Figures> {
    let mut figures = run(build("tests/console/roms", Program::Bin("video_calls".into()), &[])?.rom, 300)?;
    // Each of these is timed ten times over.
    figures.iter_mut().filter(|(id, _)| id.starts_with("C.draw.")).for_each(|(_, cycles)| *cycles /= 10);
    Ok(figures)
}
