//! Addresses as places in the source.

use mega_debug::{DebugInfo, Frame};

const MOST_BACKTRACE_LINES: usize = 12;

/// Whether a frame is in Rust's library, or in a crate from a registry or a git repository.
pub fn is_foreign(frame: &Frame) -> bool {
    frame.is_library() || frame.file.as_deref().is_some_and(is_downloaded)
}

/// Cargo starts the path of such a crate with a folder that ends in a hash, or in newer versions with a fixed one.
fn is_downloaded(path: &str) -> bool {
    let hash = path.split(['/', '\\']).next().and_then(|folder| Some(folder.rsplit_once('-')?.1));
    hash.is_some_and(|hash| hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok())
        || ["/cargo/registry/", "/cargo/git/"].iter().any(|folder| path.starts_with(folder))
}

/// Indented lines for an instruction and the calls that led to it.
pub fn backtrace(pc: u32, callers: &[u32], symbols: Option<&DebugInfo>) -> Vec<String> {
    let mut lines = Vec::new();
    for (depth, &address) in [pc].iter().chain(callers).enumerate() {
        let frames = symbols.map_or(Vec::new(), |symbols| symbols.frames(address));
        if frames.is_empty() && depth != 0 {
            lines.push(format!("    called from ${address:06X}\n"));
        }
        let is_all_foreign = frames.iter().all(is_foreign);
        let shown = frames.iter().filter(|frame| is_all_foreign || !is_foreign(frame));
        lines.extend(shown.map(|frame| format!("    {frame}\n")));
    }
    // How a panic gets to the log, and how start-up gets to `main` or to a test, are no part of the story.
    let is_reporting =
        |line: &String| ["megadrive::crash::", "core::panicking::"].iter().any(|name| line.contains(name));
    lines.drain(..lines.iter().rposition(is_reporting).map_or(0, |last| last + 1));
    let is_starting = |line: &String| ["::_::__start", " __m68k_main"].iter().any(|name| line.contains(name));
    lines.truncate(lines.iter().position(is_starting).filter(|&first| first != 0).unwrap_or(lines.len()));
    lines.dedup();
    lines.truncate(MOST_BACKTRACE_LINES);
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn downloaded_crates_are_known_under_old_and_new_cargo() {
        for (path, is_downloaded) in [
            ("registry-1949cf8c6b5b557f/fixed-1.29.0/src/arith.rs", true),
            ("/cargo/registry/6f17d22d3f0a95d1/fixed-1.29.0/src/arith.rs", true),
            ("/cargo/git/6f17d22d3f0a95d1/abc1234/src/lib.rs", true),
            ("/cargo/deps/my-levels-0.1.0/src/lib.rs", false),
            ("mega-sdk/megadrive/src/lib.rs", false),
        ] {
            assert_eq!(super::is_downloaded(path), is_downloaded, "{path}");
        }
    }
}
