//! The editor's boxes. Text that does not compile stays in its box, and the last good rules keep running.

use super::drafts::{Draft, Drafts};
use crate::analysis::explain::Moment;
use crate::app::change::Change;
use crate::picture::icons::Icon;
use crate::rules::Preset;
use crate::rules::edit::names::completions;
use crate::rules::edit::{Edit, Field, List, MeterField, NEVER, missing_parameter, ready_made};
use crate::rules::parse::parse;
use crate::support::words::uncapitalised;
use crate::ui::commands::{Commands, WindowCommand};
use crate::ui::{focus, widgets};
use crate::world::stage::{ChaserId, Knob};
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Id, Key, RichText, TextEdit, TextStyle, Ui};

/// The room that [`Form::reorder_buttons`] take.
pub const BUTTONS: f32 = 84.0;

pub struct Form<'a> {
    chaser: ChaserId,
    pub preset: &'a Preset,
    /// Of the run on show, whose rules may be an edit behind.
    pub moment: Moment<'a>,
    drafts: &'a mut Drafts,
    commands: &'a mut Commands,
    /// Whether a box has sent its text in this frame. The next waits, so that each learns how its own was taken.
    has_typed: bool,
    /// The boxes of the row being laid out, and whether each holds a condition.
    row: Vec<(Id, Field, bool)>,
    /// The name, the field, the text and the hint of the row's formula.
    formula: Option<(String, Field, String, String)>,
}

/// A box for one piece of a preset's text.
pub struct Entry<'a> {
    /// What it is read out as, and known by.
    pub name: &'a str,
    pub field: Field,
    pub text: &'a str,
    /// What it shows while it is empty.
    pub hint: &'a str,
}

impl<'a> Form<'a> {
    pub fn new(
        chaser: ChaserId,
        preset: &'a Preset,
        moment: Moment<'a>,
        drafts: &'a mut Drafts,
        commands: &'a mut Commands,
    ) -> Self {
        Self { chaser, preset, moment, drafts, commands, has_typed: false, row: Vec::new(), formula: None }
    }

    fn phrases(&mut self, ui: &mut Ui, entry: &Entry<'_>) {
        let text = if entry.text == NEVER { "" } else { entry.text };
        let list = |ui: &mut Ui, form: &mut Self, joined: &dyn Fn(&str) -> String| {
            egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                for (title, phrases) in ["Its own", "Any chaser's"].into_iter().zip(ready_made::conditions(form.preset))
                {
                    if !phrases.is_empty() {
                        widgets::heading(ui, title);
                    }
                    for (words, formula) in phrases {
                        if ui.button(words).on_hover_text(&formula).clicked() {
                            form.drafts.forget(Id::unique(entry.name));
                            form.edit(Edit::Write(entry.field.clone(), joined(&formula)));
                        }
                    }
                }
                focus::keep_in_view(ui);
            });
        };
        let menu = widgets::menu(
            ui,
            RichText::new(if text.is_empty() { "Pick a condition…" } else { "+ condition" }).size(12.5),
            |ui| {
                if text.is_empty() {
                    return list(ui, self, &str::to_owned);
                }
                let so_far = if text.contains(" or ") { format!("({text})") } else { text.to_owned() };
                widgets::menu(ui, "and also…", |ui| list(ui, self, &|more| format!("{so_far} and {more}")));
                widgets::menu(ui, "or else…", |ui| list(ui, self, &|more| format!("{text} or {more}")));
                widgets::menu(ui, "instead…", |ui| list(ui, self, &str::to_owned));
            },
        );
        menu.accessible_name(format!("Build the {}", uncapitalised(entry.name)));
    }

    /// Under a formula's box: phrases to build it from, and a button for each bare number.
    fn helpers(&mut self, ui: &mut Ui, entry: &Entry<'_>) {
        let (mut formula, is_switch) = (parse(entry.text), matches!(entry.field, Field::SwitchCondition(_)));
        let numbers = formula.as_mut().map_or(Vec::new(), |formula| formula.bare_numbers());
        let is_test =
            matches!(entry.field, Field::ActionCondition(..) | Field::Meaning(_) | Field::Meter(_, MeterField::When))
                || matches!(entry.field, Field::Step(..)) && self.moment.machine.condition(entry.text).is_ok()
                || entry.hint.starts_with("such as");
        let is_active = ui.data(|data| data.get_temp(Id::unique("last formula"))) == Some(Id::unique(entry.name));
        if !(is_switch || is_active && (is_test || !numbers.is_empty())) {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.add_space(LEAD + 6.0);
            if is_test {
                self.phrases(ui, entry);
            }
            for (position, (value, ..)) in numbers.into_iter().enumerate() {
                let button = ui.button(RichText::new(format!("Make {value} a slider")).size(12.5));
                if button.on_hover_text("Gives the number a name, and a slider in the Tune view").clicked() {
                    self.drafts.forget(Id::unique(entry.name));
                    self.edit(Edit::MakeSlider(entry.field.clone(), entry.text.to_owned(), position));
                }
            }
        });
    }

    pub fn edit(&mut self, edit: Edit) {
        self.commands.send(Change::Rules(self.chaser, edit));
    }

    /// For every chaser that shares the preset.
    pub fn set_value(&mut self, name: &str, value: f32) {
        self.commands.send(Change::Value { knob: Knob::Chaser(self.chaser, name.to_owned()), value, for_all: true });
    }

    /// Gives the keyboard to a box that is about to appear.
    pub fn focus(&mut self, name: &str) {
        self.drafts.wants_focus = Some(Id::unique(name));
    }

    /// Adds to a list, and gives the keyboard to the new entry's box. `box_name` is given its number, from 1.
    pub fn add(&mut self, list: List, box_name: impl FnOnce(usize) -> String) {
        if let Some(position) = list.next_position(self.preset) {
            self.focus(&box_name(position + 1));
        }
        self.edit(Edit::Add(list));
    }

    /// Only where a name could stand, so that a stray word is not finished into one.
    fn completions(&self, text: &str) -> (usize, Vec<String>) {
        let (start, mut names) = completions(self.preset, text);
        let last_word = text[..start].split_whitespace().next_back().unwrap_or("and").to_lowercase();
        let follows_value = last_word.ends_with(|letter: char| letter.is_alphanumeric() || letter == ')');
        names.retain(|_| !follows_value || ["and", "or", "not"].contains(&last_word.trim_start_matches('(')));
        (start, names)
    }

    /// A row of boxes, with their completions and problems beneath it.
    pub fn row(&mut self, ui: &mut Ui, contents: impl FnOnce(&mut Ui, &mut Self)) {
        ui.horizontal_top(|ui| contents(ui, self));
        if let Some((name, field, text, hint)) = self.formula.take()
            && self.drafts.get(Id::unique(&name)).is_none_or(|draft| draft.problem.is_none())
        {
            self.helpers(ui, &Entry { name: &name, field, text: &text, hint: &hint });
        }
        for (id, field, is_condition) in std::mem::take(&mut self.row) {
            let Some(Draft { text, problem: Some(problem), .. }) = self.drafts.get(id).cloned() else { continue };
            let (start, names) = self.completions(&text);
            if !is_condition || names.is_empty() {
                self.problem(ui, &field, &text, problem, is_condition);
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

    fn problem(&mut self, ui: &mut Ui, field: &Field, text: &str, problem: String, is_condition: bool) {
        let error =
            |ui: &mut Ui, text: String| ui.label(RichText::new(text).small().color(ui.visuals().error_fg_color));
        let Some(parameter) = missing_parameter(self.preset, field, text).filter(|_| is_condition) else {
            error(ui, problem);
            return;
        };
        let suggestion = problem.find("Did you mean").map_or("", |start| &problem[start..]);
        ui.horizontal_wrapped(|ui| {
            error(ui, format!("Nothing is called {} yet. {suggestion}", parameter.name));
            if ui.button("Make it a slider").clicked() {
                self.edit(Edit::AddParameter(parameter));
            }
        });
    }

    fn text_box(&mut self, ui: &mut Ui, entry: Entry<'_>, width: f32, is_condition: bool) {
        let Entry { name, field, text: current, hint } = entry;
        let id = Id::unique(name);
        self.drafts.forget_if_moved(id, current);
        let mut text = self.drafts.get(id).map_or(current, |draft| &draft.text).to_owned();
        let is_broken = self.drafts.get(id).is_some_and(|draft| draft.problem.is_some());
        let is_retried = !self.has_typed && self.drafts.is_worth_another_try(id);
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
        self.row.push((id, field.clone(), is_condition));
        if is_condition {
            self.formula = Some((name.to_owned(), field.clone(), current.to_owned(), hint.to_owned()));
        }
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(Id::unique("last formula"), id));
        }
        if response.changed() || completed.is_some() || is_retried {
            self.drafts.put(id, text.clone(), current);
            self.has_typed = true;
            let edit = Edit::Write(field, text.replace('\n', " ").trim().to_owned());
            return self.commands.send(WindowCommand::Typed(id, self.chaser, edit));
        }
        if !response.has_focus()
            && (!is_broken || response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)))
        {
            self.drafts.forget(id);
        }
        if is_condition && let Some(text) = self.drafts.text_to_restore(id) {
            self.edit(Edit::Write(field, text));
        }
    }

    /// A name or a line of prose.
    pub fn words(&mut self, ui: &mut Ui, entry: Entry<'_>, width: f32) {
        self.text_box(ui, entry, width, false);
    }

    /// A condition or a setting, and its truth at the cursor. It leaves `room` points free at its right.
    pub fn condition(&mut self, ui: &mut Ui, entry: Entry<'_>, room: f32) {
        let is_broken = self.drafts.get(Id::unique(entry.name)).is_some_and(|draft| draft.problem.is_some());
        let condition = self.moment.machine.condition(entry.text).ok().flatten().filter(|_| !is_broken);
        self.text_box(ui, entry, ui.available_width() - room - 20.0, true);
        match condition.map(|condition| condition.holds(&self.moment.scope())) {
            Some(holds) => _ = widgets::truth_icon(ui, holds).on_hover_text(format!("It is {holds} at the cursor")),
            None => _ = ui.allocate_space(egui::vec2(14.0, 16.0)),
        }
    }

    /// The buttons that move an entry of a list up and down, and delete it.
    pub fn reorder_buttons(&mut self, ui: &mut Ui, name: &str, list: List, position: usize, count: usize) {
        ui.spacing_mut().item_spacing.x = 0.0;
        let buttons = [
            (
                Icon::Up,
                format!("Move {name} up"),
                position.checked_sub(1).map(|above| Edit::MoveDown(list.clone(), above)),
            ),
            (
                Icon::Down,
                format!("Move {name} down"),
                (position + 1 < count).then_some(Edit::MoveDown(list.clone(), position)),
            ),
            (Icon::Cross, format!("Delete {name}"), Some(Edit::Remove(list, position))),
        ];
        for (icon, label, edit) in buttons {
            let button = ui.add_enabled_ui(edit.is_some(), |ui| widgets::icon_button(ui, icon, &label, false)).inner;
            if let Some(edit) = edit.filter(|_| button.clicked()) {
                self.edit(edit);
            }
        }
    }
}

pub const LEAD: f32 = 44.0;

/// The word at the left of a row.
pub fn lead_in(ui: &mut Ui, text: &str) {
    widgets::column(ui, LEAD, RichText::new(text).size(12.5).weak());
}
