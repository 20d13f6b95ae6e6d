//! A script's lines, coloured by their use.

use crate::formats::script::{File, Imported, Use};
use crate::picture::palette::Palette;
use crate::rules::source::Line;
use egui::{Align, Align2, Color32, FontId, Layout, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use std::collections::BTreeSet;

const ROW: f32 = 15.0;
const GUTTER: f32 = 34.0;
/// Of one line. The rest of it is cut.
const MOST_ROWS: usize = 8;

pub struct Marks {
    /// Those that ran on this tick, and those that make the open finding's switches.
    pub lit: BTreeSet<Line>,
    pub blamed: BTreeSet<Line>,
}

/// A line in rows of at most `width` letters, with half its indentation, since the panel is narrow.
fn rows(line: &str, width: usize) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = Some(line.trim());
    let depth: usize =
        line.chars().map_while(|own| [(' ', 1), ('\t', 4)].iter().find(|gap| gap.0 == own).map(|gap| gap.1)).sum();
    (0..MOST_ROWS).map_while(move |row| {
        let (text, indent) = (rest?, (depth / 2 + 2 * row.min(1)).min(width / 2));
        let Some((full, _)) = text.char_indices().nth(width - indent) else {
            return rest.take().map(|text| (indent, text));
        };
        let end = text[..full].rfind([' ', '(', '.']).filter(|end| *end > full / 3).map_or(full, |end| end + 1);
        rest = Some(text[end..].trim_start());
        Some((indent, &text[..end]))
    })
}

fn colour(palette: &Palette, usage: Use) -> Color32 {
    match usage {
        Use::Used => palette.strong,
        Use::Guessed => palette.warning,
        Use::Ignored => palette.weak.lerp_to_gamma(palette.well, 0.2),
    }
}

/// With no `file`, the marked lines of them all. `wanted` is a line to bring into view.
pub fn show(ui: &mut Ui, imported: &Imported, file: Option<usize>, marks: &Marks, wanted: Option<usize>) {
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

fn lines(ui: &mut Ui, imported: &Imported, file: Option<usize>, marks: &Marks, wanted: Option<usize>, glow: Color32) {
    let (palette, font) = (Palette::of(ui), FontId::monospace(11.0));
    let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font, 'm'));
    let width = (((ui.available_width() - GUTTER - 10.0) / letter) as usize).max(10);
    let names: Vec<String> = imported.material.scripts.iter().map(File::name).collect();
    let mut all: Vec<(Line, (usize, &str))> = Vec::new();
    for (position, script) in imported.material.scripts.iter().enumerate() {
        for (text, number) in script.text.lines().zip(1..) {
            let line = (position, number);
            if !file.map_or(marks.lit.contains(&line) || marks.blamed.contains(&line), |file| file == position) {
                continue;
            }
            // Line 0 is the file's name.
            if file.is_none() && all.last().is_none_or(|(last, _)| last.0 != position) {
                all.push(((position, 0), (0, &names[position])));
            }
            all.extend(rows(text, width).map(|row| (line, row)));
        }
    }
    let mut area = ScrollArea::vertical().id_salt(("script", file)).auto_shrink(false);
    if let Some(line) = wanted {
        area = area.vertical_scroll_offset(all.partition_point(|row| row.0.1 + 2 < line) as f32 * ROW);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    area.show_rows(ui, ROW, all.len(), |ui, shown| {
        for position in shown {
            let (line @ (_, number), (indent, text)) = all[position];
            let is_first = position == 0 || all[position - 1].0 != line;
            let (usage, note) =
                imported.lines.get(&line).map_or((Use::Ignored, ""), |(usage, note)| (*usage, note.as_str()));
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
            let (painter, is_lit, is_blamed) = (ui.painter(), marks.lit.contains(&line), marks.blamed.contains(&line));
            if number == 0 {
                let start = rect.left_center() + vec2(8.0, 0.0);
                painter.text(start, Align2::LEFT_CENTER, text, FontId::proportional(12.0), palette.weak);
                response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("In {text}")));
                continue;
            } else if is_lit {
                painter.rect_filled(rect, 0, glow);
            }
            if is_blamed {
                painter.rect_filled(Rect::from_min_size(rect.min, vec2(GUTTER - 4.0, ROW)), 3, palette.error);
            }
            if is_first {
                let ink = if is_blamed {
                    palette.well
                } else {
                    colour(palette, if usage == Use::Guessed { usage } else { Use::Ignored })
                };
                painter.text(
                    rect.left_center() + vec2(GUTTER - 8.0, 0.0),
                    Align2::RIGHT_CENTER,
                    number,
                    font.clone(),
                    ink,
                );
            }
            let start = rect.left_center() + vec2(GUTTER + letter * indent as f32, 0.0);
            painter.text(start, Align2::LEFT_CENTER, text, font.clone(), colour(palette, usage));
            let about = format!("Line {number}, {}{}", usage.name(), if is_lit { ", ran on this tick" } else { "" });
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &about));
            if !note.is_empty() {
                response.on_hover_text(format!("{about}. {note}."));
            }
        }
    });
}
