mod editing;
mod properties;
mod reading;

use super::{Patch, Tree, Value, documents};

fn value(yaml: &str) -> Value {
    Tree::parse(yaml).unwrap().root().to_value()
}

fn edited(text: &str, patch: Patch) -> String {
    let mut piece = documents(text).next().unwrap();
    let edit = piece.edit(&piece.parse().unwrap(), patch.clone()).unwrap_or_else(|| panic!("{patch:?} on\n{text}"));
    piece.apply(edit);
    piece.text().into_owned()
}
