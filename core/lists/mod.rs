//! Named lists, such as the shopping list.
