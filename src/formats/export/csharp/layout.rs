//! Indents generated code.

use std::fmt::Write;

/// Lays the code out by its braces, so that the generator need not count depths.
pub(super) fn indented(code: &str) -> String {
    let (mut depth, mut result) = (0_usize, String::new());
    let mut in_case = Vec::new();
    for line in code.lines().map(str::trim) {
        let is_label = line.starts_with("case ");
        if in_case.last() == Some(&depth) && (is_label || line == "}") {
            in_case.pop();
            depth -= 1;
        }
        depth -= usize::from(line == "}");
        if !line.is_empty() {
            let _ = writeln!(result, "{}{line}", "    ".repeat(depth));
        } else if !result.ends_with("\n\n") && !result.ends_with("{\n") {
            result.push('\n');
        }
        depth += usize::from(line == "{" || is_label);
        in_case.extend(is_label.then_some(depth));
    }
    result.replace("\n\n    }", "\n    }")
}
