//! What a small file of settings may hold.

#[derive(Debug)]
pub enum Form {
    Text,
    Flag,
    OneOf(&'static [&'static str]),
    List(&'static Form),
    /// A list with at least one item.
    Filled(&'static Form),
    /// A list with at least one item, and none twice.
    Set(&'static Form),
    /// A map that may have other keys too.
    Open(&'static [Key]),
    Closed(&'static [Key]),
}

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub form: Form,
    pub is_required: bool,
}

pub const fn required(name: &'static str, form: Form) -> Key {
    Key {
        name,
        form,
        is_required: true,
    }
}

pub const fn optional(name: &'static str, form: Form) -> Key {
    Key {
        name,
        form,
        is_required: false,
    }
}
