//! The macros that declare views: typed, read-only wrappers around YAML nodes.
//!
//! A line `mounts: List<Mount> = "volumeMounts";` becomes a getter. Writing `in "core.Container"`
//! after a view's name adds a test that its keys exist in that type of `fields.txt`.

/// Declares a view type with the methods that all views share, and no field getters. A
/// collection names a type parameter for the view of its items, as in `List<T>`.
macro_rules! view_of_field {
    ($(#[$doc:meta])* $name:ident $(<$item:ident>)?) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a $(, $item)?>(
            $crate::model::view::Field<'a>,
            $(std::marker::PhantomData<$item>)?
        );

        // The macro generates these methods for every view, and some go unused.
        #[allow(dead_code)]
        impl<'a $(, $item: Copy)?> $name<'a $(, $item)?> {
            pub fn of(node: &'a $crate::text::yaml::Node) -> Self {
                $crate::model::view::View::from_field($crate::model::view::Field::root(node))
            }

            pub fn node(self) -> &'a $crate::text::yaml::Node {
                self.0.node()
            }

            /// The node's source position, or its nearest parent's if the node is absent.
            pub fn pos(self) -> $crate::text::source::Pos {
                self.0.pos()
            }

            pub fn is_set(self) -> bool {
                !self.node().is_null()
            }

            /// Whether the value is absent, or is an empty string, list or map.
            pub fn is_empty(self) -> bool {
                self.node().is_empty()
            }

            pub fn if_set(self) -> Option<Self> {
                self.is_set().then_some(self)
            }
        }

        impl<'a $(, $item: Copy)?> $crate::model::view::View<'a> for $name<'a $(, $item)?> {
            fn from_field(field: $crate::model::view::Field<'a>) -> Self {
                Self(field $(, std::marker::PhantomData::<$item>)?)
            }
        }

        impl $(<$item>)? $crate::text::source::Placed for $name<'_ $(, $item)?> {
            fn pos(&self) -> $crate::text::source::Pos {
                self.0.pos()
            }
        }

        impl $(<$item>)? From<$name<'_ $(, $item)?>> for $crate::text::yaml::Node {
            fn from(view: $name<'_ $(, $item)?>) -> Self {
                view.0.node().clone()
            }
        }
    };
}
pub(crate) use view_of_field;

/// Declares views of YAML maps, each with one getter method for each listed field.
macro_rules! views {
    ($($(#[$doc:meta])* $name:ident in $table:literal { $($fields:tt)* })*) => {
        $crate::model::view::views! { $($(#[$doc])* $name { $($fields)* })* }

        #[test]
        fn views_spell_their_keys_as_the_api_does() {
            $($crate::model::view::views! { @spelling $table; $($fields)* })*
        }
    };
    ($($(#[$doc:meta])* $name:ident { $($fields:tt)* })*) => {$(
        $crate::model::view::view_of_field! { $(#[$doc])* $name }
        $crate::model::view::views! { @methods $name, std::convert::identity, $($fields)* }
    )*};
    (@methods $name:ident, $to_field:path,
        $($(#[$doc:meta])* $method:ident: $kind:ident $(<$item:ident>)? = $($key:literal).+;)*
    ) => {
        impl<'a> $name<'a> {$(
            $(#[$doc])*
            pub fn $method(self) -> $kind<'a $(, $item<'a>)?> {
                $crate::model::view::View::from_field($to_field(self.0)$(.child($key))+)
            }
        )*}
    };
    (@spelling $table:literal;
        $($(#[$doc:meta])* $method:ident: $kind:ident $(<$item:ident>)? = $($key:literal).+;)*
    ) => {
        $($crate::model::view::assert_spelt($table, &[$($key),+]);)*
    };
}
pub(crate) use views;

/// Declares views of whole objects, of the kinds in brackets. Findings point at the object's name.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident [$($kind:ident),+] in $table:literal { $($fields:tt)* })*) => {
        $crate::model::view::objects! { $($(#[$doc])* $name [$($kind),+] { $($fields)* })* }

        #[test]
        fn objects_spell_their_keys_as_the_api_does() {
            $($crate::model::view::views! { @spelling $table; $($fields)* })*
        }
    };
    ($($(#[$doc:meta])* $name:ident [$($kind:ident),+] { $($fields:tt)* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug)]
            pub struct $name<'a>(&'a $crate::model::kube::Object);

            $crate::model::view::views! { @methods $name, $crate::model::kube::Object::field, $($fields)* }

            // The macro generates these methods for every object view, and some go unused.
            #[allow(dead_code)]
            impl<'a> $name<'a> {
                pub fn object(self) -> &'a $crate::model::kube::Object {
                    self.0
                }

                pub fn id(self) -> $crate::model::kube::ObjectId {
                    self.0.id
                }

                pub fn meta(self) -> $crate::model::kube::meta::Meta<'a> {
                    self.0.meta()
                }

                pub fn name(self) -> &'a str {
                    self.0.name()
                }

                pub fn namespace(self) -> &'a str {
                    self.0.namespace()
                }
            }

            impl<'a> $crate::model::kube::ObjectView<'a> for $name<'a> {
                const KINDS: &'static [$crate::model::kube::Kind] = &[$($crate::model::kube::Kind::$kind),+];

                fn assume(object: &'a $crate::model::kube::Object) -> Self {
                    Self(object)
                }
            }

            impl $crate::text::source::Placed for $name<'_> {
                fn pos(&self) -> $crate::text::source::Pos {
                    self.0.name_pos()
                }
            }

            impl std::fmt::Display for $name<'_> {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    self.0.fmt(f)
                }
            }
        )*
    };
}
pub(crate) use objects;

#[cfg(test)]
pub fn assert_spelt(table: &str, path: &[&str]) {
    use crate::model::kube::fields::Shape;

    let root = Shape::named(table);
    let mut shape = &root;
    for key in path {
        let Shape::Struct(id) = shape else {
            panic!("{path:?} leads through something that is no struct, in {table}");
        };
        let field = id.get().field(key);
        shape = &field
            .unwrap_or_else(|| panic!("{table} has no {path:?}"))
            .shape;
    }
}
