//! The editor's boxes. Text that does not compile stays in its box, and the last good rules keep running.

use crate::analysis::explain::Moment;
use crate::preset::{Effect, Phase, Preset};
use crate::support::error::Error;
use crate::ui::icons::Icon;
use crate::ui::widgets;
use crate::workspace::session::rule_edit;
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Id, Key, RichText, TextEdit, TextStyle, Ui};
use std::collections::HashMap;

/// What has been typed into boxes, with why it cannot be used yet.
#[derive(Default)]
pub struct Drafts {
    texts: HashMap<Id, (String, Option<String>)>,
    /// The revision and the chaser that they were typed against.
    of: (u64, usize),
}

impl Drafts {
    /// Another edit may have moved the boxes, so a draft would land in the wrong one.
    pub fn forget_unless(&mut self, revision: u64, chaser: usize) {
        if std::mem::replace(&mut self.of, (revision, chaser)) != self.of {
            self.texts.clear();
        }
    }

    pub fn settle(&mut self, field: Id, problem: Option<Error>, revision: u64) {
        self.texts.entry(field).and_modify(|draft| draft.1 = problem.map(|error| error.to_string()));
        self.of.0 = revision;
    }
}

pub struct Form<'a> {
    drafts: &'a mut Drafts,
    preset: &'a Preset,
    moment: Moment<'a>,
    typed_in: Option<Id>,
    /// The old and new name of a parameter.
    pub renamed: Option<(String, String)>,
    /// The boxes of the row being laid out, and whether each holds a condition.
    row: Vec<(Id, bool)>,
}

impl<'a> Form<'a> {
    pub fn new(drafts: &'a mut Drafts, preset: &'a Preset, moment: Moment<'a>) -> Self {
        Self { drafts, preset, moment, typed_in: None, renamed: None, row: Vec::new() }
    }

    pub fn finish(self) -> (Option<Id>, Option<(String, String)>) {
        (self.typed_in, self.renamed)
    }

    pub fn moment(&self) -> &Moment<'a> {
        &self.moment
    }

    /// Only where a name could stand, so that a stray word is not finished into one.
    fn completions(&self, text: &str) -> (usize, Vec<String>) {
        let (start, mut names) = rule_edit::completions(self.preset, text);
        let last_word = text[..start].split_whitespace().next_back().unwrap_or("and").to_lowercase();
        let follows_value = last_word.ends_with(|letter: char| letter.is_alphanumeric() || letter == ')');
        names.retain(|_| !follows_value || ["and", "or", "not"].contains(&last_word.trim_start_matches('(')));
        (start, names)
    }

    /// A row of boxes, with their completions and problems beneath it.
    pub fn row(&mut self, ui: &mut Ui, contents: impl FnOnce(&mut Ui, &mut Self)) {
        ui.horizontal_top(|ui| contents(ui, self));
        for (id, is_condition) in std::mem::take(&mut self.row) {
            let Some((text, Some(problem))) = self.drafts.texts.get(&id).cloned() else { continue };
            let (start, names) = self.completions(&text);
            if !is_condition || names.is_empty() {
                ui.label(RichText::new(problem).small().color(ui.visuals().error_fg_color));
                continue;
            }
            ui.horizontal_wrapped(|ui| {
                for name in &names {
                    if ui.add(Button::new(RichText::new(name).monospace())).clicked() {
                        ui.data_mut(|data| {
                            data.insert_temp(id.with("completion"), format!("{}{name}", &text[..start]))
                        });
                    }
                }
                widgets::note(ui, "Enter takes the first");
            });
        }
    }

    /// Returns the new text whenever it is typed in.
    fn text_box(
        &mut self,
        ui: &mut Ui,
        name: &str,
        current: &str,
        width: f32,
        hint: &str,
        is_condition: bool,
    ) -> Option<String> {
        let id = Id::unique(name);
        let mut text = self.drafts.texts.get(&id).map_or(current, |(text, _)| text).to_owned();
        let is_broken = self.drafts.texts.get(&id).is_some_and(|(_, problem)| problem.is_some());
        let has_enter = ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
        let (start, names) = self.completions(&text);
        let by_enter = names
            .first()
            .filter(|_| has_enter && is_condition && is_broken)
            .map(|name| format!("{}{name}", &text[..start]));
        let completed = by_enter.or_else(|| ui.data_mut(|data| data.remove_temp::<String>(id.with("completion"))));
        text = completed.clone().unwrap_or(text);

        let colour = if is_broken { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        let edit = TextEdit::multiline(&mut text)
            .id(id)
            .desired_rows(1)
            .desired_width(width - 8.0)
            .hint_text(hint)
            .text_color(colour)
            .margin(4);
        let mut output = edit.font(if is_condition { TextStyle::Monospace } else { TextStyle::Body }).show(ui);
        let response = output.response.response.clone().accessible_name(name);
        if completed.is_some() {
            output.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
            output.state.store(ui.ctx(), id);
            response.request_focus();
        } else if has_enter {
            response.surrender_focus();
        }
        self.row.push((id, is_condition));
        if response.changed() || completed.is_some() {
            self.drafts.texts.insert(id, (text.clone(), None));
            self.typed_in = Some(id);
            return Some(text.replace('\n', " ").trim().to_owned());
        }
        if !response.has_focus()
            && (!is_broken || response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)))
        {
            self.drafts.texts.remove(&id);
        }
        None
    }

    /// Returns the new name whenever it is typed in.
    pub fn name(&mut self, ui: &mut Ui, name: &str, current: &str, width: f32) -> Option<String> {
        self.text_box(ui, name, current, width, "name", false)
    }

    pub fn words(&mut self, ui: &mut Ui, name: &str, text: &mut String, hint: &str) {
        *text = self.text_box(ui, name, text, ui.available_width(), hint, false).unwrap_or(text.clone());
    }

    /// A condition or a setting, and its truth at the cursor. It leaves `room` points free at its right.
    pub fn condition(&mut self, ui: &mut Ui, name: &str, text: &mut String, hint: &str, room: f32) {
        let holds = self
            .moment
            .machine
            .condition(text)
            .ok()
            .map(|condition| condition.holds(&self.moment.scope(Phase::After, None)));
        *text = self.text_box(ui, name, text, ui.available_width() - room - 20.0, hint, true).unwrap_or(text.clone());
        match holds {
            Some(holds) => _ = widgets::truth_icon(ui, holds).on_hover_text(format!("It is {holds} at the cursor")),
            None => _ = ui.allocate_space(egui::vec2(14.0, 16.0)),
        }
    }

    /// One that may be left empty, which means `hint`.
    pub fn optional(&mut self, ui: &mut Ui, name: &str, text: &mut Option<String>, hint: &str, room: f32) {
        let mut own = text.clone().unwrap_or_default();
        self.condition(ui, name, &mut own, hint, room);
        *text = Some(own).filter(|text| !text.is_empty());
    }

    /// A list of effects, each a button that removes it, and a menu that adds one.
    pub fn effects(&self, ui: &mut Ui, name: &str, lead: &str, effects: &mut Vec<Effect>) {
        let chips = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut index = 0;
            effects.retain(|effect| {
                index += 1;
                let button =
                    Button::new(RichText::new(effect.phrase()).size(12.5)).right_text(RichText::new("×").weak());
                !ui.add(button)
                    .accessible_name(format!("Remove effect {index} of {name}"))
                    .on_hover_text("Click to remove it")
                    .clicked()
            });
            let menu = ui.menu_button(RichText::new("+ effect").size(12.5).weak(), |ui| {
                egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                    effects.extend(
                        rule_edit::effect_choices(self.preset)
                            .into_iter()
                            .filter(|effect| ui.button(effect.phrase()).clicked()),
                    );
                });
            });
            menu.response.accessible_name(format!("Add an effect to {name}"));
        };
        ui.horizontal_top(|ui| {
            widgets::column(ui, if lead == "and" { 24.0 } else { LEAD }, RichText::new(lead).size(12.5).weak());
            ui.vertical(|ui| ui.horizontal_wrapped(chips));
        });
    }
}

const LEAD: f32 = 44.0;

/// The word at the left of a row.
pub fn lead_in(ui: &mut Ui, text: &str) {
    widgets::column(ui, LEAD, RichText::new(text).size(12.5).weak());
}

/// The room that [`Reorder::buttons`] take.
pub const BUTTONS: f32 = 84.0;

/// What was asked of a list while it was being drawn.
#[derive(Default)]
pub struct Reorder {
    swap: Option<usize>,
    pub remove: Option<usize>,
}

impl Reorder {
    pub fn buttons(&mut self, ui: &mut Ui, name: &str, index: usize, count: usize) {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut button = |is_enabled: bool, icon: Icon, label: String| {
            ui.add_enabled_ui(is_enabled, |ui| widgets::icon_button(ui, icon, &label, false)).inner.clicked()
        };
        self.swap = self.swap.or(button(index > 0, Icon::Up, format!("Move {name} up")).then(|| index - 1));
        self.swap = self.swap.or(button(index + 1 < count, Icon::Down, format!("Move {name} down")).then_some(index));
        self.remove = self.remove.or(button(true, Icon::Cross, format!("Delete {name}")).then_some(index));
    }

    pub fn apply<T>(self, list: &mut Vec<T>) {
        if let Some(upper) = self.swap {
            list.swap(upper, upper + 1);
        }
        if let Some(index) = self.remove {
            list.remove(index);
        }
    }
}
