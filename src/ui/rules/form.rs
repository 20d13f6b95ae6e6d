//! The editor's boxes. Text that does not compile stays in its box, and the last good rules keep running.

use super::drafts::{Draft, Drafts};
use crate::analysis::explain::Moment;
use crate::rules::edit::rule_edit;
use crate::rules::{Effect, Phase, Preset};
use crate::ui::{focus, widgets};
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Id, Key, RichText, TextEdit, TextStyle, Ui};

pub struct Form<'a> {
    drafts: &'a mut Drafts,
    preset: &'a Preset,
    moment: Moment<'a>,
    pub typed_in: Option<Id>,
    /// The old and new name of a parameter.
    pub renamed: Option<(String, String)>,
    /// The preset with a parameter that a condition lacked, once the user has asked for that.
    pub grown: Option<Preset>,
    /// The boxes of the row being laid out, and whether each holds a condition.
    row: Vec<(Id, bool)>,
}

impl<'a> Form<'a> {
    pub fn new(drafts: &'a mut Drafts, preset: &'a Preset, moment: Moment<'a>) -> Self {
        Self { drafts, preset, moment, typed_in: None, renamed: None, grown: None, row: Vec::new() }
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
            let Some(Draft { text, problem: Some(problem), .. }) = self.drafts.get(id).cloned() else { continue };
            let (start, names) = self.completions(&text);
            if !is_condition || names.is_empty() {
                self.problem(ui, &text, problem, is_condition);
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
                widgets::note(ui, "Enter completes the first");
            });
        }
    }

    fn problem(&mut self, ui: &mut Ui, text: &str, problem: String, is_condition: bool) {
        let error =
            |ui: &mut Ui, text: String| ui.label(RichText::new(text).small().color(ui.visuals().error_fg_color));
        let Some((name, grown)) = rule_edit::with_missing_parameter(self.preset, text).filter(|_| is_condition) else {
            error(ui, problem);
            return;
        };
        let suggestion = problem.find("Did you mean").map_or("", |start| &problem[start..]);
        ui.horizontal_wrapped(|ui| {
            error(ui, format!("Nothing is called {name} yet. {suggestion}"));
            if ui.button("Make it a slider").clicked() {
                self.grown = Some(grown);
            }
        });
    }

    /// The next box of this name to be shown takes the keyboard.
    pub fn focus(&mut self, name: &str) {
        self.drafts.wants_focus = Some(Id::unique(name));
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
        self.drafts.forget_if_moved(id, current);
        let mut text = self.drafts.get(id).map_or(current, |draft| &draft.text).to_owned();
        let is_broken = self.drafts.get(id).is_some_and(|draft| draft.problem.is_some());
        let is_retried = self.typed_in.is_none() && self.drafts.is_worth_another_try(id);
        let is_new = self.drafts.wants_focus.take_if(|wanted| *wanted == id).is_some();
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
        if completed.is_some() || is_new {
            // A new box's text is only a placeholder, so typing replaces it.
            let end = CCursor::new(text.chars().count());
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(if is_new { CCursor::new(0) } else { end }, end)));
            output.state.store(ui.ctx(), id);
            response.request_focus();
        } else if has_enter {
            response.surrender_focus();
        }
        self.row.push((id, is_condition));
        if response.changed() || completed.is_some() || is_retried {
            self.drafts.put(id, text.clone(), current);
            self.typed_in = Some(id);
            return Some(text.replace('\n', " ").trim().to_owned());
        }
        if !response.has_focus()
            && (!is_broken || response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)))
        {
            self.drafts.forget(id);
        }
        is_condition.then(|| self.drafts.text_to_restore(id)).flatten()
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
        let is_broken = self.drafts.get(Id::unique(name)).is_some_and(|draft| draft.problem.is_some());
        let holds = (self.moment.machine.condition(text).ok())
            .filter(|_| !is_broken)
            .map(|condition| condition.holds(&self.moment.scope(Phase::After, None)));
        *text = self.text_box(ui, name, text, ui.available_width() - room - 20.0, hint, true).unwrap_or(text.clone());
        match holds {
            Some(holds) => _ = widgets::truth_icon(ui, holds).on_hover_text(format!("It is {holds} at the cursor")),
            None => _ = ui.allocate_space(egui::vec2(14.0, 16.0)),
        }
    }

    /// A condition that never holds while its box is empty.
    pub fn trigger(&mut self, ui: &mut Ui, name: &str, text: &mut String, room: f32) {
        let mut own = if text == NEVER { String::new() } else { text.clone() };
        self.condition(ui, name, &mut own, "such as distance < 5", room);
        *text = if own.is_empty() { NEVER.to_owned() } else { own };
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
            if effects.is_empty() && lead == "do" {
                widgets::note(ui, "nothing");
            }
            let mut index = 0;
            effects.retain(|effect| {
                index += 1;
                let button =
                    Button::new(RichText::new(effect.phrase()).size(12.5)).right_text(RichText::new("×").weak());
                !ui.add(button)
                    .accessible_name(format!("Remove effect {index} of {name}"))
                    .on_hover_text(format!("{}.\nClick to remove it.", effect.doc()))
                    .clicked()
            });
            let menu = widgets::menu(ui, RichText::new("+ effect").size(12.5).weak(), |ui| {
                egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                    effects.extend(
                        rule_edit::effect_choices(self.preset)
                            .into_iter()
                            .filter(|effect| ui.button(effect.phrase()).on_hover_text(effect.doc()).clicked()),
                    );
                    focus::keep_in_view(ui);
                });
            });
            menu.accessible_name(format!("Add an effect to {name}"));
        };
        ui.horizontal_top(|ui| {
            widgets::column(ui, if lead == "and" { 24.0 } else { LEAD }, RichText::new(lead).size(12.5).weak());
            ui.vertical(|ui| ui.horizontal_wrapped(chips));
        });
    }
}

pub const NEVER: &str = "false";
const LEAD: f32 = 44.0;

/// The word at the left of a row.
pub fn lead_in(ui: &mut Ui, text: &str) {
    widgets::column(ui, LEAD, RichText::new(text).size(12.5).weak());
}
