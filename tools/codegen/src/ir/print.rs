//! A function as text, for people reading a pass's result.

use std::fmt;

use super::{Constant, Function, Op, Value};

impl Function {
    fn list(&self, values: &[Value]) -> String {
        let name = |&value: &Value| match self[value].op {
            Op::Constant(Constant::Number(number)) => number.to_string(),
            op @ (Op::Constant(_) | Op::Undefined) => format!("{op:?}"),
            _ => format!("v{}", value.0),
        };
        values.iter().map(name).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (number, block) in self.blocks.iter().enumerate() {
            writeln!(f, "b{number}({}):", self.list(&block.params))?;
            for &value in &block.body {
                let inst = &self[value];
                writeln!(f, "    v{} = {:?}.{} {}", value.0, inst.op, inst.size.bits(), self.list(&inst.args))?;
            }
            write!(f, "    {:?} {}", block.exit.kind, self.list(&block.exit.args))?;
            for edge in &block.exit.edges {
                write!(f, " -> b{}({})", edge.target.0, self.list(&edge.args))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
