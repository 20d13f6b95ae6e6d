//! The selected chaser's distance, angle, timers, speed or any of its readings against its thresholds, on the lanes' time axis.

use super::axis::GUTTER;
use crate::analysis::explain::slot_words;
use crate::analysis::monitor::Monitor;
use crate::analysis::overlay::thresholds::{Role, Threshold};
use crate::app::playback::Playback;
use crate::app::task::Latest;
use crate::picture::lanes::Axis;
use crate::picture::palette::Palette;
use crate::rules::condition::Slot;
use crate::rules::{Timer, sense};
use crate::run::{SAMPLED_TIMERS, Sample, Timeline};
use crate::support::unit::Unit;
use crate::support::words::{capitalised, rounded, spaced, tenths};
use crate::ui::run_view::RunView;
use crate::ui::widgets::{self, waker};
use crate::world::stage::ChaserId;
use egui::{Align2, Color32, FontId, Rect, Shape, Ui, UiBuilder, pos2, vec2};
use egui_plot::{HLine, Line, LineStyle, Plot};
use std::ops::Range;

/// Zoomed in to this few ticks, a thinned run is played again for its exact samples.
const MOST_EXACT_TICKS: u32 = 1500;

/// A run's generation, a chaser, and some of its ticks.
type Stretch = (u64, ChaserId, Range<u32>);
/// Its name, its colour, its points, and its value at the cursor.
type Curve = (String, Color32, Vec<[f64; 2]>, f32);

/// A line of the legend: its words, its colour, and whether it is dashed.
type Entry = (String, Color32, bool);

const LEGEND: f32 = 15.0;

#[derive(Default)]
pub struct State {
    quantity: Quantity,
    exact: Latest<Stretch, (Stretch, Vec<Sample>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Quantity {
    #[default]
    Distance,
    Angle,
    Timers,
    Speed,
    /// By its position among those that the machine has watched.
    Watched(usize),
}

/// At most two points for each of `columns`: its least and its greatest, so that no spike is lost.
fn thinned<T>(samples: &[T], first_tick: u32, stride: u32, columns: usize, read: impl Fn(&T) -> f32) -> Vec<[f64; 2]> {
    let size = samples.len().div_ceil(columns.max(1)).max(1);
    let extremes = |(index, column): (usize, &[T])| {
        let (least, most) = column
            .iter()
            .map(&read)
            .fold((f32::MAX, f32::MIN), |(least, most), value| (least.min(value), most.max(value)));
        let rises = column.first().map(&read) <= column.last().map(&read);
        let tick = f64::from(first_tick) + (index * size) as f64 * f64::from(stride);
        let pair = if rises { [least, most] } else { [most, least] };
        [[tick, pair[0].into()], [tick + (size / 2) as f64 * f64::from(stride), pair[1].into()]]
            .into_iter()
            .take(size.min(2))
    };
    samples.chunks(size).enumerate().flat_map(extremes).collect()
}

/// The samples that a timeline keeps of some ticks, with the first one's tick and the ticks between them.
fn kept_samples<'a>(timeline: &'a Timeline<Monitor>, chaser: ChaserId, ticks: &Range<u32>) -> (&'a [Sample], u32, u32) {
    let (all, stride) = (&timeline.samples[chaser], timeline.sample_every);
    let first = ticks.start / stride;
    let end = (ticks.end.div_ceil(stride) as usize).min(all.len());
    (all.get(first as usize..end).unwrap_or_default(), first * stride, stride)
}

/// A sample of each of a few ticks of a thinned run, once a task has played them again.
fn exact_samples<'a>(
    ui: &Ui,
    playback: &Playback,
    chaser: ChaserId,
    ticks: &Range<u32>,
    exact: &'a mut Latest<Stretch, (Stretch, Vec<Sample>)>,
) -> Option<&'a [Sample]> {
    let (timeline, generation) = (&playback.timeline, playback.generation);
    (timeline.sample_every > 1 && ticks.len() as u32 <= MOST_EXACT_TICKS).then_some(())?;
    // With room on each side, so that a view that scrolls is not always waiting.
    let block = MOST_EXACT_TICKS / 3;
    let wide = (ticks.start / block).saturating_sub(1) * block
        ..((ticks.end / block + 2) * block).min(timeline.head().tick + 1);
    let stretch = (generation, chaser, wide.clone());
    exact.ask(stretch.clone(), &waker(ui.ctx()), |_| {
        let work = timeline.exact_samples(chaser, wide);
        move |job| (stretch, work(job))
    });
    let ((.., known), samples) = exact.answer.as_ref().filter(|(own, _)| (own.0, own.1) == (generation, chaser))?;
    samples.get(ticks.start.checked_sub(known.start)? as usize..)?.get(..ticks.len())
}

pub fn show(ui: &mut Ui, run: RunView<'_>, state: &mut State, rect: Rect, axis: Axis) {
    let palette = Palette::of(ui);
    let playback = run.playback;
    let (legend, area) = Rect::from_x_y_ranges(axis.span, rect.y_range()).split_top_bottom_at_y(rect.min.y + LEGEND);
    let Some((chaser, reading)) =
        run.selected.and_then(|chaser| Some((chaser, run.insight.reading(&playback.world, chaser)?)))
    else {
        return;
    };
    let timeline = &playback.timeline;
    let machine = &*playback.world.setup.machines[chaser];
    let mut gutter = ui.new_child(UiBuilder::new().max_rect(rect.with_max_x(rect.min.x + GUTTER - 8.0)));
    let usual = [Quantity::Distance, Quantity::Angle, Quantity::Timers, Quantity::Speed]
        .map(|quantity| (quantity, format!("{quantity:?}")));
    let watched = machine
        .watched
        .iter()
        .enumerate()
        .map(|(index, slot)| (Quantity::Watched(index), capitalised(&slot_words(machine, *slot, true))));
    let options: Vec<(Quantity, String)> = usual.into_iter().chain(watched).collect();
    let (current, shown) =
        options.iter().find(|(quantity, _)| *quantity == state.quantity).unwrap_or(&options[0]).clone();
    state.quantity = widgets::choice(&mut gutter, "What to plot", GUTTER - 12.0, &shown, options).unwrap_or(current);

    let ticks = axis.ticks.0 as u32..(axis.ticks.1 as u32 + 2).min(timeline.head().tick + 1);
    let exact = exact_samples(ui, playback, chaser, &ticks, &mut state.exact).map(|samples| (samples, ticks.start, 1));
    let (samples, first_tick, stride) = exact.unwrap_or_else(|| kept_samples(timeline, chaser, &ticks));
    let curve = |read: &dyn Fn(&Sample) -> f32| thinned(samples, first_tick, stride, area.width() as usize / 2, read);
    let now = Sample::of(&playback.world, chaser);
    let ghost = playback.ghost.as_ref().filter(|ghost| chaser < ghost.timeline.samples.len());
    let has_ghost = ghost.is_some() && !matches!(state.quantity, Quantity::Timers | Quantity::Watched(_));
    let one = |read: fn(&Sample) -> f32| {
        let of_ghost = ghost.map(|ghost| {
            let (samples, first_tick, stride) =
                kept_samples(&ghost.timeline, chaser, &(ticks.start..axis.ticks.1 as u32 + 2));
            let points = thinned(samples, first_tick, stride, area.width() as usize / 2, read);
            ("ghost ".to_owned(), palette.ghost.gamma_multiply(0.6), points, read(&Sample::of(&ghost.world, chaser)))
        });
        [(String::new(), palette.text, curve(&read), read(&now))].into_iter().chain(of_ghost).collect()
    };
    let (unit, curves): (Unit, Vec<Curve>) = match state.quantity {
        Quantity::Distance => (Unit::Metres, one(|sample| sample.distance)),
        Quantity::Angle => (Unit::Degrees, one(|sample| sample.angle)),
        Quantity::Speed => (Unit::MetresPerSecond, one(|sample| sample.speed)),
        Quantity::Watched(index) => {
            let (all, stride, slot) =
                (&timeline.readings[chaser][index], timeline.sample_every, machine.watched[index]);
            let first = ticks.start / stride;
            let kept = all.get(first as usize..all.len().min(ticks.end.div_ceil(stride) as usize)).unwrap_or_default();
            let points = thinned(kept, first * stride, stride, area.width() as usize / 2, |reading| *reading);
            let unit = Some(machine.unit_of(slot)).filter(|unit| *unit != Unit::Scale).unwrap_or(Unit::Count);
            (unit, vec![(String::new(), palette.text, points, playback.world.chasers[chaser].reading(slot))])
        }
        Quantity::Timers => {
            let colours = [palette.text, palette.calm[2], palette.calm[1], palette.goal];
            let timer = |(index, timer): (usize, &Timer)| {
                (spaced(&timer.name) + " ", colours[index], curve(&|sample| sample.timers[index]), now.timers[index])
            };
            (Unit::Seconds, machine.preset.timers.iter().take(SAMPLED_TIMERS).enumerate().map(timer).collect())
        }
    };
    let level = |threshold: &Threshold| match (state.quantity, threshold.slot.shape()) {
        // The plot is between centres, and a range may be to the player's surface.
        (Quantity::Distance, shape) if shape.is_range() => {
            Some(threshold.value + shape.shortfall(playback.world.tuning.player.radius))
        }
        (Quantity::Angle, sense::Shape::Cone) => Some(threshold.value),
        (Quantity::Timers, _) if matches!(threshold.slot, Slot::Timer(_)) => Some(threshold.value),
        (Quantity::Watched(index), _) if machine.watched[index] == threshold.slot => Some(threshold.value),
        _ => None,
    };
    let levels: Vec<(f32, &Threshold)> =
        reading.thresholds.iter().filter_map(|threshold| Some((level(threshold)?, threshold))).collect();
    // Each further line of one kind is paler, so that the legend can tell them apart.
    let colour_of = |index: usize| {
        let role = levels[index].1.role;
        let rank = levels[..index].iter().filter(|(_, other)| other.role == role).count();
        palette.role(role).lerp_to_gamma(palette.text, (rank as f32 * 0.55).min(0.9))
    };
    let highest = curves.iter().flat_map(|curve| &curve.2).map(|point| point[1] as f32).fold(0.0, f32::max);
    let top = levels.iter().map(|(level, _)| *level).fold(highest, f32::max).max(1.0) * 1.12;

    let bottom = curves.iter().flat_map(|curve| &curve.2).map(|point| point[1] as f32).fold(0.0, f32::min);
    gutter.spacing_mut().item_spacing.y = 0.0;
    for (name, colour, _, value) in &curves {
        gutter.add(
            egui::Label::new(
                egui::RichText::new(format!("{name}{}{}", tenths(*value), unit.suffix())).size(12.0).color(*colour),
            )
            .truncate(),
        );
    }
    ui.painter().rect_filled(area, 3, palette.well);
    if area.height() < 16.0 {
        return;
    }
    let painter = ui.painter_at(area);
    let y_of = |value: f32| egui::remap(value, 0.0..=top, area.max.y..=area.min.y);
    for band in
        reading.report.iter().flat_map(|report| &report.bands).filter(|_| state.quantity == Quantity::Distance).take(4)
    {
        painter.rect_filled(
            Rect::from_x_y_ranges(area.x_range(), y_of(band.distance.1.min(top))..=y_of(band.distance.0)),
            0,
            palette.error.gamma_multiply(0.16),
        );
    }
    let is_empty = curves.is_empty();
    let plot = Plot::new("sense plot")
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .sense(egui::Sense::hover());
    let plot = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .width(area.width())
        .height(area.height())
        .min_size(vec2(1.0, 1.0));
    plot.show(&mut ui.new_child(UiBuilder::new().max_rect(area)), |plot| {
        plot.set_plot_bounds_x(axis.ticks.0..=axis.ticks.1);
        plot.set_plot_bounds_y(f64::from(bottom)..=f64::from(top));
        for (index, (level, threshold)) in levels.iter().enumerate() {
            let style = if threshold.role == Role::Leave { LineStyle::dashed_dense() } else { LineStyle::Solid };
            plot.hline(HLine::new("", *level).color(colour_of(index)).style(style));
        }
        for (name, colour, points, _) in curves.into_iter().rev() {
            plot.line(Line::new(name, points).color(colour).width(1.4));
        }
    });
    let scale = if is_empty {
        "This preset has no timer.".to_owned()
    } else {
        format!("{} to {}{}", rounded(bottom, 0), rounded(top, 0), unit.suffix())
    };
    let mut entries: Vec<Entry> = (levels.iter().enumerate().rev())
        .map(|(index, (_, threshold))| (threshold.label(machine), colour_of(index), threshold.role == Role::Leave))
        .collect();
    entries.extend(has_ghost.then(|| ("ghost".to_owned(), palette.ghost.gamma_multiply(0.6), false)));
    paint_legend(ui, legend, scale, entries);
}

/// Above the plot, so that no word hides the curve. What does not fit is left out.
fn paint_legend(ui: &Ui, row: Rect, scale: String, mut entries: Vec<Entry>) {
    entries.dedup_by(|one, other| one.0 == other.0);
    let (painter, palette, font) = (ui.painter(), Palette::of(ui), FontId::proportional(11.0));
    let left = painter.text(row.left_center(), Align2::LEFT_CENTER, scale, font.clone(), palette.weak).max.x;
    let mut right = row.max.x;
    for (text, colour, is_dashed) in entries {
        let text = painter.layout_no_wrap(text, font.clone(), palette.text);
        let place = Align2::RIGHT_CENTER.anchor_size(pos2(right, row.center().y), text.size());
        if place.min.x < left + 30.0 {
            return;
        }
        painter.galley(place.min, text, palette.text);
        let sample = [place.left_center() - vec2(20.0, 0.0), place.left_center() - vec2(4.0, 0.0)];
        painter.extend(Shape::dashed_line(&sample, (1.6, colour), if is_dashed { 4.0 } else { 16.0 }, 2.0));
        right = place.min.x - 34.0;
    }
}
