//! Positions in a machine's lists, each a type of its own so that one cannot be taken for another.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident: $raw:ident,)*) => {$(
        index_vec::define_index_type! {
            $(#[$doc])*
            pub struct $name = $raw;
            DEFAULT = $name::from_raw_unchecked(0);
        }
    )*};
}

ids! {
    /// The default is the first state, in which a chaser starts.
    StateId: u32,
    /// A transition, counted over all states.
    EdgeId: u16,
    ParameterId: u32,
    TimerId: u32,
    FlagId: u32,
    /// Counted over the terms that are true or false.
    TermId: u32,
    /// A number that it keeps: a variable, a meter, or the time left of a wait.
    NumberId: u32,
    PointId: u8,
    GaugeId: u8,
    /// One `if`, with its `else if`s.
    TestId: u32,
    /// A sum that could go wrong.
    SumId: u16,
}
