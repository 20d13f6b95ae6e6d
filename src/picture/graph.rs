//! A machine as states, and arrows that say when each is taken.

use super::layout::{Link, layered};
use super::palette::Palette;
use super::pen::{Pen, rough_size};
use crate::analysis::explain::short_condition;
use crate::rules::{EdgeId, Machine, StateId};
use crate::support::math;
use crate::support::words::wrapped;
use ecolor::Color32;
use emath::{Align2, Pos2, Rect, TSTransform, Vec2, pos2, vec2};
use index_vec::IndexVec;
use std::collections::BTreeMap;

const STATE_TEXT: f32 = 14.5;
const LABEL_TEXT: f32 = 12.5;
const LINE_HEIGHT: f32 = 15.0;
/// Smaller words than these cannot be read, and are left out.
const LEAST_TEXT: f32 = 6.0;
const LEAST_NAME: f32 = 10.0;

/// All that a layout depends on. Moving a slider changes none of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub states: IndexVec<StateId, String>,
    pub arrows: Vec<Arrow>,
}

/// Every switch from one state to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub from: StateId,
    pub to: StateId,
    pub edges: Vec<EdgeId>,
    pub lines: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub outline: Outline,
    pub states: IndexVec<StateId, Rect>,
    /// For each arrow: its label, and its line.
    pub arrows: Vec<(Rect, Vec<Pos2>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    State(StateId),
    Arrow(StateId, StateId),
}

#[derive(Clone, Copy, Default)]
pub struct Lights<'a> {
    pub current: Option<StateId>,
    /// The switches that were taken last.
    pub taken: &'a [EdgeId],
    pub at_fault: &'a [EdgeId],
    /// How often each switch has been taken.
    pub counts: &'a [usize],
    pub chosen: Option<Part>,
    pub hovered: Option<Part>,
}

impl Outline {
    pub fn of(machine: &Machine) -> Self {
        let mut between: BTreeMap<(StateId, StateId), Vec<EdgeId>> = BTreeMap::new();
        for (id, edge) in machine.edges.iter_enumerated() {
            between.entry((edge.from, edge.to)).or_default().push(id);
        }
        let arrow = |((from, to), edges): ((StateId, StateId), Vec<EdgeId>)| {
            let words: Vec<String> = edges.iter().map(|edge| short_condition(machine, *edge)).collect();
            Arrow { from, to, edges, lines: wrapped(&words.join(", or "), 20, 4) }
        };
        Self { states: machine.state_names().clone(), arrows: between.into_iter().map(arrow).collect() }
    }
}

fn shown_name(name: &str) -> String {
    wrapped(name, 22, 1).concat()
}

impl Graph {
    pub fn lay_out(outline: Outline) -> Self {
        let state = |name: &String| vec2((rough_size(&shown_name(name), STATE_TEXT).x + 28.0).max(104.0), 32.0);
        let link = |arrow: &Arrow| {
            let width = arrow.lines.iter().map(|line| rough_size(line, LABEL_TEXT).x).fold(36.0, f32::max);
            let label = vec2(width + 8.0, arrow.lines.len() as f32 * LINE_HEIGHT + 12.0);
            Link { from: arrow.from.index(), to: arrow.to.index(), label }
        };
        let (states, links): (Vec<Vec2>, Vec<Link>) =
            (outline.states.iter().map(state).collect(), outline.arrows.iter().map(link).collect());
        let layout = layered(&states, &links);
        Self { outline, states: layout.boxes.into(), arrows: layout.links }
    }

    /// With the states that `place` knows moved there. Their arrows run straight, and every label finds free room.
    pub fn rearranged(mut self, place: impl Fn(&str) -> Option<glam::Vec2>) -> Self {
        let places: IndexVec<StateId, _> = self.outline.states.iter().map(|name| place(name)).collect();
        if places.iter().all(Option::is_none) {
            return self;
        }
        let mut taken: Vec<Rect> = Vec::new();
        for id in places
            .indices()
            .filter(|id| places[*id].is_some())
            .chain(places.indices().filter(|id| places[*id].is_none()))
        {
            let wanted = places[id].map_or(self.states[id].center(), |at| pos2(at.x, at.y));
            self.states[id] = take_room(Rect::from_center_size(wanted, self.states[id].size()), &mut taken);
        }
        for (arrow, (label, line)) in self.outline.arrows.iter().zip(&mut self.arrows) {
            let [from, to] = [arrow.from, arrow.to].map(|id| self.states[id]);
            let aside = if from == to { Vec2::DOWN * 2.5 } else { (to.center() - from.center()).normalized().rot90() };
            let is_paired = self.outline.arrows.iter().any(|other| (other.from, other.to) == (arrow.to, arrow.from));
            let offset = aside * (label.size() * aside.abs() * 0.5).length() * if is_paired { 1.2 } else { 0.0 };
            let is_moved = places[arrow.from].or(places[arrow.to]).is_some();
            let wanted = if is_moved { from.center().lerp(to.center(), 0.5) + offset } else { label.center() };
            let old = std::mem::replace(label, take_room(Rect::from_center_size(wanted, label.size()), &mut taken));
            if is_moved || old.center().distance(label.center()) > 0.5 {
                *line = curve(from, label.center(), to);
            }
        }
        self
    }

    pub fn bounds(&self) -> Rect {
        let lines = self.arrows.iter().map(|(label, line)| label.union(Rect::from_points(line)));
        self.states.iter().copied().chain(lines).fold(Rect::NOTHING, Rect::union).expand2(vec2(16.0, 22.0))
    }

    /// Those of states first.
    pub fn parts(&self) -> impl Iterator<Item = (Part, Rect)> {
        let arrows = self
            .outline
            .arrows
            .iter()
            .zip(&self.arrows)
            .map(|(arrow, (label, _))| (Part::Arrow(arrow.from, arrow.to), *label));
        self.states.iter_enumerated().map(|(id, rect)| (Part::State(id), *rect)).chain(arrows)
    }

    /// `machine` gives the colours, and may be an edit ahead of the layout.
    pub fn paint(&self, pen: &dyn Pen, view: TSTransform, palette: &Palette, machine: &Machine, lights: Lights<'_>) {
        // In steps, or every turn of the wheel would make a new font.
        let (zoom, sized) = (view.scaling, |size: f32| (size * view.scaling * 2.0).floor() / 2.0);
        let look = |arrow: &Arrow| {
            let (has, part) = (
                |edges: &[EdgeId]| arrow.edges.iter().any(|own| edges.contains(own)),
                Some(Part::Arrow(arrow.from, arrow.to)),
            );
            let is_near = |part: Option<Part>| [arrow.from, arrow.to].map(|end| Some(Part::State(end))).contains(&part);
            let width = if has(lights.taken) || lights.chosen == part { 2.8 } else { 1.4 };
            match () {
                () if has(lights.at_fault) => (palette.error, width),
                () if has(lights.taken) => (palette.strong, width),
                () if lights.chosen == part || lights.hovered == part || is_near(lights.hovered) => {
                    (palette.focus, width)
                }
                () => (palette.weak.lerp_to_gamma(palette.well, 0.35), width),
            }
        };
        for (arrow, (_, line)) in self.outline.arrows.iter().zip(&self.arrows) {
            let ((colour, width), mut points) =
                (look(arrow), line.iter().map(|point| view * *point).collect::<Vec<_>>());
            let (Some(&tip), head) = (points.last(), 9.0 * zoom.max(0.6)) else { continue };
            while points.len() > 2 && points[points.len() - 1].distance(tip) < 0.7 * head {
                points.pop();
            }
            pen.arrowhead(points[points.len() - 1], tip, head, colour);
            pen.line(points, (width, colour));
        }
        for (arrow, (label, _)) in self.outline.arrows.iter().zip(&self.arrows) {
            let ((colour, width), label) = (look(arrow), view * *label);
            let is_chosen = lights.chosen == Some(Part::Arrow(arrow.from, arrow.to));
            pen.rect(
                label,
                (6.0 * zoom) as u8,
                palette.card,
                (width * 0.7, if is_chosen { palette.focus } else { colour }),
            );
            if sized(LABEL_TEXT) < LEAST_TEXT {
                continue;
            }
            for (number, line) in arrow.lines.iter().enumerate() {
                let at = label.center_top() + vec2(0.0, 4.5 + LINE_HEIGHT * (number as f32 + 0.5)) * zoom;
                pen.text(at, Align2::CENTER_CENTER, line, sized(LABEL_TEXT), palette.text);
            }
            let count: usize = arrow.edges.iter().filter_map(|edge| lights.counts.get(edge.index())).sum();
            if count > 0 {
                let text = format!("{count}×");
                let size = vec2(pen.measure(&text, sized(10.5)).x + 7.0 * zoom, 13.0 * zoom);
                let plate = Align2::RIGHT_CENTER.anchor_size(label.right_bottom() + vec2(-4.0, 1.0) * zoom, size);
                pen.rect(plate, 6, palette.control, (0.8, colour));
                pen.text(plate.center(), Align2::CENTER_CENTER, &text, sized(10.5), palette.strong);
            }
        }
        let mut named: Vec<Rect> = Vec::new();
        for (id, mut rect) in self.states.iter_enumerated().map(|(id, rect)| (id, view * *rect)) {
            let (name, mut size) = (shown_name(&self.outline.states[id]), sized(STATE_TEXT));
            // From afar a state keeps a name that can be read, where there is room for one.
            let least = Rect::from_center_size(rect.center(), pen.measure(&name, LEAST_NAME) + vec2(10.0, 0.0));
            if size < LEAST_NAME && named.iter().all(|other| !other.shrink(1.0).intersects(least)) {
                (rect, size) = (rect.union(least), LEAST_NAME);
                named.push(rect);
            }
            let colour = if id < machine.states.len() { palette.state(machine, id) } else { palette.weak };
            if id == StateId::default() {
                let tip = rect.left_center() - vec2(4.0 * zoom, 0.0);
                pen.arrowhead(tip - Vec2::X, tip, 11.0 * zoom, colour);
            }
            if [lights.chosen, lights.hovered].contains(&Some(Part::State(id))) {
                let width = if lights.chosen == Some(Part::State(id)) { 2.0 } else { 1.0 };
                pen.rect_stroke(rect.expand(3.5), (20.0 * zoom) as u8, (width, palette.focus));
            }
            paint_state(pen, palette, rect, &name, size, colour, lights.current == Some(id));
        }
    }
}

pub fn paint_state(pen: &dyn Pen, palette: &Palette, rect: Rect, name: &str, size: f32, colour: Color32, is_lit: bool) {
    let fill = if is_lit { colour } else { palette.card.lerp_to_gamma(colour, 0.12) };
    pen.rect(rect, (rect.height() / 2.0) as u8, fill, (1.4, colour));
    if size >= LEAST_TEXT {
        pen.text(rect.center(), Align2::CENTER_CENTER, name, size, if is_lit { palette.ink() } else { palette.strong });
    }
}

/// The nearest place, on a spiral out from `wanted`, that is clear of all that is `taken`.
fn take_room(wanted: Rect, taken: &mut Vec<Rect>) -> Rect {
    let offset = |step: u16| math::direction(137.5 * f32::from(step)) * 9.0 * f32::from(step).sqrt();
    let mut places = (0..u16::MAX).map(offset).map(|offset| wanted.translate(vec2(offset.x, offset.y)));
    let free = places.find(|place| taken.iter().all(|other| !other.intersects(place.expand(5.0)))).unwrap_or(wanted);
    taken.push(free);
    free
}

/// A parabola through a point, from the edge of one box to the edge of another.
fn curve(from: Rect, through: Pos2, to: Rect) -> Vec<Pos2> {
    let control = through + (through - from.center().lerp(to.center(), 0.5));
    let points = (0..=120_u8).map(|step| f32::from(step) / 120.0);
    let points = points.map(|share| from.center().lerp(control, share).lerp(control.lerp(to.center(), share), share));
    points.filter(|point| !from.contains(*point) && !to.contains(*point)).collect()
}
