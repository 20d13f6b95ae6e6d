//! A script's lines, coloured by their use.

use crate::formats::script::{Imported, Use};
use crate::rules::source::Line;
use crate::ui::theme::Palette;
use egui::{Align, Align2, Color32, FontId, Layout, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use std::collections::BTreeSet;

const ROW: f32 = 15.0;
const GUTTER: f32 = 34.0;
/// A longer line is cut short.
const MOST_LETTERS: usize = 240;

pub struct Marks {
    /// Those that ran on this tick, and those that make the open finding's switches.
    pub lit: BTreeSet<Line>,
    pub blamed: BTreeSet<Line>,
}

/// With half the indentation, since the panel is narrow.
fn narrowed(line: &str) -> String {
    let code = line.trim_start();
    let depth: usize = line[..line.len() - code.len()].chars().map(|own| if own == '\t' { 4 } else { 1 }).sum();
    " ".repeat(depth / 2).chars().chain(code.chars()).take(MOST_LETTERS).collect()
}

fn colour(palette: &Palette, usage: Use) -> Color32 {
    match usage {
        Use::Used => palette.strong,
        Use::Guessed => palette.warning,
        Use::Ignored => palette.weak.lerp_to_gamma(palette.well, 0.2),
    }
}

/// `wanted` is a line to bring into view.
pub fn show(ui: &mut Ui, imported: &Imported, file: usize, marks: &Marks, wanted: Option<usize>) {
    let palette = Palette::of(ui);
    let glow = palette.accent.lerp_to_gamma(palette.well, if ui.visuals().dark_mode { 0.62 } else { 0.8 });
    ui.with_layout(Layout::bottom_up(Align::Min), |ui| {
        ui.horizontal(|ui| {
            for usage in [Use::Used, Use::Guessed, Use::Ignored] {
                ui.label(RichText::new(usage.name()).small().color(colour(palette, usage)));
            }
            ui.label(RichText::new(" ran on this tick ").small().color(palette.strong).background_color(glow));
        });
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.painter().rect_filled(ui.available_rect_before_wrap(), 6, palette.well);
            lines(ui, imported, file, marks, wanted, glow);
        });
    });
}

fn lines(ui: &mut Ui, imported: &Imported, file: usize, marks: &Marks, wanted: Option<usize>, glow: Color32) {
    let (palette, font) = (Palette::of(ui), FontId::monospace(11.0));
    let all: Vec<&str> = imported.material.scripts[file].text.lines().collect();
    let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font, 'm'));
    let width = GUTTER + letter * all.iter().map(|line| line.len()).max().unwrap_or(0).min(MOST_LETTERS) as f32;
    let mut area = ScrollArea::both().id_salt(("script", file)).auto_shrink(false);
    if let Some(line) = wanted {
        area = area.vertical_scroll_offset((line as f32 * ROW - ui.available_height() * 0.35).max(0.0));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    area.show_rows(ui, ROW, all.len(), |ui, rows| {
        for row in rows {
            let (line, text) = ((file, row + 1), narrowed(all[row]));
            let (usage, note) =
                imported.lines.get(&line).map_or((Use::Ignored, ""), |(usage, note)| (*usage, note.as_str()));
            let (rect, response) = ui.allocate_exact_size(vec2(width.max(ui.available_width()), ROW), Sense::hover());
            let (painter, is_lit) = (ui.painter(), marks.lit.contains(&line));
            if is_lit {
                painter.rect_filled(rect, 0, glow);
            }
            let is_blamed = marks.blamed.contains(&line);
            if is_blamed {
                painter.rect_filled(Rect::from_min_size(rect.min, vec2(GUTTER - 4.0, ROW)), 3, palette.error);
            }
            let number = if is_blamed {
                palette.well
            } else {
                colour(palette, if usage == Use::Guessed { usage } else { Use::Ignored })
            };
            painter.text(
                rect.left_center() + vec2(GUTTER - 8.0, 0.0),
                Align2::RIGHT_CENTER,
                line.1,
                font.clone(),
                number,
            );
            painter.text(
                rect.left_center() + vec2(GUTTER, 0.0),
                Align2::LEFT_CENTER,
                &text,
                font.clone(),
                colour(palette, usage),
            );
            let ran = if is_lit { ", ran on this tick" } else { "" };
            let about = format!("Line {}, {}{ran}", line.1, usage.name());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &about));
            if !text.trim().is_empty() {
                response.on_hover_text(format!("{}\n{about}. {note}", text.trim()));
            }
        }
    });
}
