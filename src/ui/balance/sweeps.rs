//! A curve for one value, and a heat map for two.

use super::charts;
use super::results::{result_buttons, setting, shown};
use super::state::State;
use crate::analysis::balance::metrics::Metric;
use crate::analysis::balance::sweep::Sweep;
use crate::analysis::balance::trial::{Dial, Trial, dialled};
use crate::app::command::Output;
use crate::app::jobs::balance::Measured;
use crate::picture::icons::Icon;
use crate::picture::palette::{INK, Palette};
use crate::support::words::spaced;
use crate::ui::commands::{Purpose, WindowCommand};
use crate::ui::widgets;
use crate::world::stage::Stage;
use egui::{Align2, Color32, FontId, Rect, Stroke, StrokeKind, Ui, pos2, vec2};
use egui_plot::{Line, MarkerShape, Points, Polygon};

pub fn show(ui: &mut Ui, state: &mut State, measured: &Measured<Sweep>) -> Option<WindowCommand> {
    let sweep = &measured.result;
    let stage = &measured.setup.stage;
    let metric = state.metric;
    let mut command = None;
    let height = (ui.ctx().content_rect().height() - 250.0).max(240.0);
    let names: Vec<String> = sweep.dials.iter().map(|(dial, _)| spaced(&dial.name)).collect();
    charts::titled(ui, &format!("{} by {}", metric.label(), names.join(" (down) and ")), |ui| {
        let clicked = if sweep.dials.len() == 1 {
            curve(ui, stage, sweep, metric, state.cell, height)
        } else {
            heat_map(ui, stage, sweep, metric, state.cell, height)
        };
        state.cell = clicked.or(state.cell);
        ui.horizontal(|ui| {
            widgets::icon(ui, Icon::Error, Palette::of(ui).error);
            widgets::note(ui, "marks values at which a chaser flickers. Click a result to apply or replay it.");
            widgets::right_aligned(ui, |ui| {
                command = ui
                    .button("Save as CSV…")
                    .clicked()
                    .then(|| WindowCommand::Ask(Purpose::Save(Output::Sweep(sweep.to_csv()))))
            });
        });
    });
    let dials = || sweep.dials.iter().map(|(dial, _)| dial);
    widgets::card(ui, |ui| {
        ui.horizontal(|ui| {
            let cell = state.cell.and_then(|cell| sweep.cells.get(cell));
            let options = sweep.cells.iter().map(|cell| setting(stage, dials(), cell)).enumerate();
            state.cell = widgets::choice(
                ui,
                "Result",
                300.0,
                &cell.map_or("Pick a result".to_owned(), |cell| setting(stage, dials(), cell)),
                options,
            )
            .or(state.cell);
            if let Some(cell) = cell {
                ui.label(format!(
                    "{} ({})",
                    metric.show(cell.summary(metric).mean),
                    charts::interval(metric, cell.summary(metric))
                ));
                command = result_buttons(ui, "the sweep result", &dials().cloned().collect::<Vec<_>>(), || {
                    dialled(stage, dials(), &cell.values).ok()
                })
                .or(command.take());
            }
        });
    });
    command
}

fn curve(ui: &mut Ui, stage: &Stage, sweep: &Sweep, metric: Metric, open: Option<usize>, height: f32) -> Option<usize> {
    let (palette, dial) = (Palette::of(ui), &sweep.dials[0].0);
    let point = |cell: &Trial| [f64::from(cell.values[0]), cell.summary(metric).mean];
    let plot = charts::still_plot(ui, "curve", height)
        .include_y(0.0)
        .x_axis_formatter(|mark, _| shown(stage, dial, mark.value as f32))
        .y_axis_formatter(|mark, _| metric.show(mark.value));
    let drawn = plot.show(ui, |plot| {
        for pair in sweep.cells.windows(2) {
            let [(left, a), (right, b)] = [&pair[0], &pair[1]].map(|cell| (point(cell)[0], cell.summary(metric)));
            let band = Polygon::new("", vec![[left, a.low], [left, a.high], [right, b.high], [right, b.low]]);
            plot.polygon(
                band.fill_color(palette.calm[0].gamma_multiply(0.18)).stroke(Stroke::new(0.0, Color32::TRANSPARENT)),
            );
        }
        let points = |keep: &dyn Fn(usize, &Trial) -> bool| {
            sweep
                .cells
                .iter()
                .enumerate()
                .filter(|(index, cell)| keep(*index, cell))
                .map(|(_, cell)| point(cell))
                .collect::<Vec<_>>()
        };
        plot.line(Line::new("", points(&|_, _| true)).color(palette.calm[0]).width(2.0));
        plot.points(Points::new("", points(&|_, _| true)).color(palette.calm[0]).radius(4.0));
        plot.points(
            Points::new("", points(&|index, _| open == Some(index)))
                .color(palette.strong)
                .radius(8.0)
                .shape(MarkerShape::Circle)
                .filled(false),
        );
        plot.pointer_coordinate()
    });
    for cell in sweep.cells.iter().filter(|cell| cell.flickers) {
        Icon::Error.paint(
            ui.painter(),
            drawn.transform.position_from_point(&point(cell).into()) - vec2(0.0, 16.0),
            6.0,
            palette.error,
        );
    }
    let pointer = drawn.inner.filter(|_| drawn.response.clicked())?;
    let apart = |cell: &usize| (point(&sweep.cells[*cell])[0] - pointer.x).abs();
    (0..sweep.cells.len()).min_by(|a, b| apart(a).total_cmp(&apart(b)))
}

fn heat_map(
    ui: &mut Ui,
    stage: &Stage,
    sweep: &Sweep,
    metric: Metric,
    open: Option<usize>,
    height: f32,
) -> Option<usize> {
    let [(down, rows), (across, columns)] = sweep.dials.as_slice() else { return None };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let response = widgets::surface(ui, rect, "Heat map");
    let painter = ui.painter_at(rect);
    let palette = Palette::of(ui);
    let font = FontId::proportional(12.0);
    let grid = Rect::from_min_max(rect.min + vec2(70.0, 0.0), rect.max - vec2(0.0, 20.0));
    let size = vec2(grid.width() / *columns as f32, grid.height() / *rows as f32);
    let means = || sweep.cells.iter().map(|cell| cell.summary(metric).mean as f32);
    let least = means().fold(f32::MAX, f32::min);
    let most = means().fold(f32::MIN, f32::max);
    let mut clicked = None;
    let step_of = |dial: &Dial, steps: usize, value: f32| {
        ((value - dial.low) / (dial.high - dial.low) * (steps - 1) as f32).round()
    };
    for (index, cell) in sweep.cells.iter().enumerate() {
        let row = step_of(down, *rows, cell.values[0]);
        let column = step_of(across, *columns, cell.values[1]);
        let area = Rect::from_min_size(grid.min + vec2(column, row) * size, size).shrink(1.0);
        let mean = cell.summary(metric).mean;
        let share = (mean as f32 - least) / (most - least).max(1e-6);
        painter.rect(
            area,
            3,
            charts::heat(share),
            Stroke::new(if open == Some(index) { 2.5 } else { 0.0 }, palette.accent),
            StrokeKind::Inside,
        );
        if size.x > 46.0 && size.y > 16.0 {
            painter.text(
                area.center(),
                Align2::CENTER_CENTER,
                metric.show(mean),
                font.clone(),
                if share > 0.68 { INK } else { Color32::WHITE },
            );
        }
        if cell.flickers {
            painter.circle_filled(area.right_top() + vec2(-9.0, 9.0), 7.5, palette.panel);
            Icon::Error.paint(&painter, area.right_top() + vec2(-9.0, 9.0), 6.0, palette.error);
        }
        if column == 0.0 && (row as usize).is_multiple_of((15.0 / size.y).ceil() as usize) {
            painter.text(
                pos2(grid.min.x - 6.0, area.center().y),
                Align2::RIGHT_CENTER,
                shown(stage, down, cell.values[0]),
                font.clone(),
                palette.weak,
            );
        }
        if row == 0.0 && (column as usize).is_multiple_of((64.0 / size.x).ceil() as usize) {
            painter.text(
                pos2(area.center().x, rect.max.y),
                Align2::CENTER_BOTTOM,
                shown(stage, across, cell.values[1]),
                font.clone(),
                palette.weak,
            );
        }
        clicked = response
            .interact_pointer_pos()
            .filter(|pointer| response.clicked() && area.expand(1.0).contains(*pointer))
            .map(|_| index)
            .or(clicked);
    }
    clicked
}
