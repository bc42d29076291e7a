/// Splits text into lines of at most `width` characters: at each `\n`, else at the last space that fits, else inside
/// a word. Spaces at a break are dropped.
///
/// ```
/// let lines = megadrive::video::wrap("It is dark.\nYou may be eaten.", 10);
/// assert!(lines.eq(["It is", "dark.", "You may be", "eaten."]));
/// ```
pub fn wrap(text: &str, width: u16) -> impl Iterator<Item = &str> {
    let mut rest = text;
    core::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let line;
        (line, rest) = first_line(rest, width.max(1));
        Some(line)
    })
}

fn first_line(text: &str, width: u16) -> (&str, &str) {
    let (mut room, mut last_space) = (width, None);
    for (index, character) in text.char_indices() {
        match character {
            '\n' => return (text[..index].trim_end_matches('\r'), &text[index + 1..]),
            '\r' => continue,
            ' ' if index != 0 => last_space = Some(index),
            _ => {}
        }
        if room == 0 {
            let (line, rest) = text.split_at(last_space.unwrap_or(index));
            let rest = rest.trim_start_matches([' ', '\r']);
            return (line.trim_end_matches(' '), rest.strip_prefix('\n').unwrap_or(rest));
        }
        room -= 1;
    }
    (text, "")
}
