//! The items of a sprite sheet.

use mega_formats::metasprite::{Entry, Shortcut};
use mega_formats::{Palette, Piece};

use super::code::{Generator, option, palettes, point, rect, shape, slice};
use super::items::{Item, numbered, statics};
use super::names;
use super::value::{Value, record, word};
use crate::import::Animation;
use crate::pack::PackedSheet;
use crate::pack::metasprite::{self, Metasprite};

impl Generator {
    pub(super) fn sheet(&self, sheet: &PackedSheet, constant: &str, lines: &[Palette]) -> [Item; 2] {
        let (form, module) = (&sheet.form, names::module(constant));
        let animations = names::constants(form.animations.iter().map(|animation| animation.name.as_str()));
        let animations = slice(animations.iter().map(|name| format!("&self::{module}::{name}")));
        let facts = format!(
            "width: {}, height: {}, frames: &self::{module}::__FRAMES, animations: {animations}, streamed: {}",
            form.width, form.height, sheet.is_streamed
        );
        let tiles = match self.whole_sheet(sheet) {
            Some(part) => Value::slice([part(0, sheet.tile_count())]),
            None => Value::slice(sheet.runs.iter().filter(|run| run.tile_count() > 0).map(|run| self.tiles(run))),
        };
        let data = record!("SheetData",
            tiles: tiles,
            tile_count: word(sheet.tile_count()),
            max_frame_tiles: word(sheet.max_frame_tiles()),
            max_frame_pieces: word(sheet.max_frame_pieces()),
            palettes: palettes(lines),
        );
        Item::asset(constant, "SpriteSheet", &facts, data)
    }

    /// Uncompressed frames lie end to end, so that one transfer loads them all.
    fn whole_sheet(&self, sheet: &PackedSheet) -> Option<impl Fn(usize, usize) -> Value + use<>> {
        let runs = Vec::from_iter(sheet.runs.iter().map(|run| &run.bytes[..]));
        sheet.runs.iter().all(|run| run.codec.is_none()).then(|| self.tile_store(&runs.concat()))
    }

    /// The items of a sheet's module.
    pub(super) fn frames(&self, sheet: &PackedSheet, constant: &str) -> Vec<Item> {
        let (form, whole) = (&sheet.form, self.whole_sheet(sheet));
        let size = [form.width, form.height];
        let data = sheet.frames.iter().zip(&form.frames).map(|(frame, form)| {
            let (run, first) = (&sheet.runs[frame.run], frame.first_tile);
            record!("FrameData",
                metasprites: Value::slice(metasprite::flips(&frame.pieces, form.pivot, size).iter().map(ready)),
                pieces: Value::slice(frame.pieces.iter().map(piece)),
                tiles: whole.as_ref().map_or_else(|| self.tiles(run), |part| part(first, run.tile_count())),
                first_tile: word(first),
                bounds: rect(&frame.bounds()),
            )
        });
        let frames = Vec::from_iter(form.frames.iter().enumerate().map(|(index, frame)| {
            let colliders = slice(frame.colliders.iter().map(|it| option(it.as_ref().map(|it| shape(it).rust()))));
            let pivot = point(&frame.pivot).rust();
            format!("\n__formats::Frame {{ pivot: {pivot}, colliders: {colliders}, data: &__FRAME_DATA[{index}] }}")
        }));

        let animations = form.animations.iter().enumerate();
        let mut items = statics(
            animations
                .clone()
                .map(|(number, it)| (it.name.as_str(), "__formats::Animation", animation(number, it, constant)))
                .collect(),
        );
        items.extend(animations.map(|(number, it)| steps(number, it)));
        items.extend([
            Item::Module("colliders".into(), numbered("Collider", form.colliders.iter().map(String::as_str))),
            Item::new("__FRAMES", &format!("[__formats::Frame; {}]", frames.len()), format!("[{}]", frames.join(", "))),
            Item::linked("__FRAME_DATA", Value::Array(data.collect())),
        ]);
        items
    }
}

fn piece(&Piece { y, flipped_y, size, cell, x, flipped_x }: &Piece) -> Value {
    record!("Piece", y: y, flipped_y: flipped_y, size: size, cell: cell, x: x, flipped_x: flipped_x)
}

fn ready(metasprite: &Metasprite) -> Value {
    let Metasprite { shortcut, right, bottom, extent_x, extent_y, ref entries } = *metasprite;
    let Shortcut { single_lines, whole_lines, y, detail, cell_and_x } = shortcut;
    let shortcut = record!("metasprite::Shortcut",
        single_lines: single_lines,
        whole_lines: whole_lines,
        y: y,
        detail: detail,
        cell_and_x: cell_and_x,
    );
    let entries = Value::slice(entries.iter().map(|&Entry { y_and_size, cell_and_x }| {
        record!("metasprite::Entry", y_and_size: y_and_size, cell_and_x: cell_and_x)
    }));
    record!("metasprite::Metasprite",
        shortcut: shortcut,
        right: right,
        bottom: bottom,
        extent_x: extent_x,
        extent_y: extent_y,
        entries: entries,
    )
}

/// The static of a sheet's animation with this number, whose steps refer to each other.
fn steps(number: usize, Animation { steps, looping, loop_start, .. }: &Animation) -> Item {
    let name = format!("__STEPS_{number}");
    let values = Vec::from_iter(steps.iter().enumerate().map(|(index, (frame, ticks))| {
        let next = if index + 1 < steps.len() { Some(index + 1) } else { looping.then_some(*loop_start) };
        let next = option(next.map(|next| format!("&{name}[{next}]")));
        format!("\n__formats::Step {{ frame: {frame}, ticks: {ticks}, data: &__FRAME_DATA[{frame}], next: {next} }}")
    }));
    Item::new(&name, &format!("[__formats::Step; {}]", steps.len()), format!("[{}]", values.join(", ")))
}

fn animation(number: usize, Animation { looping, loop_start, .. }: &Animation, sheet: &str) -> String {
    format!(
        "__formats::Animation {{ sheet: &super::{sheet}, steps: &__STEPS_{number}, looping: {looping}, loop_start: {loop_start} }}"
    )
}
