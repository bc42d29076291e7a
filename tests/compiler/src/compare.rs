//! Says where a run on the 68000 first differs from the host's.

use mega_probe::END_OF_TEXT;
use mega_probe::host::{Check, Outcome};
use mega_test_machine::Run;

use crate::Image;

/// The first difference, if any. `find_check` says which of the host's checks emitted a word.
pub fn difference(
    expected: &Outcome,
    run: &Run,
    image: &Image,
    find_check: impl FnOnce(usize) -> Option<Check>,
) -> Option<String> {
    let actual = &run.outcome;
    if actual == expected {
        return None;
    }
    let agreed = expected.words.iter().zip(&actual.words).take_while(|(host, target)| host == target).count();
    let check = (agreed < expected.words.len()).then(|| {
        find_check(agreed)
            .unwrap_or_else(|| Check { words: agreed..agreed + 1, description: "a word from `emit` or `out`".into() })
    });
    let ended = || format!("after {agreed} right words the 68000 {}\n  at {}", actual.end, image.locate(run.pc));
    Some(match (check, run.emitters.get(agreed)) {
        (Some(Check { words, description }), Some(&emitter)) => {
            let theirs = &actual.words[words.start..words.end.min(actual.words.len())];
            let (skip, text) = (agreed - words.start, expected.words[words.end - 1] == END_OF_TEXT);
            format!(
                "word {agreed} differs\n  {description}\n  host:  {}\n  68000: {}\n  written at {}",
                show(&expected.words[words], skip, text),
                show(theirs, skip, text),
                image.locate(emitter)
            )
        }
        (Some(check), None) => format!("{}\n  next on the host: {}", ended(), check.description),
        (None, Some(&emitter)) => {
            let word = actual.words[agreed];
            format!("the host {}, but the 68000 went on to give {word:08x} at {}", expected.end, image.locate(emitter))
        }
        (None, None) => format!("{}\n  the host {}", ended(), expected.end),
    })
}

/// The words around the one that differs.
fn show(words: &[u32], differing: usize, text: bool) -> String {
    if text {
        let bytes: Vec<u8> = words.iter().filter_map(|&word| word.try_into().ok()).collect();
        return format!("{:?}", String::from_utf8_lossy(&bytes));
    }
    let near = words.iter().enumerate().filter(|(index, _)| index.abs_diff(differing) < 8);
    let shown =
        near.map(|(index, word)| if index == differing { format!("[{word:08x}]") } else { format!("{word:08x}") });
    shown.collect::<Vec<_>>().join(" ")
}
