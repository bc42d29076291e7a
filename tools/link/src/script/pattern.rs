//! Wildcards over section names.

/// A section name in which `*` stands for any run of characters, and `?` for any one.
pub(crate) struct Pattern(pub(super) String);

impl Pattern {
    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        let (pattern, name) = (self.0.as_bytes(), name.as_bytes());
        let (mut in_pattern, mut in_name) = (0, 0);
        // Only the latest star ever needs to take more, which keeps this from going exponential.
        let mut retry = None;
        while in_name < name.len() {
            match pattern.get(in_pattern) {
                Some(b'*') if in_pattern + 1 == pattern.len() => return true,
                Some(b'*') => {
                    in_pattern += 1;
                    retry = Some((in_pattern, in_name + 1));
                }
                Some(&c) if c == b'?' || c == name[in_name] => (in_pattern, in_name) = (in_pattern + 1, in_name + 1),
                _ => {
                    let Some(resume) = retry else { return false };
                    (in_pattern, in_name) = resume;
                    retry = Some((in_pattern, in_name + 1));
                }
            }
        }
        pattern[in_pattern..].iter().all(|&c| c == b'*')
    }
}
