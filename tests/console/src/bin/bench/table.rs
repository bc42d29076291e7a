//! The results, on the terminal and in `target/bench.tsv`.

use std::fs;

use anyhow::{Context, Result};
use console_tests::repository;

use crate::measure::Figures;

/// The id, the work, SGDK's figure and our goal.
pub type Row = (&'static str, &'static str, Option<u64>, Option<u64>);

pub fn print_heading() {
    println!("{:<22}{:<38}{:>10}{:>10}{:>7}{:>10}", "id", "work", "ours", "SGDK", "ratio", "goal");
}

/// Prints the rows and puts them in the file, which keeps the rows of other topics.
pub fn record(rows: &[Row], figures: &Figures) -> Result<()> {
    let path = repository("target/bench.tsv");
    let old = fs::read_to_string(&path).unwrap_or_default();
    let is_replaced = |line: &str| rows.iter().any(|row| line.split('\t').next() == Some(row.0));
    let mut lines: Vec<String> = old.lines().filter(|line| !is_replaced(line)).map(String::from).collect();
    for &(id, work, sgdk, goal) in rows {
        let ours = *figures.get(id).with_context(|| format!("{id} was not measured"))?;
        let peer = sgdk.map_or(String::new(), |sgdk| format!("{sgdk:>10}{:>7.2}", ours as f64 / sgdk as f64));
        let verdict =
            goal.map_or(String::new(), |goal| format!("{goal:>10}{}", if ours > goal { " missed" } else { "" }));
        println!("{id:<22}{work:<38}{ours:>10}{peer:17}{verdict}");
        lines.push(format!("{id}\t{ours}"));
    }
    fs::create_dir_all(repository("target"))?;
    Ok(fs::write(path, lines.join("\n") + "\n")?)
}
