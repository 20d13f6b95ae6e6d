//! Positions in the reader's lists.

index_vec::define_index_type! { pub struct ClassId = u32; }
index_vec::define_index_type! { pub struct ThingId = u32; }
