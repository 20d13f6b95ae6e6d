//! The ruler with its marks, and a lane of states for each chaser.

use super::axis::Axis;
use crate::analysis::monitor::Monitor;
use crate::app::command::Command;
use crate::rules::StateId;
use crate::run::{Switch, Timeline};
use crate::support::words::rounded;
use crate::ui::commands::Commands;
use crate::ui::icons::Icon;
use crate::ui::run_view::RunView;
use crate::ui::theme::{INK, Palette, WOOL};
use crate::ui::widgets;
use crate::world::sim::{Actor, Event};
use crate::world::stage::ChaserId;
use egui::{Align2, Color32, FontId, Mesh, Painter, Rangef, Rect, Ui, pos2, vec2};

const RULER: f32 = 27.0;
const LANE: f32 = 17.0;
const LEAST_PLOT: f32 = 72.0;
/// Switches closer than this many points are drawn as a density.
const GRAIN: f32 = 3.0;

/// Where the lanes were drawn.
pub struct Lanes {
    /// A chaser's ghost has a row of its own.
    rows: Vec<(Rangef, ChaserId)>,
    pub bottom: f32,
}

impl Lanes {
    pub fn chaser_at(&self, y: f32) -> Option<ChaserId> {
        self.rows.iter().find(|(row, _)| row.contains(y)).map(|(_, chaser)| *chaser)
    }
}

pub fn show(ui: &mut Ui, run: RunView<'_>, rect: Rect, axis: Axis, commands: &mut Commands) -> Lanes {
    let (playback, palette) = (run.playback, Palette::of(ui));
    let count = playback.timeline.lanes.len();
    let mut rows = Vec::new();
    let ruler = Rect::from_x_y_ranges(axis.span, rect.min.y..=rect.min.y + RULER);
    paint_ruler(&ui.painter_at(ruler), palette, &playback.timeline, ruler, axis);

    // As many as fit, around the selected one.
    let each = if playback.ghost.is_some() { 2 } else { 1 };
    let room =
        (((rect.height() - RULER - LEAST_PLOT).min(rect.height() * 0.45) / LANE) as usize / each).max(1).min(count);
    let first = run.selected.map_or(0, ChaserId::index).saturating_sub(room / 2).min(count - room);
    let mut y = ruler.max.y;
    for chaser in (first..first + room).map(ChaserId::new) {
        let name = &playback.world.setup.stage.chasers[chaser].name;
        let ghost = playback
            .ghost
            .as_ref()
            .filter(|ghost| chaser < ghost.timeline.lanes.len())
            .map(|ghost| (&ghost.timeline, "its ghost"));
        for (timeline, label) in [(&playback.timeline, name.as_str())].into_iter().chain(ghost) {
            let lane = Rect::from_x_y_ranges(axis.span, y + 1.0..=y + LANE - 1.0);
            let is_own = std::ptr::eq(timeline, &playback.timeline);
            let plate = Rect::from_x_y_ranges(rect.min.x..=axis.span.min - 6.0, lane.y_range());
            let colour = if is_own && run.selected == Some(chaser) { palette.strong } else { palette.weak };
            let left = plate.left_center() + vec2(if is_own { 0.0 } else { 10.0 }, 0.0);
            widgets::painted_line(ui.painter(), left, Align2::LEFT_CENTER, label, 12.0, colour, plate.max.x - left.x);
            if ui
                .interact(plate, ui.scope_id().with((chaser, is_own)), egui::Sense::CLICK)
                .accessible_name(format!("Lane of {label}"))
                .clicked()
            {
                commands.send(Command::Select(chaser));
            }
            paint_lane(&ui.painter_at(lane), palette, timeline, chaser, lane, axis, if is_own { 1.0 } else { 0.55 });
            rows.push((Rangef::new(y, y + LANE), chaser));
            y += LANE;
        }
    }
    if room < count {
        ui.painter().text(
            pos2(rect.min.x, ruler.max.y - 8.0),
            Align2::LEFT_CENTER,
            format!("{room} of {count} lanes"),
            FontId::proportional(11.0),
            palette.weak,
        );
    }
    Lanes { rows, bottom: y }
}

fn paint_ruler(painter: &Painter, palette: &Palette, timeline: &Timeline<Monitor>, ruler: Rect, axis: Axis) {
    let (run, font) = (timeline.run(), FontId::proportional(10.5));
    let from = run.time_of(axis.ticks.0 as u32);
    let to = run.time_of(axis.ticks.1.ceil() as u32);
    let mark = |tick: u32, text: String| {
        painter.vline(axis.x(tick.into()), ruler.max.y - 5.0..=ruler.max.y, (1.0, palette.weak));
        let text = painter.layout_no_wrap(text, font.clone(), palette.weak);
        let place = Align2::LEFT_BOTTOM.anchor_size(pos2(axis.x(tick.into()) + 3.0, ruler.max.y - 2.0), text.size());
        if ruler.contains_rect(place) {
            painter.galley(place.min, text, palette.weak);
        }
    };
    let points_a_tick = ruler.width() / (axis.ticks.1 - axis.ticks.0) as f32;
    if let Some(step) = [1, 2, 5, 10].into_iter().find(|step| *step as f32 * points_a_tick >= 60.0) {
        ((axis.ticks.0 as u32).next_multiple_of(step)..=axis.ticks.1 as u32)
            .step_by(step as usize)
            .for_each(|tick| mark(tick, format!("tick {tick}")));
    } else {
        let steps = [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0];
        let step = steps
            .into_iter()
            .find(|step| step / (to - from) * f64::from(ruler.width()) >= 60.0)
            .unwrap_or((to - from) / 4.0);
        for time in ((from / step).ceil() as i64..=(to / step) as i64).map(|count| count as f64 * step) {
            let text = if step >= 60.0 {
                format!("{} min", rounded(time as f32 / 60.0, 1))
            } else {
                format!("{} s", rounded(time as f32, 2))
            };
            mark(run.tick_at(time), text);
        }
    }

    let at = |tick: u32| {
        pos2(
            axis.x(tick.into()).min(if f64::from(tick) <= axis.ticks.1 { ruler.max.x - 5.0 } else { f32::MAX }),
            ruler.min.y + 7.0,
        )
    };
    let mut last_x = f32::MIN;
    let mut is_clear = |tick: u32| at(tick).x - last_x > 5.0 && std::mem::replace(&mut last_x, at(tick).x).is_finite();
    for (tick, event) in timeline.events.iter().filter(|(tick, _)| is_clear(*tick)) {
        match event {
            Event::Delivery { .. } => _ = painter.circle(at(*tick), 3.5, WOOL, (1.0, palette.goal)),
            Event::Scatter { .. } => _ = painter.circle_stroke(at(*tick), 3.5, (1.2, palette.weak)),
            Event::Touch { .. } | Event::Kill(_) | Event::Blow { .. } => {
                Icon::Cross.paint(painter, at(*tick) - vec2(2.0, 0.0), 5.5, palette.pursuing[0])
            }
        }
    }
    for edit in &run.script.edits {
        painter.rect_filled(Rect::from_center_size(at(edit.tick), vec2(3.0, 13.0)), 1, palette.accent);
    }
    for (finding, (tick, _)) in
        timeline.observer.findings.iter().take(100).filter_map(|finding| Some((finding, finding.first?)))
    {
        painter.circle_filled(at(tick), 7.0, palette.panel);
        widgets::severity_icon(finding.severity).paint(painter, at(tick), 5.5, palette.severity(finding.severity));
    }
}

fn paint_lane(
    painter: &Painter,
    palette: &Palette,
    timeline: &Timeline<Monitor>,
    chaser: ChaserId,
    lane: Rect,
    axis: Axis,
    opacity: f32,
) {
    let machine = &*timeline.run().setup.machines[chaser];
    let switches = timeline.lanes[chaser].as_slice();
    // A switch after acting stands in the middle of its tick, so that both of one tick's show.
    let moment = |switch: &Switch| {
        f64::from(switch.tick) + if !machine.edges[switch.edge].is_before_acting() { 0.5 } else { 0.0 }
    };
    let passed = |x: f32| switches.partition_point(|switch| moment(switch) <= axis.tick(x) + 1e-3);
    let state_after =
        |count: usize| count.checked_sub(1).map_or(StateId::default(), |last| machine.edges[switches[last].edge].to);
    let colour = |state: StateId| palette.state(machine, state).lerp_to_gamma(palette.well, 1.0 - opacity * 0.88);
    let (mut mesh, mut names) = (Mesh::default(), Vec::new());
    mesh.add_colored_rect(lane, palette.well);
    let downed = timeline.head().chasers[chaser]
        .is_down
        .then(|| timeline.events.iter().find(|(_, event)| *event == Event::Kill(Actor::Chaser(chaser))));
    let last_tick = downed.flatten().map_or(timeline.head().tick, |(tick, _)| *tick);
    let mut x = lane.min.x;
    let end = axis.x(last_tick.into()).min(lane.max.x);
    let mut count = passed(x);
    while x < end {
        let next = switches.get(count).map_or(end, |switch| axis.x(moment(switch)).min(end));
        let later = passed(x + GRAIN);
        if next - x >= GRAIN || later <= count + 1 {
            let part = Rect::from_x_y_ranges(x..=next, lane.y_range());
            mesh.add_colored_rect(part, colour(state_after(count)));
            names.extend((part.width() > 30.0).then_some((part, state_after(count))));
            x = if count < switches.len() { next.max(x) } else { end };
            count += 1;
        } else {
            // The two states in halves, under a bar that is as tall as the switching is dense.
            let part = Rect::from_x_y_ranges(x..=(x + GRAIN).min(end), lane.y_range());
            let edge = &machine.edges[switches[count].edge];
            mesh.add_colored_rect(part, colour(edge.from.min(edge.to)));
            mesh.add_colored_rect(part.with_max_y(part.center().y), colour(edge.from.max(edge.to)));
            let density = ((later - count) as f64 / (axis.tick(x + GRAIN) - axis.tick(x))).min(1.0).sqrt() as f32;
            mesh.add_colored_rect(
                part.shrink2(vec2(0.0, lane.height() * (0.42 - 0.22 * density))),
                palette.error.gamma_multiply(opacity),
            );
            // Hatched, since some eyes cannot tell the bar's colour from a state's.
            mesh.add_colored_rect(part.with_max_x(part.min.x + 1.0), palette.well);
            (x, count) = (x + GRAIN, later);
        }
    }
    for (disagreement, last) in timeline.disagreements.iter().filter(|(disagreement, _)| disagreement.chaser == chaser)
    {
        let from = axis.x(disagreement.tick.into());
        mesh.add_colored_rect(
            Rect::from_x_y_ranges(from..=axis.x(f64::from(*last) + 1.0).max(from + 2.0), lane.max.y - 4.0..=lane.max.y),
            palette.warning,
        );
    }
    painter.add(mesh);
    for (part, state) in names {
        let ink = if palette.well.r() < 128 && opacity == 1.0 { INK } else { Color32::WHITE };
        let text = painter.layout_no_wrap(machine.state_name(state).to_owned(), FontId::proportional(11.0), ink);
        if text.size().x + 6.0 < part.width() {
            painter.galley(part.left_center() + vec2(4.0, -text.size().y / 2.0), text, ink);
        }
    }
}
