//! What is left of a tick while the player is too far off for any range to matter.
//!
//! Most chasers spend most of a round like that. Beyond the longest range in the rules, which is the horizon, every
//! test of the player's distance has a known answer. So the tree is pruned once for each state, of those tests, of the
//! branches that they shut, and of what other states do. The same brain walks what is left, to the same result.

use super::condition::{Comparison, Condition, Number, Relation, Slot};
use super::ids::{StateId, TermId};
use super::sense::Sense;
use super::step::{Branch, Step, first_of, flattened};
use index_vec::IndexVec;

type Terms = IndexVec<TermId, (String, Condition)>;

#[derive(Clone, Debug, Default)]
pub struct Afar {
    /// By the state that the tick begins in.
    pub ticks: IndexVec<StateId, Vec<Step>>,
    /// Those that are still measured.
    pub senses: Vec<Sense>,
    /// Whatever the player's distance is compared with. Parameters alone decide each.
    ranges: Vec<Number>,
}

/// These two cost more than all the other senses, and nearly every rule that reads one has a range beside it.
pub fn is_costly(sense: Sense) -> bool {
    matches!(sense, Sense::Angle | Sense::LineOfSight)
}

/// A machine's parts, as far as pruning needs them.
pub struct Tree<'a> {
    pub tick: &'a [Step],
    /// What else a tick can come to: its wrap-up, and the steps for entering and leaving states.
    pub other_steps: Vec<&'a [Step]>,
    pub states: usize,
    pub terms: &'a Terms,
    pub senses: &'a [Sense],
    pub read_by_gauges: Vec<Slot>,
}

impl Afar {
    pub fn of(tree: Tree<'_>) -> Self {
        let mut pruner = Pruner { terms: IndexVec::new(), ranges: Vec::new() };
        for (_, means) in tree.terms {
            let pruned = pruner.condition(means, None);
            pruner.terms.push(pruned);
        }
        let mut ticks = IndexVec::new();
        for state in 0..tree.states {
            ticks.push(pruner.steps(tree.tick, &mut Some(StateId::new(state))));
        }
        let other_steps = pruner.steps(&tree.other_steps.concat(), &mut None);

        let mut still_read = tree.read_by_gauges;
        still_read.extend(pruner.terms.iter().flat_map(Condition::slots));
        for steps in ticks.iter().chain([&other_steps]) {
            still_read.extend(flattened(steps).into_iter().flat_map(Step::slots));
        }
        // The cheap ones are kept fresh for whoever watches the run.
        let mut senses = tree.senses.to_vec();
        senses.retain(|sense| !is_costly(*sense) || still_read.contains(&Slot::Sense(*sense)));
        Self { ticks, senses, ranges: pruner.ranges }
    }

    /// The [`Sense::Gap`] beyond which the pruned ticks hold. The distance is never less than the gap.
    pub fn horizon(&self, values: &[f32]) -> f32 {
        let mut furthest = f32::NEG_INFINITY;
        for range in &self.ranges {
            let metres = range.value(values);
            furthest = furthest.max(if metres.is_nan() { f32::INFINITY } else { metres });
        }
        furthest
    }
}

struct Pruner {
    /// What is left of each term so far.
    terms: IndexVec<TermId, Condition>,
    ranges: Vec<Number>,
}

impl Pruner {
    /// `state` is the one that the chaser is sure to be in, until a step may have switched it.
    fn steps(&mut self, steps: &[Step], state: &mut Option<StateId>) -> Vec<Step> {
        let mut kept = Vec::new();
        for step in steps {
            match (step, *state) {
                // A term is false until it is worked out.
                (Step::Define(term), _) if self.terms[*term] == Condition::Always(false) => {}
                (Step::If(branches), _) => kept.extend(self.choice(branches, state)),
                (Step::ByState { cases, .. }, Some(current)) => kept.extend(self.steps(&cases[current], state)),
                (Step::ByState { about, cases }, None) => {
                    let cases = cases.iter_enumerated().map(|(id, case)| self.steps(case, &mut Some(id))).collect();
                    kept.push(Step::ByState { about, cases });
                }
                (Step::Switch(_) | Step::Enter(_) | Step::Settle, _) => {
                    *state = None;
                    kept.push(step.clone());
                }
                _ => kept.push(step.clone()),
            }
        }
        kept
    }

    fn choice(&mut self, branches: &[Branch], state: &mut Option<StateId>) -> Vec<Step> {
        let state_before = *state;
        let mut open = Vec::new();
        for branch in branches {
            let when = self.condition(&branch.when, state_before);
            if when == Condition::Always(false) {
                continue;
            }
            let is_last = when == Condition::Always(true);
            let mut state_after = state_before;
            open.push(Branch::new(when, self.steps(&branch.then, &mut state_after)));
            *state = state.and(state_after);
            if is_last {
                break;
            }
        }
        first_of(&open)
    }

    fn condition(&mut self, condition: &Condition, state: Option<StateId>) -> Condition {
        condition.given(&mut |test| match test {
            Condition::Read(Slot::InState(tested)) => state.map(|state| state == *tested),
            Condition::Read(Slot::Term(term)) if let Condition::Always(truth) = self.terms[*term] => Some(truth),
            Condition::Compare(comparison) => self.answer(comparison),
            _ => None,
        })
    }

    /// What a comparison comes to from afar, if it sets the player's distance against a range.
    fn answer(&mut self, Comparison { left, relation, right, .. }: &Comparison) -> Option<bool> {
        let is_distance = |side: &Number| matches!(side, Number::Read(Slot::Sense(Sense::Distance | Sense::Gap)));
        let (relation, range) = match (is_distance(left), is_distance(right)) {
            (true, false) => (*relation, right),
            (false, true) => (relation.mirrored(), left),
            _ => return None,
        };
        if !range.is_fixed() {
            return None;
        }
        if !self.ranges.contains(range) {
            self.ranges.push(range.clone());
        }
        Some(matches!(relation, Relation::Greater | Relation::AtLeast | Relation::Unequal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::brain::{self, Listener, Memory, Switches};
    use crate::rules::{Action, Machine, Senses, bundled};
    use crate::support::random::Random;

    #[derive(Debug, Default, PartialEq)]
    struct Deeds(Vec<(Action, f32)>);

    impl Listener for Deeds {
        fn act(&mut self, action: Action, amount: f32) {
            self.0.push((action, amount));
        }
    }

    #[test]
    fn a_guard_needs_its_eyes_only_within_its_view_range() {
        let guard = bundled::preset("guard").unwrap();
        let afar = Machine::compile(&guard).unwrap().afar;
        assert_eq!(afar.horizon(&guard.values()), 20.0);
        assert!(!afar.senses.into_iter().any(is_costly));
    }

    #[test]
    fn beyond_the_horizon_a_pruned_tick_does_what_the_whole_one_does() {
        let mut random = Random::new(3, 0);
        let mut presets: Vec<_> = (0..600).map(|_| crate::tests::random_preset(&mut random)).collect();
        presets.extend(bundled::PRESETS.names().map(|name| bundled::preset(name).unwrap()));
        let mut spared = 0;
        for preset in presets {
            let (machine, values) = (Machine::compile(&preset).unwrap(), preset.values());
            let gap = machine.afar.horizon(&values).max(0.0) + 0.01;
            spared += usize::from(machine.afar.senses != machine.senses);
            let mut memory = Memory::default();
            for tick in 0..80 {
                if tick % 10 == 0 {
                    memory.state = StateId::new(random.below(machine.states.len()));
                }
                let mut senses = Senses::default();
                for sense in Sense::ALL {
                    senses[sense] = random.below(2) as f32;
                }
                (senses[Sense::Gap], senses[Sense::Distance]) = (gap, gap + 0.25);
                let mut stale = senses;
                for sense in machine.senses.iter().filter(|sense| !machine.afar.senses.contains(sense)) {
                    stale[*sense] = 180.0 * random.below(2) as f32;
                }
                let (mut pruned, mut switches, mut deeds) = (memory, Switches::new(), Deeds::default());
                let tick = brain::Tick::new(&machine, &values, &mut stale, &mut pruned, &mut switches, 0.3);
                tick.walk(&machine.afar.ticks[memory.state], &mut deeds);

                let mut all_deeds = Deeds::default();
                let all_switches = brain::tick(&machine, &values, &mut senses, &mut memory, 0.3, &mut all_deeds);
                assert_eq!((pruned, switches, deeds), (memory, all_switches, all_deeds), "{}", preset.to_ron());
            }
        }
        assert!(spared >= 10, "{spared}");
    }
}
