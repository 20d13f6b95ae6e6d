//! Breaks up a formula that is too long for one step, as a ray on a turned node's is.

use super::draft::{Draft, Name, Step, StepKind};
use super::formula::{Formula, NameId};
use super::settle::variable_of_line;
use std::collections::BTreeSet;

/// A part is some three tokens when it is spelt, so this is well within what a preset's reader takes.
const MOST_PARTS: usize = 120;
/// A smaller piece is not worth a variable.
const LEAST_PIECE: usize = 10;

/// For a draft that is settled. The variables that it makes join `needed`.
pub fn shorten(draft: &mut Draft, needed: &mut BTreeSet<NameId>) {
    let first_new = draft.names.len();
    for steps in [&mut draft.start, &mut draft.tick] {
        shorten_steps(steps, &mut draft.names, &draft.stamps);
    }
    needed.extend(first_new..draft.names.len());
}

fn shorten_steps(steps: &mut Vec<Step>, names: &mut Vec<Name>, stamps: &BTreeSet<NameId>) {
    for mut step in std::mem::take(steps) {
        if let StepKind::If(_, then, otherwise) = &mut step.deed {
            shorten_steps(then, names, stamps);
            shorten_steps(otherwise, names, stamps);
        }
        if let StepKind::If(formula, ..) | StepKind::Let(_, formula) | StepKind::Act(_, Some(formula)) = &mut step.deed
        {
            while formula.size() > MOST_PARTS
                && let Some(piece) = best_piece(formula, stamps)
            {
                let variable = names.len();
                names.push(variable_of_line("", &piece, step.line, names));
                *formula = replaced(formula, &piece, variable);
                let deed = StepKind::Let(variable, piece);
                steps.push(Step { id: 0, deed, line: step.line, origin: step.origin.clone() });
            }
        }
        steps.push(step);
    }
}

/// The part of it that takes most away, with each place that it stands in.
fn best_piece(formula: &Formula, stamps: &BTreeSet<NameId>) -> Option<Formula> {
    let parts = formula.parts();
    let fits = |part: &&&Formula| (LEAST_PIECE..=MOST_PARTS).contains(&part.size()) && stands_alone(part, stamps);
    let saving = |piece: &&&Formula| parts.iter().filter(|part| part == piece).count() * piece.size();
    parts.iter().filter(fits).max_by_key(saving).map(|piece| (*piece).clone())
}

/// Whether it comes to the same in a step of its own. A moment is spelt by what stands beside it.
fn stands_alone(part: &Formula, stamps: &BTreeSet<NameId>) -> bool {
    let is_worked_out = match part {
        Formula::Binary(..) | Formula::Not(_) => true,
        Formula::Call(function, _) => function.is_arithmetic(),
        _ => false,
    };
    let is_moment = part.parts().contains(&&Formula::Now) || part.names().any(|name| stamps.contains(&name));
    is_worked_out && !is_moment && !part.is_random()
}

fn replaced(formula: &Formula, piece: &Formula, variable: NameId) -> Formula {
    if formula == piece {
        return Formula::Name(variable);
    }
    formula.with_parts(&mut |part| replaced(part, piece, variable))
}
