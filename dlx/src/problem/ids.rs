//! Typed positions of items, options and colours.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position, from 0, in the order in which the builder was given them.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id! {
    /// An item: something that options cover.
    ItemId
}
id! {
    /// An option: a set of items that a solution takes whole or not at all.
    OptionId
}
id! {
    /// A colour: options may share a secondary item if they give it the same one.
    ColourId
}
