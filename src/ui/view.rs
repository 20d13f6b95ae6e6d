//! The views.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Tune,
    Rules,
    Level,
    Balance,
    /// Only while a real game is being probed.
    Game,
}

impl View {
    /// The names of its panels that fold away.
    pub fn panels(self) -> &'static [&'static str] {
        match self {
            Self::Tune => &["cast", "values", "time", "script"],
            Self::Rules => &["stage", "editor", "lanes"],
            Self::Level => &["tools", "properties"],
            Self::Balance => &[],
            Self::Game => &["game report", "game values", "game time"],
        }
    }
}
