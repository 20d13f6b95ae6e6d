//! The graph on the screen: panning, zooming, choosing, moving a state, and dragging out a switch.

use super::counts::Counts;
use crate::app::change::Change;
use crate::app::task::Latest;
use crate::picture::Pen;
use crate::picture::graph::{Graph, Lights, Outline, Part};
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::rules::{EdgeId, StateId};
use crate::ui::canvas::arrow_presses;
use crate::ui::commands::Commands;
use crate::ui::run_view::RunView;
use crate::ui::widgets;
use crate::world::stage::{ChaserId, Stage};
use egui::emath::TSTransform;
use egui::{CursorIcon, Id, Pos2, Rect, Response, Sense, Ui, UiBuilder, WidgetInfo, vec2};

/// A graph that would have to be smaller than this to fit is shown larger, around the state that the chaser is in.
const LEGIBLE: f32 = 0.6;

#[derive(Default)]
pub struct Board {
    pub chosen: Option<Part>,
    /// The choice that was last brought into view.
    shown: Option<Part>,
    layout: Latest<Outline, Graph>,
    /// Whose graph it is.
    preset: String,
    /// With none, it is fitted.
    view: Option<TSTransform>,
    /// The state that is being carried, and where its centre would be.
    carried: Option<(StateId, Pos2)>,
    hovered: Option<Part>,
    counts: Counts,
}

fn centred(rect: Rect, centre: Pos2, zoom: f32) -> TSTransform {
    TSTransform::new(rect.center().to_vec2() - centre.to_vec2() * zoom, zoom)
}

fn fitted(rect: Rect, graph: &Graph) -> TSTransform {
    centred(rect, graph.bounds().center(), (rect.size() / graph.bounds().size()).min_elem().clamp(0.02, 1.15))
}

impl Board {
    #[cfg(test)]
    pub fn is_working(&self) -> bool {
        self.layout.job().is_some()
    }

    /// Returns the two states of a switch that was dragged out.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        stage: &Stage,
        run: RunView<'_>,
        chaser: ChaserId,
        commands: &mut Commands,
    ) -> Option<(StateId, StateId)> {
        let (whole, palette, machine) =
            (ui.available_rect_before_wrap(), Palette::of(ui), &*run.playback.world.setup.machines[chaser]);
        let rect = whole.with_min_y(whole.min.y + 32.0);
        ui.painter().rect_filled(whole, 0, palette.well);
        if self.preset != machine.preset.name {
            *self = Self { preset: machine.preset.name.clone(), ..Self::default() };
        }
        let outline = Outline::of(machine);
        self.layout.ask(outline.clone(), &widgets::waker(ui.ctx()), |_| move |_: &_| Graph::lay_out(outline));
        let (laid_out, places) = (self.layout.answer.clone()?, stage.state_places.get(&self.preset));
        let saved = |name: &str| places?.get(name).copied().filter(|at| at.abs().max_element() < 1.0e5);
        let resting = laid_out.clone().rearranged(saved);

        let current = run.playback.world.chasers[chaser].memory.state;
        let usual = match (fitted(rect, &resting), resting.states.get(current)) {
            (fit, Some(state)) if fit.scaling < LEGIBLE => centred(rect, state.center(), 0.85),
            (fit, _) => fit,
        };
        if let Some(Part::State(id)) = self.chosen.filter(|_| self.chosen != self.shown)
            && let Some(place) = resting.states.get(id)
        {
            let view = self.view.unwrap_or(usual);
            if !rect.contains_rect(view * *place) {
                self.view = Some(centred(rect, place.center(), view.scaling));
            }
            self.shown = self.chosen;
        }
        self.shown.take_if(|shown| self.chosen != Some(*shown));
        let ground = widgets::surface(ui, rect, "Graph");
        let view = self.navigate(ui, &ground, usual);
        let (switch, target) = self.handle_parts(ui, rect, view, &resting, run, commands);
        self.chosen.take_if(|_| ground.clicked());
        // The layout is about to change.
        self.view.take_if(|_| switch.is_some() && usual.scaling == view.scaling);

        let carried = self.carried.filter(|_| target.is_none());
        let graph = carried.map_or(resting, |(id, at)| {
            let name = laid_out.outline.states.get(id).cloned();
            laid_out
                .rearranged(|own| if Some(own) == name.as_deref() { Some(glam::vec2(at.x, at.y)) } else { saved(own) })
        });
        self.counts.update(run.playback, chaser);
        let lane = &run.playback.timeline.lanes[chaser];
        let so_far = &lane[..lane.partition_point(|switch| switch.tick <= run.playback.world.tick)];
        let last = so_far.iter().rev().take_while(|switch| switch.tick == so_far[so_far.len() - 1].tick);
        let taken: Vec<EdgeId> = last.map(|switch| switch.edge).collect();
        let open = run.open_finding.filter(|finding| finding.chaser == Some(chaser));
        let fault = open.or(run.insight.own_findings.iter().find(|finding| finding.is_cycle_error()));
        let lights = Lights {
            current: Some(current),
            taken: &taken,
            at_fault: fault.map_or(&[], |finding| &finding.edges),
            counts: &self.counts.by_edge.raw,
            chosen: self.chosen,
            hovered: target.map(Part::State).or(self.hovered),
        };
        let pen: &dyn Pen = &ui.painter_at(rect);
        graph.paint(pen, view, palette, machine, lights);
        if let Some([from, to]) =
            self.carried.zip(target).map(|((from, _), to)| [from, to].map(|id| view * graph.states[id].center()))
        {
            let tip = to - (to - from).normalized() * 22.0 * view.scaling;
            pen.line([from + (to - tip), tip], (2.5, palette.focus));
            pen.arrowhead(from, tip, 12.0, palette.focus);
        }

        let bar = whole.with_max_y(rect.min.y).shrink2(vec2(10.0, 4.0));
        let mut bar =
            ui.new_child(UiBuilder::new().max_rect(bar).layout(egui::Layout::right_to_left(egui::Align::Center)));
        self.buttons(&mut bar, rect, view, fitted(rect, &graph));
        if places.is_some()
            && bar.button("Tidy").on_hover_text("Puts every state back where the layout has it").clicked()
        {
            commands.send(Change::PlaceState(chaser, None));
            self.view = None;
        }
        let hint = match (target, machine.preset.states.is_empty()) {
            (Some(_), _) => "Let go to add a switch.",
            (_, true) => "These are the labels in its steps.",
            _ => "Drag a state onto another to add a switch.",
        };
        if pen.measure(hint, 12.5).x < bar.available_width() {
            bar.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| widgets::note(ui, hint));
        }
        switch
    }

    fn buttons(&mut self, ui: &mut Ui, rect: Rect, view: TSTransform, fit: TSTransform) {
        let zoomed =
            |factor: f32| centred(rect, view.inverse() * rect.center(), (view.scaling * factor).clamp(0.02, 3.0));
        let buttons = [
            (Icon::Fit, "Fit the graph", fit),
            (Icon::Plus, "Enlarge the graph", zoomed(1.3)),
            (Icon::Minus, "Shrink the graph", zoomed(1.0 / 1.3)),
        ];
        for (icon, name, view) in buttons {
            if widgets::icon_button(ui, icon, name, false).clicked() {
                self.view = Some(view);
            }
        }
    }

    fn navigate(&mut self, ui: &Ui, ground: &Response, usual: TSTransform) -> TSTransform {
        let mut view = self.view.unwrap_or(usual);
        let wheel = ui.input(|input| input.zoom_delta() * libm::expf(input.smooth_scroll_delta.y * 0.004));
        if let Some(pointer) = ui.pointer_hover_pos().filter(|_| wheel != 1.0 && ui.rect_contains_pointer(ground.rect))
        {
            let zoom = (view.scaling * wheel).clamp(0.02, 3.0);
            view = TSTransform::new(pointer.to_vec2() - (view.inverse() * pointer).to_vec2() * zoom, zoom);
        }
        view.translation += ground.drag_delta();
        // It must not slide away under a state that is being carried.
        self.view = self.view.or((view != usual || self.carried.is_some()).then_some(view)).map(|_| view);
        view
    }

    /// Returns a switch that was dragged out, and the state that a carried one is over.
    fn handle_parts(
        &mut self,
        ui: &Ui,
        rect: Rect,
        view: TSTransform,
        graph: &Graph,
        run: RunView<'_>,
        commands: &mut Commands,
    ) -> (Option<(StateId, StateId)>, Option<StateId>) {
        let Some(chaser) = run.selected else { return (None, None) };
        let (names, machine, mut result) =
            (&graph.outline.states, &run.playback.world.setup.machines[chaser], (None, None));
        self.hovered = None;
        for (part, place) in graph.parts() {
            let (name, sense) = match part {
                Part::State(id) => (format!("State {}", names[id]), Sense::click_and_drag()),
                Part::Arrow(from, to) => (format!("Switch from {} to {}", names[from], names[to]), Sense::click()),
            };
            let response = ui.interact((view * place).intersect(rect), Id::unique(&name), sense);
            response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, &name));
            self.hovered = self.hovered.or(response.hovered().then_some(part));
            if response.clicked() {
                self.chosen = Some(part);
            }
            if response.gained_focus() && !rect.contains_rect(view * place) {
                self.view = Some(centred(rect, place.center(), view.scaling));
            }
            let id = match part {
                Part::State(id) => id,
                Part::Arrow(from, to) => {
                    let texts = machine
                        .edges
                        .iter()
                        .filter(|edge| (edge.from, edge.to) == (from, to))
                        .map(|edge| edge.text.as_str());
                    response.on_hover_ui(|ui| texts.for_each(|text| _ = ui.monospace(text)));
                    continue;
                }
            };
            let mut put =
                |at: Pos2| commands.send(Change::PlaceState(chaser, Some((names[id].clone(), glam::vec2(at.x, at.y)))));
            if response.has_focus() && ui.input(|input| input.modifiers.shift) && arrow_presses(ui) != egui::Vec2::ZERO
            {
                put(place.center() + arrow_presses(ui) * 20.0);
            }
            let pointer = response.interact_pointer_pos().map(|at| view.inverse() * at);
            let is_under = |other: &StateId| {
                *other != id && pointer.is_some_and(|at| graph.states[*other].expand(6.0).contains(at))
            };
            let target = graph.states.indices().find(is_under).filter(|_| !machine.preset.states.is_empty());
            if let Some((pointer, origin)) =
                pointer.zip(ui.input(|input| input.pointer.press_origin())).filter(|_| response.dragged())
            {
                (self.carried, result.1) = (Some((id, place.center() + (pointer - view.inverse() * origin))), target);
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            } else if let Some((_, at)) =
                self.carried.take_if(|(own, _)| *own == id).filter(|_| response.drag_stopped())
            {
                target.map_or_else(|| put(at), |to| result.0 = Some((id, to)));
            }
        }
        result
    }
}
