//! The names of instructions.

use std::collections::HashMap;
use std::sync::LazyLock;

use mega_isa::{Cond, Opcode, Size};

use crate::error::{Outcome, excerpt};

/// The form that a name such as `adda` insists on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Any,
    ToAddress,
    Immediate,
    Memory,
}

#[derive(Clone, Copy)]
pub(crate) struct Mnemonic {
    pub(crate) opcode: Opcode,
    pub(crate) variant: Variant,
    pub(crate) size: Option<Size>,
}

/// Instructions of later processors, by the first that has them.
const LATER: [(&str, &str); 3] = [
    ("68010", "bkpt movec moves rtd"),
    (
        "68020",
        "bfchg bfclr bfexts bfextu bfffo bfins bfset bftst callm cas cas2 chk2 cmp2 divsl divul extb pack rtm unpk",
    ),
    ("68040", "cinva cinvl cinvp cpusha cpushl cpushp move16 pflush pflusha"),
];

static NAMES: LazyLock<HashMap<String, (Opcode, Variant)>> = LazyLock::new(|| {
    use Opcode::*;
    let mut names: Vec<_> = Opcode::all().map(|opcode| (opcode.to_string(), opcode)).collect();
    names.extend([("dbf", Dbcc(Cond::F)), ("jra", Bcc(Cond::T)), ("jbra", Bcc(Cond::T))].map(|(n, o)| (n.into(), o)));
    names.push(("jbsr".into(), Bsr));
    let conditions = Cond::ALL[2..].iter().map(|&cond| (cond.to_string(), cond));
    for (name, cond) in conditions.chain([("hs".into(), Cond::Cc), ("lo".into(), Cond::Cs)]) {
        let spellings = [("b", Bcc(cond)), ("j", Bcc(cond)), ("jb", Bcc(cond)), ("db", Dbcc(cond)), ("s", Scc(cond))];
        names.extend(spellings.map(|(prefix, opcode)| (format!("{prefix}{name}"), opcode)));
    }

    let mut table: HashMap<_, _> = names.into_iter().map(|(name, opcode)| (name, (opcode, Variant::Any))).collect();
    table.extend([Add, Sub, Cmp, Move].map(|opcode| (format!("{opcode}a"), (opcode, Variant::ToAddress))));
    table.extend([Add, Sub, Cmp, And, Or, Eor].map(|opcode| (format!("{opcode}i"), (opcode, Variant::Immediate))));
    table.insert("cmpm".into(), (Cmp, Variant::Memory));
    table
});

impl Mnemonic {
    /// Reads a word in lower case: `add`, `add.w` or `addw`.
    pub(crate) fn read(word: &str) -> Outcome<Self> {
        let (name, suffix) = match word.split_once('.') {
            Some((name, suffix)) => (name, Some(suffix)),
            None if !NAMES.contains_key(word) && word.ends_with(['b', 'w', 'l', 's']) => {
                let (name, suffix) = word.split_at(word.len() - 1);
                // `extb` is no `ext.b`.
                if word == "extb" { (word, None) } else { (name, Some(suffix)) }
            }
            None => (word, None),
        };
        let &(opcode, variant) = NAMES.get(name).ok_or_else(|| unknown(word, name))?;
        let size = match suffix {
            None => None,
            Some("s") if matches!(opcode, Opcode::Bcc(_) | Opcode::Bsr) => Some(Size::Byte),
            Some("b") => Some(Size::Byte),
            Some("w") => Some(Size::Word),
            Some("l") => Some(Size::Long),
            Some(_) if !word.contains('.') => return Err(unknown(word, name)),
            Some(other) => return Err(format!("`.{}` is no size; write `.b`, `.w` or `.l`", excerpt(other))),
        };
        use Opcode::{Bcc, Bsr, Chk, Divs, Divu, Link, Muls, Mulu};
        match (opcode, size) {
            (Bcc(_) | Bsr, Some(Size::Long)) => {
                Err(format!("`{word}` needs a 68020; with no size it reaches anywhere"))
            }
            (Chk | Divs | Divu | Link | Muls | Mulu, Some(Size::Long)) => Err(format!("`{word}` needs a 68020")),
            _ => Ok(Self { opcode, variant, size }),
        }
    }
}

fn unknown(word: &str, name: &str) -> String {
    let is_trap = name.strip_prefix("trap").is_some_and(|cond| NAMES.contains_key(&format!("db{cond}")));
    let later = LATER.iter().find(|(_, names)| names.split(' ').any(|later| later == name || later == word));
    let is_float = ["fmove", "fmovem", "fadd", "fsub", "fmul", "fdiv", "fcmp", "fsqrt", "fneg", "fabs"].contains(&name);
    match later.map(|&(cpu, _)| cpu).or(is_trap.then_some("68020")).or(is_float.then_some("68881")) {
        Some(cpu) => format!("`{}` needs a {cpu}; the Mega Drive has a 68000", excerpt(word)),
        None => format!(
            "there is no instruction or macro `{}`. (A label needs a colon; a comment starts with `|` or `//`, while \
             `;` starts a new statement.)",
            excerpt(word)
        ),
    }
}
