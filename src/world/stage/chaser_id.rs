//! What names a chaser inside the program.

index_vec::define_index_type! {
    /// A chaser's position in the cast.
    pub struct ChaserId = u32;
    // A cast is far smaller, and the check would be made in every loop of every tick.
    DISABLE_MAX_INDEX_CHECK = true;
}
