//! Truncated, mangled and oversized files give an error that names a file and a fix, and never a panic.

use std::fs;

use crate::pictures::bmp;
use crate::support::{Project, succeed};

/// `MANGLE_ROUNDS=5000` makes a long run.
fn rounds() -> u64 {
    std::env::var("MANGLE_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap())
}

fn mangled(original: &[u8], seed: u64) -> Vec<u8> {
    const NUMBERS: [&str; 10] = ["0", "1", "7", "-1", "0.5", "40000", "4294967295", "1e300", "NaN", ""];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        let end = (at + random.usize(1..12)).min(bytes.len());
        let is_value = |&start: &usize| b"\":= [".contains(&bytes[start - 1]) && bytes[start].is_ascii_digit();
        match (random.u8(..6), (at + 1..bytes.len()).find(is_value)) {
            (0, _) => bytes.truncate(at + 1),
            (1, _) => bytes[at] ^= 1 << random.u8(..8),
            (2, _) if at > 0 => drop(bytes.drain(at..end)),
            (3.., Some(start)) if str::from_utf8(original).is_ok() => {
                let len = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..start + len, NUMBERS[random.usize(..NUMBERS.len())].bytes());
            }
            _ => bytes[at] = [0, 1, 2, 0x7F, 0x80, 0xFF][random.usize(..6)],
        }
    }
    bytes
}

fn survives(project: &Project, file: &str, manifest: &str) {
    let original = fs::read(project.path(file)).unwrap_or_else(|_| manifest.into());
    let mut refused = 0;
    for seed in 0..rounds() {
        let bytes = mangled(&original, seed);
        project.write(file, &bytes);
        let manifest = if file == "assets.toml" { &bytes } else { manifest.as_bytes() };
        let attempt =
            || project.try_pack(manifest).and_then(|assets| assets.write_contact_sheet(project.path("sheet.png")));
        if let Err(error) = std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("{file}, seed {seed}")) {
            let message = error.to_string();
            assert!(message.starts_with(project.path("").to_str().unwrap()) && message.contains("help: "), "{message}");
            refused += 1;
        }
    }
    assert!(refused > 0, "{file} was never refused");
    project.write(file, original);
}

#[test]
fn mangled_pictures() {
    let project = Project::new();
    project.write("runs.bmp", bmp([4, 2], 4, 2, &[9; 64], &[3, 0x12, 0, 2, 1, 0, 0, 0, 0, 3, 0x34, 0x50, 0, 1]));
    project.write("plain.bmp", bmp([2, 2], 16, 3, &[0x0F; 12], &[7; 8]));
    for file in ["kite.png", "stripes.png", "runs.bmp", "plain.bmp", "torch.aseprite"] {
        survives(&project, file, &format!("[sprites.a]\nfile = '{file}'"));
    }
}

#[test]
fn mangled_maps() {
    let project = Project::new();
    // Most of the map is cells. A small one leaves the damage to the rest.
    let text = project.text("cave.tmx").replace(r#"width="44" height="20""#, r#"width="3" height="2""#);
    let lines = text.lines().map(|line| if line.starts_with(char::is_numeric) { "" } else { line });
    project.write(
        "cave.tmx",
        lines.collect::<Vec<_>>().join("\n").replace(r#""csv">"#, r#""csv">1, 2, 3, 0, 5, 536870915"#),
    );
    let [from, to] = ["cave.tmx", "cave.tmj"].map(|name| project.path(name));
    succeed(project.tiled("tiled").args(["--embed-tilesets", "--export-map", "json"]).args([from, to]));
    for (file, map) in
        [("cave.tmx", "cave.tmx"), ("tiles.tsx", "cave.tmx"), ("coin.tx", "cave.tmx"), ("cave.tmj", "cave.tmj")]
    {
        survives(&project, file, &format!("[maps.a]\nfile = '{map}'"));
    }
}

#[test]
fn mangled_manifests() {
    let mut manifest = include_str!("../../assets.toml").replace("art/", "");
    for slow in ["cave.tmx", "drift.tmx", "fence.png", "cases/shared-bytes/m1.tmx", "cases/shared-bytes/m2.tmx"] {
        manifest = manifest.replace(slow, "stripes.png");
    }
    survives(&Project::new(), "assets.toml", &manifest);
}

#[test]
fn sizes_past_the_limits_are_refused_before_anything_is_made_of_them() {
    let project = Project::new();
    let map = |size: u32, inside: &str| {
        format!(r#"<map width="{size}" height="{size}" tilewidth="8" tileheight="8">{inside}</map>"#)
    };
    let layer =
        r#"<layer width="60000" height="60000"><data encoding="base64" compression="zlib">eJwDAAAAAAE=</data></layer>"#;
    let mut frames = fs::read(project.path("torch.aseprite")).unwrap();
    frames[6..8].fill(0xFF);
    let cases: [(Vec<u8>, &str); 10] = [
        (bmp([60_000, 60_000], 8, 1, &[0; 4], &[0, 1]), "too large: 60000x60000"),
        (frames, "too many frames: 65535"),
        (map(1_000_000, "").into(), "too large: 8000000x8000000"),
        (map(1, layer).into(), "too many cells"),
        (map(1, &"<group>".repeat(100_000)).into(), "levels of nesting"),
        (map(1, &"<group/>".repeat(300)).into(), "too many layers"),
        (r#"{"layers":["#.repeat(100_000).into(), "recursion limit"),
        (format!(r#"{{"layers":[{}{{}}]}}"#, "{},".repeat(300_000)).into(), "too many JSON objects"),
        (format!(r#"{{"layers":[{}0]}}"#, "0,".repeat(1_100_000)).into(), "too many JSON values"),
        (map(1, &"<a/>".repeat(600_000)).into(), "too many XML elements"),
    ];
    for (bytes, cause) in cases {
        project.write("big", bytes);
        project.refuses("[maps.a]\nfile = 'big'", &["big: ", cause]);
    }
    project.refuses(&format!("ramp = {}", "[".repeat(100_000)), &["assets.toml: line 1"]);
}
