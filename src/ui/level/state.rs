//! What the Level view reads, and what it keeps: the tool, the selection and a drag.

use super::pointer::Cursor;
use crate::analysis::Finding;
use crate::app::jobs::insight::LevelProblems;
use crate::app::jobs::sneaking::Sneaking;
use crate::ui::canvas::{Canvas, Routes};
use crate::world::sim::Setup;
use crate::world::stage::edit::{LevelEdit, Thing};
use crate::world::stage::{Cell, ChaserId};
use glam::IVec2;

#[derive(Clone, Copy)]
pub struct LevelView<'a> {
    pub setup: &'a Setup,
    pub selected: Option<ChaserId>,
    pub sneaking: &'a Sneaking,
    /// `None` until they have been looked for.
    pub problems: Option<&'a LevelProblems>,
}

impl<'a> LevelView<'a> {
    pub fn problems(self) -> impl Iterator<Item = &'a Finding> {
        self.problems.into_iter().flat_map(|problems| problems.misplaced.iter().chain(&problems.narrow_gaps))
    }
}

pub struct State {
    pub canvas: Canvas,

    pub(super) routes: Routes,
    pub(super) tool: Tool,
    pub(super) paint: Cell,
    pub(super) selected: Option<Thing>,
    pub(super) drag: Option<Drag>,
    pub(super) cursor: Cursor,

    /// A size being typed, before it is applied.
    pub(super) new_size: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Select,
    Brush,
    Line,
    Rectangle,
    Fill,
    Chaser,
    Popup,
    Goal,
    Zone,
    Route,
}

#[derive(Clone, Copy)]
pub(super) enum Drag {
    Move(Thing),
    Turn(Thing),
    /// From a cell, with what it paints.
    Paint(IVec2, Cell),
}

impl Default for State {
    fn default() -> Self {
        Self {
            canvas: Canvas::default(),
            routes: Routes::default(),
            tool: Tool::Select,
            paint: Cell::Wall,
            selected: None,
            drag: None,
            cursor: Cursor::default(),

            new_size: None,
        }
    }
}

impl State {
    /// Whose route a new point would join: a chaser's, or with `None` the player's.
    pub(super) fn route_owner(&self, selected_chaser: Option<ChaserId>) -> Option<ChaserId> {
        match self.selected {
            Some(Thing::Player) => None,
            Some(Thing::Chaser(chaser)) => Some(chaser),
            Some(Thing::Waypoint(owner, _)) => owner,
            _ => selected_chaser,
        }
    }

    pub(super) fn delete(&mut self, thing: Thing) -> LevelEdit {
        self.selected = None;
        LevelEdit::Delete(thing)
    }

    /// Whether something is being drawn or carried, which is one step of undo however long it takes.
    pub fn is_mid_stroke(&self) -> bool {
        self.drag.is_some()
    }
}

impl Tool {
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Select => {
                ("Select and move", "Drag a thing to move it, or its handle to turn it. Delete removes it.")
            }
            Self::Brush => ("Brush", "Drag to paint. The right button erases."),
            Self::Line => ("Line", "Drag from one end to the other. The right button erases."),
            Self::Rectangle => ("Rectangle", "Drag from corner to corner. The right button erases."),
            Self::Fill => ("Fill", "Click to fill an area. The right button erases."),
            Self::Chaser => ("Chaser", "Click to place a chaser like the selected one."),
            Self::Popup => {
                ("Pop-up point", "Click to place a point where sheep appear. A chaser with no route patrols these.")
            }
            Self::Goal => ("Goal", "Click to place a goal."),
            Self::Zone => {
                ("Zone", "Click to place a zone: shadow, light, a hiding place, or a box that rules ask for by name.")
            }
            Self::Route => ("Route", "Click the player or a chaser, then click the points of its route in order."),
        }
    }

    pub fn paints(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle | Self::Fill)
    }
}
