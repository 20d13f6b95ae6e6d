//! Every colour, by its role. Those of states and findings start from Okabe and Ito's set, and a test holds them apart
//! for each kind of colour blindness.

use crate::analysis::Severity;
use crate::analysis::overlay::thresholds::Role;
use crate::rules::{Machine, StateId};
use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, Ui, Visuals, vec2};

pub struct Palette {
    pub panel: Color32,
    pub card: Color32,
    pub control: Color32,
    pub well: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    /// What is selected, changed or the next thing to press.
    pub accent: Color32,
    /// Around whatever has the keyboard.
    pub focus: Color32,
    pub ground: Color32,
    pub ground_line: Color32,
    pub hedge: Color32,
    pub hedge_side: Color32,
    pub hedge_rim: Color32,
    pub fence: Color32,
    pub thicket: Color32,
    pub goal: Color32,
    pub player: Color32,
    pub ghost: Color32,
    /// Flicker, and every other error.
    pub error: Color32,
    pub warning: Color32,
    pub good: Color32,
    pub pursuing: [Color32; 2],
    pub calm: [Color32; 4],
}

const fn rgb(colour: u32) -> Color32 {
    Color32::from_rgb((colour >> 16) as u8, (colour >> 8) as u8, colour as u8)
}

pub const WOOL: Color32 = rgb(0xf6f3ea);
pub const INK: Color32 = rgb(0x16191d);
pub const FLAME: Color32 = rgb(0xffc65c);

pub(super) static DARK: Palette = Palette {
    panel: rgb(0x171a1f),
    card: rgb(0x20242b),
    control: rgb(0x2c313a),
    well: rgb(0x0f1115),
    line: rgb(0x2c313a),
    text: rgb(0xd9dde3),
    strong: rgb(0xffffff),
    weak: rgb(0x9aa3af),
    accent: rgb(0x4c6ef5),
    focus: rgb(0xb4c4ff),
    ground: rgb(0x1b2422),
    ground_line: rgb(0x222d2a),
    hedge: rgb(0x35543f),
    hedge_side: rgb(0x24392c),
    hedge_rim: rgb(0x456b50),
    fence: rgb(0x77664c),
    thicket: rgb(0x4f6b33),
    goal: rgb(0xc9b27c),
    player: rgb(0xf7ecd0),
    ghost: rgb(0xb9c0cc),
    error: rgb(0xef81c3),
    warning: rgb(0xf0e547),
    good: rgb(0x3ccfa0),
    pursuing: [rgb(0xf2742b), rgb(0xecb407)],
    calm: [rgb(0x4eb5ec), rgb(0x24ab82), rgb(0xc1c7ff), rgb(0xccb9a9)],
};

pub(super) static LIGHT: Palette = Palette {
    panel: rgb(0xf5f6f8),
    card: rgb(0xffffff),
    control: rgb(0xe1e4ea),
    well: rgb(0xe9ebef),
    line: rgb(0xd3d7de),
    text: rgb(0x1d2229),
    strong: rgb(0x000000),
    weak: rgb(0x555e6b),
    accent: rgb(0x3b5bdb),
    focus: rgb(0x14257a),
    ground: rgb(0xf3f4ea),
    ground_line: rgb(0xe6e8da),
    hedge: rgb(0x8fb38a),
    hedge_side: rgb(0x678e66),
    hedge_rim: rgb(0xa9c8a2),
    fence: rgb(0xb09670),
    thicket: rgb(0x9db85f),
    goal: rgb(0x8f7428),
    player: rgb(0x4a4337),
    ghost: rgb(0x6b7482),
    error: rgb(0xb83381),
    warning: rgb(0x746527),
    good: rgb(0x007f5c),
    pursuing: [rgb(0xe0640a), rgb(0x872b07)],
    calm: [rgb(0x217ab2), rgb(0x01a45d), rgb(0x7f59e1), rgb(0x848a97)],
};

impl Palette {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    /// Warm while it is after the player, and cool otherwise.
    pub fn state(&self, machine: &Machine, state: StateId) -> Color32 {
        let pursues = machine.states[state].pursues;
        let rank = machine.states[..state].iter().filter(|state| state.pursues == pursues).count();
        if pursues { self.pursuing[rank % self.pursuing.len()] } else { self.calm[rank % self.calm.len()] }
    }

    /// A threshold has the colour of the kind of state that it leads to.
    pub fn role(&self, role: Role) -> Color32 {
        match role {
            Role::Enter => self.pursuing[0],
            Role::Leave => self.calm[0],
            Role::Other => self.weak,
        }
    }

    pub fn severity(&self, severity: Severity) -> Color32 {
        if severity == Severity::Error { self.error } else { self.warning }
    }

    fn visuals(&self, mut visuals: Visuals) -> Visuals {
        (visuals.panel_fill, visuals.window_fill, visuals.faint_bg_color) = (self.panel, self.panel, self.card);
        (visuals.extreme_bg_color, visuals.weak_text_color) = (self.well, Some(self.weak));
        (visuals.error_fg_color, visuals.warn_fg_color) = (self.error, self.warning);
        visuals.window_stroke = Stroke::new(1.0, self.line);
        visuals.window_corner_radius = CornerRadius::same(10);
        visuals.selection.bg_fill = self.accent.lerp_to_gamma(self.panel, if visuals.dark_mode { 0.3 } else { 0.68 });
        visuals.selection.stroke = Stroke::new(1.0, self.strong);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        let lifted = |share: f32| self.control.lerp_to_gamma(self.text, share);
        let looks = [
            (&mut widgets.noninteractive, self.panel, self.text),
            (&mut widgets.inactive, self.control, self.text),
            (&mut widgets.hovered, lifted(0.1), self.strong),
            (&mut widgets.active, lifted(0.2), self.strong),
            (&mut widgets.open, lifted(0.1), self.strong),
        ];
        for (look, fill, text) in looks {
            look.bg_fill = fill;
            look.weak_bg_fill = fill;
            look.fg_stroke.color = text;
            look.corner_radius = CornerRadius::same(5);
            look.expansion = 0.0;
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, self.line);
        visuals
    }
}

pub fn install(context: &Context) {
    context.set_visuals_of(Theme::Dark, DARK.visuals(Visuals::dark()));
    context.set_visuals_of(Theme::Light, LIGHT.visuals(Visuals::light()));
    context.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Small, 11.5), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Heading, 18.0)];
        style.text_styles.extend(sizes.map(|(name, size)| (name, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 5.0;
        style.spacing.combo_height = 420.0;
        style.spacing.tooltip_width = 340.0;
        style.spacing.scroll = egui::style::ScrollStyle {
            bar_width: 5.0,
            bar_inner_margin: 3.0,
            bar_outer_margin: 0.0,
            ..egui::style::ScrollStyle::solid()
        };
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
    });
}
