//! A minimal schema language, used to validate the config files of an OperatorHub repository.

#[derive(Debug)]
pub enum Form {
    Text,
    Flag,
    OneOf(&'static [&'static str]),
    List(&'static Form),
    /// A list with at least one item.
    Filled(&'static Form),
    /// A list with at least one item, and no duplicates.
    Set(&'static Form),
    /// A map with the listed keys, which also allows unknown keys. `Closed` rejects them.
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
