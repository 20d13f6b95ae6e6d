//! One trial played back: the level, the lane of states, and the distance between the two.

use super::values::Dragged;
use crate::picture;
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::probe::{Rig, Study, Track};
use crate::support::math;
use crate::support::words::{capitalised, tenths};
use crate::ui::canvas::Canvas;
use crate::ui::widgets;
use egui::{Align2, Color32, Context, Key, Modifiers, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use std::sync::{Arc, Weak};

/// In points.
const MARGIN: f32 = 76.0;
const LANE: f32 = 20.0;
/// In metres.
const BODY: f32 = 0.45;

#[derive(Default)]
pub struct State {
    /// The one that `track` is a position in.
    study: Weak<Study>,
    pub(super) track: usize,
    time: f64,
    is_playing: bool,
    /// Ticks to step by, as the keys ask.
    steps: isize,
    canvas: Canvas,
    pub(super) dragged: Dragged,
    /// Godot's path and the enemy's name, as they are being typed.
    pub(super) typed: Option<[String; 2]>,
}

impl State {
    /// A new study opens on its first fault, or else on the trial that was being watched.
    pub(super) fn follow(&mut self, study: &Arc<Study>) {
        if !self.study.ptr_eq(&Arc::downgrade(study)) {
            self.study = Arc::downgrade(study);
            let track = study.faults.first().map_or(self.track, |fault| fault.track);
            self.open(track.min(study.tracks.len() - 1), 0.0);
        }
    }

    pub(super) fn open(&mut self, track: usize, time: f64) {
        (self.track, self.time, self.is_playing) = (track, time, true);
    }

    /// Before the stage's own playback can have them.
    pub fn take_keys(&mut self, context: &Context) {
        let is_pressed = |key: Key| context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if context.memory(|memory| memory.focused().is_none()) {
            self.is_playing ^= is_pressed(Key::Space);
            self.steps += isize::from(is_pressed(Key::ArrowRight)) - isize::from(is_pressed(Key::ArrowLeft));
        }
    }

    fn tick(&self, track: &Track) -> usize {
        track.ticks.partition_point(|tick| tick.time <= self.time).max(1) - 1
    }
}

/// Warm while it is after the player, and cool otherwise.
fn colour(palette: &Palette, study: &Study, track: &Track, tick: usize) -> Color32 {
    let hues = if track.is_chasing[tick] { &palette.pursuing[..] } else { &palette.calm };
    hues[study.rank_of(&track.states[tick]) % hues.len()]
}

pub fn level(ui: &mut Ui, rig: &Rig, study: &Study, track: &Track, state: &mut State) {
    let (rect, at) = (ui.available_rect_before_wrap(), state.tick(track));
    let response = widgets::surface(ui, rect, "The level");
    state.canvas.navigate(ui, &response, &rig.level, true);
    let (scene, now) = (state.canvas.begin(ui, rect, &rig.level), &track.ticks[at]);
    let (palette, colour) = (scene.palette, colour(scene.palette, study, track, at));
    scene.line(track.trial.route.iter().map(|(_, place)| *place), picture::Stroke::new(1.2, palette.player), true);
    scene.line(
        track.ticks[..=at].iter().step_by(4).map(|tick| tick.enemy),
        picture::Stroke::new(1.5, palette.weak),
        false,
    );
    scene.line([now.enemy, now.player], picture::Stroke::new(1.2, colour), now.wall != 0);
    if let Some(range) = study.measures.notices_at {
        scene.circle(now.enemy, range, picture::Stroke::new(1.2, palette.pursuing[0]), true);
    }
    scene.slime(now.enemy, BODY, now.heading, 0, colour, 0.0);
    scene.shepherd(now.player, BODY, math::heading_of(now.enemy - now.player));
    scene.name_tag(now.enemy, BODY, &format!("{} · {}", capitalised(rig.enemy()), track.states[at]), palette.strong);
    scene.scale_bar(&rig.level);
}

fn transport(ui: &mut Ui, track: &Track, state: &mut State) {
    let last = track.ticks.len() - 1;
    ui.horizontal(|ui| {
        state.steps -= isize::from(widgets::icon_button(ui, Icon::StepBack, "Step back (←)", false).clicked());
        let icon = if state.is_playing { Icon::Pause } else { Icon::Play };
        state.is_playing ^= widgets::icon_button(ui, icon, "Play or pause (Space)", true).clicked();
        state.steps += isize::from(widgets::icon_button(ui, Icon::StepForward, "Step on (→)", false).clicked());
        ui.label(RichText::new(&track.trial.name).color(Palette::of(ui).strong));
        widgets::right_aligned(ui, |ui| widgets::note(ui, format!("Tick {}", state.tick(track))));
    });
    if state.steps != 0 {
        let to = state.tick(track).saturating_add_signed(std::mem::take(&mut state.steps)).min(last);
        (state.time, state.is_playing) = (track.ticks[to].time, false);
    } else if state.is_playing {
        state.time += f64::from(ui.input(|input| input.stable_dt).min(0.1));
        if state.time > track.ticks[last].time {
            state.time = 0.0;
        }
        ui.ctx().request_repaint();
    }
}

pub fn timeline(ui: &mut Ui, study: &Study, track: &Track, state: &mut State) {
    transport(ui, track, state);
    let (whole, palette, painter) = (ui.available_rect_before_wrap(), Palette::of(ui), ui.painter().clone());
    let area = Rect::from_min_max(whole.min + vec2(MARGIN, 0.0), whole.max);
    let length = track.ticks[track.ticks.len() - 1].time + track.ticks[1].time;
    let x = |time: f64| area.left() + (time / length) as f32 * area.width();
    let write = |at, text: &str, colour: Color32, room: f32| {
        widgets::painted_line(&painter, at, Align2::LEFT_CENTER, text, 12.0, colour, room);
    };
    let drag = ui.allocate_rect(area, Sense::click_and_drag()).accessible_name("The trial's timeline");
    if let Some(pointer) = drag.interact_pointer_pos() {
        let share = ((pointer.x - area.left()) / area.width()).clamp(0.0, 1.0);
        (state.time, state.is_playing) = (f64::from(share) * length, false);
    }
    for second in
        (0..length.ceil() as usize).step_by((length * 60.0 / f64::from(area.width())).ceil().max(1.0) as usize)
    {
        let left = x(second as f64);
        painter.vline(left, area.top() + 4.0..=area.top() + 16.0, Stroke::new(1.0, palette.line));
        write(pos2(left + 4.0, area.top() + 9.0), &format!("{second} s"), palette.weak, area.right() - left);
    }

    let lane = Rect::from_min_size(area.min + vec2(0.0, 18.0), vec2(area.width(), LANE));
    let mut from = 0;
    for spell in track.states.chunk_by(|one, other| one == other) {
        let end = track.ticks.get(from + spell.len()).map_or(length, |tick| tick.time);
        let block = Rect::from_x_y_ranges(x(track.ticks[from].time)..=x(end), lane.y_range());
        painter.rect_filled(block, 0, colour(palette, study, track, from));
        if block.width() > 36.0 {
            write(block.left_center() + vec2(4.0, 0.0), &spell[0], palette.ink(), block.width() - 8.0);
        }
        from += spell.len();
    }

    let plot = Rect::from_min_max(lane.left_bottom() + vec2(0.0, 6.0), area.max);
    let top = track.ticks.iter().map(|tick| tick.gap()).fold(study.measures.notices_at.unwrap_or(1.0), f32::max) * 1.15;
    let y = |gap: f32| plot.bottom() - gap / top * plot.height();
    painter.rect_filled(plot, 3, palette.well);
    if let Some(range) = study.measures.notices_at {
        painter.hline(plot.x_range(), y(range), Stroke::new(1.0, palette.pursuing[0]));
        let text = format!("notices at {} m", tenths(range));
        write(pos2(plot.right() - 110.0, y(range) + 9.0), &text, palette.pursuing[0], 110.0);
    }
    let points = track.ticks.iter().map(|tick| pos2(x(tick.time), y(tick.gap())));
    painter.line(points.collect(), Stroke::new(1.5, palette.strong));

    let now = &track.ticks[state.tick(track)];
    write(pos2(whole.left(), lane.center().y), "State", palette.text, MARGIN);
    write(pos2(whole.left(), plot.top() + 9.0), "Distance", palette.text, MARGIN);
    write(pos2(whole.left(), plot.top() + 27.0), &format!("{} m", tenths(now.gap())), palette.strong, MARGIN);
    painter.vline(x(now.time), area.y_range(), Stroke::new(1.5, palette.strong));
}
