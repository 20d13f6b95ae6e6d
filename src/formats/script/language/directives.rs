//! C#'s `#if`, as an engine's editor compiles it.

use crate::formats::script::language::syntax::Expression;

/// Both editors define these, and Unity's defines each of its versions `_OR_NEWER`.
const DEFINED: [&str; 5] = ["UNITY_EDITOR", "UNITY_STANDALONE", "DEBUG", "TOOLS", "GODOT"];
/// The engines own every symbol that starts so. Any other may be set in the project's settings.
const ENGINES_OWN: [&str; 4] = ["UNITY_", "ENABLE_", "GODOT", "DEVELOPMENT_BUILD"];

pub struct Compiled {
    /// With every directive, and every line that is left out, blank.
    pub text: String,
    /// Each symbol that was taken as not defined for want of knowing, with its line.
    pub unsure: Vec<(usize, String)>,
}

#[derive(Default)]
struct Symbols {
    defined: Vec<String>,
    unsure: Vec<(usize, String)>,
}

impl Symbols {
    fn hold(&mut self, test: &Expression, line: usize) -> bool {
        match test {
            Expression::Truth(truth) => *truth,
            Expression::Not(inner) => !self.hold(inner, line),
            Expression::Binary(left, "&&", right) => self.hold(left, line) && self.hold(right, line),
            Expression::Binary(left, "||", right) => self.hold(left, line) || self.hold(right, line),
            other => {
                let symbol = other.words();
                let is_defined =
                    DEFINED.contains(&&*symbol) || symbol.ends_with("_OR_NEWER") || self.defined.contains(&symbol);
                if !is_defined && !ENGINES_OWN.iter().any(|start| symbol.starts_with(start)) {
                    self.unsure.push((line, symbol));
                }
                is_defined
            }
        }
    }
}

/// `parse` reads the test of a directive.
pub fn compile(text: &str, parse: &dyn Fn(&str) -> Option<Expression>) -> Compiled {
    let (mut symbols, mut kept) = (Symbols::default(), String::with_capacity(text.len()));
    // For each open `#if`: whether this arm is compiled, and whether any so far was.
    let mut arms: Vec<(bool, bool)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let Some(directive) = line.trim_start().strip_prefix('#') else {
            if arms.iter().all(|arm| arm.0) {
                kept += line;
            }
            kept.push('\n');
            continue;
        };
        let directive = directive.split("//").next().unwrap_or_default().trim();
        let (word, rest) =
            directive.split_at(directive.find(|letter: char| !letter.is_alphabetic()).unwrap_or(directive.len()));
        match word {
            "if" | "elif" | "else" => {
                let was_taken = word != "if" && arms.pop().is_some_and(|arm| arm.1);
                let holds =
                    !was_taken && (word == "else" || parse(rest).is_some_and(|test| symbols.hold(&test, number)));
                arms.push((holds, was_taken || holds));
            }
            "endif" => _ = arms.pop(),
            "define" if arms.iter().all(|arm| arm.0) => symbols.defined.push(rest.trim().to_owned()),
            _ => {}
        }
        kept.push('\n');
    }
    Compiled { text: kept, unsure: symbols.unsure }
}
