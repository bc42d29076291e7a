//! Makes a failing program smaller while it still fails.

use std::cmp::Reverse;

use anyhow::Result;

use super::tree::{Kind, Node};

/// How many programs to try in one call of rustc.
const AT_ONCE: usize = 24;

/// A change to the node at `path`.
#[derive(Clone)]
struct Edit {
    path: Vec<usize>,
    replacement: Node,
    saving: usize,
}

/// `fail` says, for each of some programs, whether it still fails.
pub fn shrink(mut program: Node, mut fail: impl FnMut(&[Node]) -> Result<Vec<bool>>) -> Result<Node> {
    loop {
        let before = program.size();
        let mut edits = Vec::new();
        collect(&program, &program.to_string(), &mut Vec::new(), &mut edits);
        edits.sort_by_key(|edit| Reverse(edit.saving));
        while !edits.is_empty() {
            let tried: Vec<Edit> = edits.drain(..edits.len().min(AT_ONCE)).collect();
            let failed = fail(&tried.iter().map(|edit| edit.apply(&program)).collect::<Vec<_>>())?;
            // Those that worked alone usually work together.
            let mut kept: Vec<Edit> = Vec::new();
            for (edit, _) in tried.into_iter().zip(failed).filter(|(_, failed)| *failed) {
                if kept.iter().all(|other| !edit.meets(other)) {
                    kept.push(edit);
                }
            }
            let Some(first) = kept.first() else { continue };
            let mut steps = vec![first.apply(&program)];
            for edit in &kept[1..] {
                steps.push(edit.apply(&steps[steps.len() - 1]));
            }
            let failed = if steps.len() > 1 { fail(&steps)? } else { Vec::new() };
            let last = failed.iter().rposition(|&failed| failed).unwrap_or(0);
            program = steps.swap_remove(last);
            // An edit below a changed node has lost its place, and one above would bring the old text back.
            edits.retain(|edit| kept[..=last].iter().all(|done| !edit.meets(done)));
        }
        tidy(&mut program);
        if program.size() == before {
            return Ok(program);
        }
    }
}

impl Edit {
    fn apply(&self, program: &Node) -> Node {
        let mut program = program.clone();
        *self.path.iter().fold(&mut program, |node, &child| &mut node.children[child]) = self.replacement.clone();
        program
    }

    /// Whether one of the two changes a part of the other.
    fn meets(&self, other: &Self) -> bool {
        self.path.starts_with(&other.path) || other.path.starts_with(&self.path)
    }
}

/// Every edit at or below `node`. A statement is removed by making it an empty block, so that paths stay valid.
fn collect(node: &Node, source: &str, path: &mut Vec<usize>, edits: &mut Vec<Edit>) {
    let mut replacements = Vec::new();
    let children = node.children.iter();
    match node.kind {
        Kind::Value(ty) if node.size() > 1 => {
            replacements.extend([1, -3].map(|value| Node::value(ty, format!("opaque({})", ty.literal(value)), [])));
            let values = children.filter(|child| matches!(child.kind, Kind::Value(_)));
            replacements.extend(values.map(|child| child.clone().cast(ty)));
        }
        Kind::Condition => {
            replacements.extend(["opaque(true)", "opaque(false)"].map(|text| Node::new(Kind::Condition, text, [])));
            replacements.extend(children.filter(|child| child.kind == Kind::Condition).cloned());
        }
        Kind::Branch => replacements.extend(children.filter(|child| child.kind == Kind::Block).cloned()),
        _ => {}
    }
    for replacement in replacements.into_iter().filter(|replacement| replacement.size() < node.size()) {
        edits.push(Edit { path: path.clone(), saving: node.size() - replacement.size(), replacement });
    }
    for (index, child) in node.children.iter().enumerate() {
        path.push(index);
        let needed = matches!(&child.kind, Kind::Definition(name) if mentions(source, name) > 1);
        if node.kind == Kind::Block && !needed {
            edits.push(Edit { path: path.clone(), replacement: Node::block(Vec::new()), saving: child.size() });
        }
        collect(child, source, path, edits);
        path.pop();
    }
}

fn mentions(source: &str, name: &str) -> usize {
    source.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| *word == name).count()
}

/// Merges blocks that edits have left inside blocks.
fn tidy(node: &mut Node) {
    node.children.iter_mut().for_each(tidy);
    if node.kind == Kind::Block {
        let flatten = |child: Node| if child.kind == Kind::Block { child.children } else { vec![child] };
        node.children = node.children.drain(..).flat_map(flatten).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::super::{batch::Batch, generate};
    use super::*;

    #[test]
    fn a_program_shrinks_to_little_more_than_its_culprit_and_still_compiles() {
        let guilty = |program: &Node| program.to_string().contains("wrapping_shl");
        let mut small = Vec::new();
        for program in (0..100).map(generate::program).filter(guilty).take(6) {
            let shrunk = shrink(program, |programs| Ok(programs.iter().map(guilty).collect())).unwrap();
            assert!(guilty(&shrunk) && shrunk.to_string().lines().count() < 40, "{shrunk}");
            small.push(shrunk);
        }
        assert_eq!(small.len(), 6);
        Batch::new(&small).expected().unwrap();
    }
}
