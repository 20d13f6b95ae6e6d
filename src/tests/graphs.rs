//! The graph of a machine, and the pieces that it is built from.

use super::*;
use crate::analysis::check;
use crate::picture::graph::{Graph, Outline};
use crate::rules::edit::{Edit, Field, ready_made};
use crate::rules::{Machine, Phase, StateId, SwitchPlace, bundled};
use crate::support::job::Job;

fn overlaps(graph: &Graph) -> Vec<String> {
    let parts: Vec<_> = graph.parts().collect();
    let pairs = parts.iter().enumerate().flat_map(|(index, one)| parts[..index].iter().map(move |other| (one, other)));
    pairs.filter(|(one, other)| one.1.intersects(other.1)).map(|pair| format!("{pair:?}")).collect()
}

#[test]
fn no_label_or_state_overlaps_another_wherever_the_states_are_put() {
    let mut random = Random::new(18, 0);
    let mut presets: Vec<Preset> = bundled::PRESETS.names().map(|name| bundled::preset(name).unwrap()).collect();
    presets.push(load::preset(&fixture("inputs/thirty_states.ron")).unwrap());
    presets.push(stage(fixture("dock.ron")).tuned_preset(id(0)));
    presets.extend((0..30).map(|_| random_preset(&mut random)));
    for preset in presets {
        let outline = Outline::of(&Machine::compile(&preset).unwrap());
        let graph = Graph::lay_out(outline.clone());
        assert_eq!(overlaps(&graph), [""; 0], "{}", preset.name);
        assert_eq!(graph.states, Graph::lay_out(outline).states, "{} is laid out differently each time", preset.name);
        assert!(graph.outline.arrows.iter().all(|arrow| !arrow.lines.concat().is_empty()));
        let heaped = graph.rearranged(|name| (name.len() % 2 == 0).then_some(Vec2::splat(90.0)));
        assert_eq!(overlaps(&heaped), [""; 0], "{}, heaped up", preset.name);
    }
}

#[test]
fn every_ready_made_state_and_condition_fits_any_chaser() {
    let (first, place) = (StateId::new(0), SwitchPlace { state: StateId::new(0), phase: Phase::After, position: 0 });
    for name in ["normal", "sentry", "guard", "soldier"] {
        let original = bundled::preset(name).unwrap();
        for position in 0..ready_made::states().len() {
            let once = Edit::AddState(position).applied_to(&original).unwrap();
            let twice = Edit::AddState(position).applied_to(&once).unwrap();
            assert_eq!(Machine::compile(&twice).unwrap().states.len(), original.states.len() + 2);
        }
        let joined = Edit::AddState(0).applied_to(&original).unwrap();
        let joined = Edit::AddSwitch(first, joined.states.last_idx()).applied_to(&joined).unwrap();
        let conditions = ready_made::conditions(&joined).concat();
        assert!(conditions.len() > 10);
        for (words, formula) in conditions {
            let preset = Edit::Write(Field::SwitchCondition(place), formula).applied_to(&joined).unwrap();
            assert!(Machine::compile(&preset).is_ok(), "{words} in {name}");
        }
    }
}

#[test]
fn ready_made_states_do_as_they_say_and_raise_no_alarm() {
    let end_of = |name: &str| {
        let piece = ready_made::states().iter().find(|own| own.states[0].name == name).unwrap();
        let mut stage = with(field(), &[("round.seconds", 20.0)]);
        stage.presets.insert("piece".to_owned(), Arc::new(piece.clone()));
        add(&mut stage, "piece", (3.0, 0.0), 0.0);
        stage.chasers[0].route = vec![Vec2::new(40.0, -30.0), Vec2::new(40.0, -40.0)];
        let found = check::preset(piece, &Job::default()).unwrap().findings;
        assert!(found.iter().all(|own| own.cause == crate::analysis::Cause::NoWayOut), "{name}: {found:?}");
        ticks(&run(stage)).map(|world| (world.chasers[0].position(), world.chasers[0].heading())).collect::<Vec<_>>()
    };
    let nearest = |name: &str, x: f32, z: f32| {
        end_of(name).iter().map(|own| own.0.distance(Vec2::new(x, z))).fold(f32::MAX, f32::min)
    };
    assert!(nearest("patrol", 40.0, -30.0) < 0.5 && nearest("patrol", 40.0, -40.0) < 0.5);
    assert!(nearest("pursue", 30.0, -30.0) < 0.5 && nearest("retreat", 30.0, -30.0) > 2.9);
    assert!(end_of("roam").iter().any(|own| own.0.distance(Vec2::new(33.0, -30.0)) > 2.0));
    assert!(
        end_of("look").iter().all(|own| own.0 == Vec2::new(33.0, -30.0))
            && end_of("look").iter().any(|own| own.1 > 20.0)
    );
}
