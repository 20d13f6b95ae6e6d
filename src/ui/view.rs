//! The four views.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Tune,
    Rules,
    Level,
    Balance,
}
