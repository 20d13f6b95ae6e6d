//! Positions in a machine's lists, each a type of its own so that one cannot be taken for another.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        index_vec::define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            DEFAULT = $name::from_raw_unchecked(0);
        }
    )*};
}

ids! {
    /// The default is the first state, in which a chaser starts.
    StateId,
    /// A transition, counted over all states.
    EdgeId,
    ParameterId,
    TimerId,
    FlagId,
    /// Counted over the terms that are true or false.
    TermId,
}
