//! What names a chaser inside the program.

index_vec::define_index_type! {
    /// A chaser's position in the cast.
    pub struct ChaserId = u32;
}
