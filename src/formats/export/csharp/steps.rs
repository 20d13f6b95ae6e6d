//! Prints the tree of steps as statements.

use super::spelling::{Spelling, float};
use crate::rules::StateId;
use crate::rules::condition::{Condition, Slot};
use crate::rules::step::{Branch, Step};
use index_vec::IndexVec;

impl Spelling<'_> {
    /// A line each, not yet indented.
    pub fn steps(&self, steps: &[Step]) -> String {
        steps.iter().map(|step| self.step(step)).filter(|code| !code.is_empty()).map(|code| code + "\n").collect()
    }

    fn step(&self, step: &Step) -> String {
        match step {
            Step::Act(action) => action.csharp(),
            Step::Assign(flag @ Slot::Flag(_), value) => format!("{} = {};", self.slot(*flag), *value != 0.0),
            Step::Assign(slot, value) => format!("{} = {};", self.slot(*slot), float(*value)),
            Step::Count(clock) => format!("{} += Time.deltaTime;", self.slot(*clock)),
            // C# warns of a variable that nothing reads.
            Step::Define(term) if !self.machine.slots_read().contains(&Slot::Term(*term)) => String::new(),
            Step::Define(term) => {
                format!("bool {} = {};", self.terms[*term], self.condition(&self.machine.terms[*term].1))
            }
            Step::Switch(edge) => format!("Enter(State.{});", self.states[self.machine.edges[*edge].to]),
            Step::If(branches) => self.chain(branches),
            Step::ByState { about, cases } => self.by_state(about, cases),
        }
    }

    /// A chain of `if` and `else`, ending at the first branch that always holds.
    fn chain(&self, branches: &[Branch]) -> String {
        let mut links = Vec::new();
        for Branch { when, then } in branches {
            let body = if then.is_empty() { "// Nothing to do.\n".to_owned() } else { self.steps(then) };
            let otherwise = if links.is_empty() { "" } else { "else " };
            match when {
                Condition::Always(true) if links.is_empty() => return body.trim_end().to_owned(),
                Condition::Always(true) => {
                    links.push(format!("else\n{{\n{body}}}"));
                    break;
                }
                _ => links.push(format!("{otherwise}if ({})\n{{\n{body}}}", self.condition(when))),
            }
        }
        links.join("\n")
    }

    fn by_state(&self, about: &str, cases: &IndexVec<StateId, Vec<Step>>) -> String {
        let comment = if about.is_empty() { String::new() } else { format!("// {about}\n") };
        let cases: Vec<(&String, &Vec<Step>)> =
            self.states.iter().zip(cases).filter(|(_, steps)| !steps.is_empty()).collect();
        if let [(state, steps)] = cases[..] {
            return format!("\n{comment}if (state == State.{state})\n{{\n{}}}\n", self.steps(steps));
        }
        let mut code = format!("\n{comment}switch (state)\n{{\n");
        for (state, steps) in cases {
            code += &format!("case State.{state}:\n{}break;\n", self.steps(steps));
        }
        code + "}\n"
    }
}
