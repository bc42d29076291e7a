//! Assembles the sound driver in `z80/` into a module that holds its bytes and its symbols.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=z80");
    let program = match mega_z80::assemble("driver.asm", |name| fs::read_to_string(Path::new("z80").join(name))) {
        Ok(program) => program,
        Err(error) => return println!("cargo::error={error}"),
    };
    let mut module = format!("pub const IMAGE: [u8; {}] = {:?};\n", program.bytes.len(), program.bytes);
    for (name, value) in program.symbols {
        writeln!(module, "pub const {name}: u16 = {value};").expect("strings take any text");
    }
    let out = env::var_os("OUT_DIR").expect("cargo runs this");
    fs::write(Path::new(&out).join("driver.rs"), module).expect("the output folder is writable");
}
