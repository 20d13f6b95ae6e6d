//! What names a file and an object inside the program.

index_vec::define_index_type! {
    /// A file's position in the project's index.
    pub struct FileId = u32;
}

index_vec::define_index_type! {
    /// An object's position in its graph.
    pub struct ObjectId = u32;
}
