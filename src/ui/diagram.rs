//! A machine's states and transitions, with the current state lit and how often each transition has fired.

use super::theme::{INK, Palette};
use super::widgets;
use crate::app::playback::Playback;
use crate::rules::{EdgeId, StateId};
use crate::support::math::direction;
use crate::world::stage::ChaserId;
use egui::epaint::QuadraticBezierShape;
use egui::{Align2, Color32, FontId, Rect, Sense, Shape, Stroke, StrokeKind, Ui, vec2};
use index_vec::IndexVec;
use std::collections::BTreeMap;

/// Counts of the switches up to the cursor. They are kept, since a long run has too many to count on every frame.
#[derive(Default)]
pub struct Counts {
    of: Option<(u64, ChaserId)>,
    counted: usize,
    by_edge: IndexVec<EdgeId, usize>,
}

impl Counts {
    fn update(&mut self, playback: &Playback, chaser: ChaserId) {
        let lane = &playback.timeline.lanes[chaser];
        let edges = playback.world.setup.machines[chaser].edges.len();
        if self.of.replace((playback.generation, chaser)) != self.of
            || self.counted > lane.len()
            || self.by_edge.len() != edges
        {
            self.counted = 0;
            self.by_edge = vec![0; edges].into();
        }
        let wanted = lane.partition_point(|switch| switch.tick <= playback.world.tick);
        for switch in lane[self.counted.min(wanted)..wanted].iter() {
            self.by_edge[switch.edge] += 1;
        }
        for switch in &lane[wanted..self.counted.max(wanted)] {
            self.by_edge[switch.edge] = self.by_edge[switch.edge].saturating_sub(1);
        }
        self.counted = wanted;
    }
}

pub fn show(ui: &mut Ui, playback: &Playback, chaser: ChaserId, counts: &mut Counts) {
    let machine = &*playback.world.setup.machines[chaser];
    let own = &playback.world.chasers[chaser];
    let palette = Palette::of(ui);
    counts.update(playback, chaser);
    let states = machine.states.len();
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), [30.0, 54.0, 104.0, 132.0, 160.0][states.min(5) - 1]),
        Sense::hover(),
    );
    response.on_hover_text("Its states. Each arrow shows how often it has fired so far");
    let painter = ui.painter_at(rect);
    let pill_width = (rect.width() * 0.32).min(90.0);
    let reach = vec2((rect.width() - pill_width) / 2.0 - 2.0, rect.height() / 2.0 - 13.0);
    let place = |state: StateId| {
        let around = match states {
            1 => glam::Vec2::ZERO,
            3 => [(-1.0, 1.0), (1.0, 1.0), (0.0, -1.0)][state.index()].into(),
            _ => direction(270.0 + 360.0 * state.index() as f32 / states as f32),
        };
        rect.center() + vec2(around.x, -around.y) * reach + vec2(0.0, if states == 3 && state < 2 { 14.0 } else { 0.0 })
    };
    let pill = |state: StateId| Rect::from_center_size(place(state), vec2(pill_width, 22.0));

    let mut arrows: BTreeMap<(StateId, StateId), (usize, bool)> = BTreeMap::new();
    for (index, edge) in machine.edges.iter_enumerated().filter(|(_, edge)| edge.from != edge.to) {
        let arrow = arrows.entry((edge.from, edge.to)).or_default();
        *arrow = (arrow.0 + counts.by_edge[index], arrow.1 || own.switches.contains(&index));
    }
    for ((from, to), (count, is_firing)) in arrows {
        let aside = (place(to) - place(from)).normalized().rot90();
        let bend = place(from).lerp(place(to), 0.5) + aside * if aside.x.abs() > 0.1 { 12.0 } else { 26.0 };
        let curve = QuadraticBezierShape::from_points_stroke(
            [place(from), bend, place(to)],
            false,
            Color32::TRANSPARENT,
            Stroke::NONE,
        );
        let is_outside =
            |point: &egui::Pos2| !pill(from).expand(2.0).contains(*point) && !pill(to).expand(3.0).contains(*point);
        let points: Vec<_> = (0..=60).map(|step| curve.sample(step as f32 / 60.0)).filter(is_outside).collect();
        let [.., before, tip] = points[..] else { continue };
        // Among many states, an arrow that has not fired stays in the background.
        let is_faint = states > 4 && count == 0;
        let colour =
            if is_firing { palette.strong } else { palette.weak.gamma_multiply(if is_faint { 0.35 } else { 1.0 }) };
        let along = (tip - before).normalized();
        painter.line(points, Stroke::new(if is_firing { 2.2 } else { 1.1 }, colour));
        painter.add(Shape::convex_polygon(
            vec![tip, tip - along * 8.0 - along.rot90() * 4.0, tip - along * 8.0 + along.rot90() * 4.0],
            colour,
            Stroke::NONE,
        ));
        if is_faint {
            continue;
        }
        // Beside a slanting arrow, which is too short to be written on.
        let lift = if aside.x.abs() > 0.1 { 11.0 } else { 0.0 };
        let text = painter.layout_no_wrap(format!("{count}×"), FontId::proportional(11.5), palette.text);
        let label = Align2::CENTER_CENTER.anchor_size(curve.sample(0.5) + aside * lift, text.size());
        if lift == 0.0 {
            painter.rect_filled(label.expand2(vec2(4.0, 0.0)), 4, palette.panel);
        }
        painter.galley(label.min, text, palette.text);
    }
    for state in machine.states.indices() {
        let colour = palette.state(machine, state);
        let is_current = state == own.memory.state;
        painter.rect(
            pill(state),
            11,
            if is_current { colour } else { palette.panel },
            Stroke::new(1.2, colour),
            StrokeKind::Inside,
        );
        let ink = if !is_current {
            palette.text
        } else if ui.visuals().dark_mode {
            INK
        } else {
            Color32::WHITE
        };
        widgets::painted_line(
            &painter,
            place(state),
            Align2::CENTER_CENTER,
            machine.state_name(state),
            12.5,
            ink,
            pill_width - 8.0,
        );
    }
}
