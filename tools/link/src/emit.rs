//! Writes the bytes of a program that has been laid out.

use mega_isa::{EncodeError, Expr, Item, Size};

use crate::body::align_up;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::site::Place;

/// Twice what the largest mapper reaches.
const MAX_IMAGE: i64 = 64 << 20;
const NOP: [u8; 2] = [0x4E, 0x71];

/// The contents of ROM from address 0, with zeros in the gaps.
pub(crate) fn image(layout: &Layout<'_>) -> Result<Vec<u8>> {
    let script = layout.selection.script;
    let (mut image, mut bytes) = (Vec::new(), Vec::new());
    for (index, (output, placed)) in script.outputs.iter().zip(&layout.outputs).enumerate() {
        if output.no_load {
            layout.sections_of(index).try_for_each(|section| check_blank(layout, section, &output.name))?;
            continue;
        }
        if placed.size == 0 {
            continue;
        }
        let end = placed.load_address.saturating_add(placed.size);
        if placed.load_address < 0 || placed.size < 0 || end > MAX_IMAGE {
            return Err(Error::new(format!(
                "linker script: `{}` would be loaded at {:#x}, outside a cartridge's {} MiB. Give it `AT> ROM` or \
                 `(NOLOAD)`",
                output.name,
                placed.load_address,
                MAX_IMAGE >> 20
            )));
        }
        image.resize(image.len().max(end as usize), 0);
        for section in layout.sections_of(index) {
            bytes.clear();
            write_section(layout, section, &mut bytes)?;
            let body = &layout.bodies[section];
            assert_eq!(bytes.len() as i64, body.size, "a section must be as long as it was measured");
            let start = (placed.load_address + (body.address - placed.address)) as usize;
            image[start..start + bytes.len()].copy_from_slice(&bytes);
        }
    }
    Ok(image)
}

fn check_blank(layout: &Layout<'_>, section: usize, output: &str) -> Result<()> {
    let is_blank = |item: &Item| match item {
        Item::Label(_) | Item::Note(_) | Item::Zeros(_) | Item::Align(_) => true,
        Item::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
        Item::Value(_, value) => value.as_number() == Some(0),
        Item::Instruction(_) => false,
    };
    if layout.selection.program.sections[section].items.iter().all(is_blank) {
        return Ok(());
    }
    Err(Error::new(format!(
        "`{}` has contents, but nothing loads the section `{output}`. Move it to `.data`, or leave it zero or \
         uninitialised",
        layout.selection.describe(section)
    )))
}

fn write_section(layout: &Layout<'_>, section: usize, out: &mut Vec<u8>) -> Result<()> {
    let (body, symbols) = (&layout.bodies[section], &layout.selection.definitions.symbols);
    let mut sites = body.sites.iter().peekable();
    for (index, item) in layout.selection.program.sections[section].items.iter().enumerate() {
        let place = Place { address: (body.address + out.len() as i64) as u32, values: &layout.values };
        let blame =
            |cause: String| Error::new(format!("in `{}`: {cause}", layout.selection.describe_item(section, index)));
        match *item {
            Item::Label(_) | Item::Note(_) => {}
            Item::Bytes(ref bytes) => out.extend(bytes),
            Item::Zeros(count) => out.resize(out.len() + count as usize, 0),
            Item::Align(align) => pad(out, align, body.has_code),
            Item::Value(size, expr) => write_value(out, size, expr, place.value(expr))
                .map_err(|error| blame(format!("`dc.{size} {}`: {error}", expr.display(symbols))))?,
            Item::Instruction(instruction) => {
                let fail =
                    |cause: &dyn std::fmt::Display| blame(format!("`{}`: {cause}", instruction.display(symbols)));
                if !place.address.is_multiple_of(2) {
                    return Err(fail(&"the instruction is at an odd address; put `.even` before it and its label"));
                }
                let encoded = match sites.next_if(|(item, _)| *item == index) {
                    Some((_, site)) => site.encode(place, out),
                    None => instruction.encode(place.address, |symbol| layout.values[symbol.index()] as u32, out),
                };
                encoded.map_err(|error| fail(&error))?;
            }
        }
    }
    Ok(())
}

/// Code may run through its padding.
fn pad(out: &mut Vec<u8>, align: u32, in_code: bool) {
    let end = align_up(out.len() as i64, align.into()) as usize;
    if in_code && end > out.len() {
        out.resize(out.len().next_multiple_of(2), 0);
        out.extend(NOP.repeat((end - out.len()) / 2));
    }
    out.resize(end, 0);
}

fn write_value(out: &mut Vec<u8>, size: Size, expr: Expr, value: i32) -> std::result::Result<(), EncodeError> {
    let (min, max) = match size {
        Size::Byte => (-0x80, 0xFF),
        // Such a word is the entry of a jump table, and the 68000 sign-extends it.
        Size::Word if expr.minus.is_some() => (-0x8000, 0x7FFF),
        Size::Word => (-0x8000, 0xFFFF),
        Size::Long => (i32::MIN, i32::MAX),
    };
    if !(min..=max).contains(&value) {
        return Err(EncodeError::OutOfRange { field: "value", value, min, max });
    }
    out.extend(&value.to_be_bytes()[4 - size.bytes() as usize..]);
    Ok(())
}
