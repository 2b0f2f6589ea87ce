use std::collections::BTreeMap;

use super::{edited, value};
use crate::yaml::{Patch, Tree, documents};

fn append(path: &[&str], item: &str) -> Patch {
    Patch::at(path, Patch::Items { changed: BTreeMap::new(), appended: vec![value(item)] })
}

fn set(path: &[&str], to: &str) -> Patch {
    Patch::at(path, Patch::Set(value(to)))
}

#[test]
fn appends_go_after_the_last_entry_in_the_style_of_the_list() {
    let cases = [
        ("l:\n- a # note\n# next\nk: v\n", "l:\n- a # note\n- x\n# next\nk: v\n"),
        ("l: &p\n    -   a\n", "l: &p\n    -   a\n    - x\n"),
        ("l:\r\n- a\r\n", "l:\r\n- a\r\n- x\r\n"),
        ("l: [a, b,] # note\n", "l: [a, b, \"x\",] # note\n"),
        ("l: [] # note\n", "l: # note\n- x\n"),
        ("l:\nk: v\n", "l:\n- x\nk: v\n"),
        ("l: ~\n", "l:\n- x\n"),
        ("k:\n", "k:\nl:\n- x\n"),
        ("l:\n- |\nk: v\n", "l:\n- |\n- x\nk: v\n"),
        ("l:\n- |+\n  a\n\nk: v\n", "l:\n- |+\n  a\n\n- x\nk: v\n"),
        ("l:\n- |\n  a", "l:\n- |-\n  a\n- x\n"),
        ("l:\n- a\n-\n\n# c\nk: v\n", "l:\n- a\n-\n- x\n\n# c\nk: v\n"),
        ("{\"k\": {}}", "{\"k\": {}, \"l\": [\"x\"]}"),
    ];
    for (before, after) in cases {
        assert_eq!(edited(before, append(&["l"], "x")), after);
    }
}

#[test]
fn appends_into_a_compact_nested_list() {
    let patch = Patch::Items { changed: BTreeMap::from([(0, append(&[], "x"))]), appended: vec![value("z")] };
    assert_eq!(edited("- - a\n", patch), "- - a\n  - x\n- z\n");
}

#[test]
fn a_new_block_scalar_does_not_swallow_a_deep_comment() {
    let after = edited("a: 1\n      # deep\n", set(&["b"], r#""x\ny\n""#));
    assert_eq!(after, "a: 1\nb: \"x\\ny\\n\"\n      # deep\n");
}

#[test]
fn an_edit_leaves_the_other_users_of_an_anchor_alone() {
    assert_eq!(edited("a: &x {k: v}\nb: *x\n", set(&["b", "m"], "1")), "a: &x {k: v}\nb:\n  k: v\n  m: 1\n");
    assert_eq!(
        edited("a: &x\n  k: 0640\nb: *x\n", set(&["a", "m"], "1")),
        "a: &x\n  k: 0640\n  m: 1\nb: {\"k\": 0640}\n"
    );
    assert_eq!(
        edited("a: &x {l: [p]}\nb:\n  <<: *x\n", append(&["b", "l"], "q")),
        "a: &x {l: [p]}\nb:\n  <<: *x\n  l:\n  - p\n  - q\n"
    );
    assert_eq!(
        edited("a: &x {k: v, j: w}\nb: {<<: *x}\n", Patch::at(&["b", "k"], Patch::Remove)),
        "a: &x {k: v, j: w}\nb:\n  j: w\n"
    );
    assert_eq!(edited("z: &a 1\nb: *a\n", set(&["a"], "2")), "z: &a 1\nb: *a\na: 2\n");
}

#[test]
fn the_smallest_patch_keeps_comments_and_quoting() {
    let before = "a: 'same' # one\nb: old # two\nc: gone\nl:\n- k: 1\n  j: 2\n- 2\n";
    let patch = Patch::between(Some(Tree::parse(before).unwrap().root()), &value("{a: same, b: new, l: [{j: 2}]}"));
    assert_eq!(edited(before, patch.unwrap()), "a: 'same' # one\nb: new # two\nl:\n- j: 2\n");
}

#[test]
fn long_strings_stay_on_one_line_and_repeats_are_written_out() {
    let words = "word ".repeat(30) + "end";
    let after = edited("k: v\n", set(&["l"], &format!("[&w {words}, *w]")));
    assert_eq!(after, format!("k: v\nl:\n- \"{words}\"\n- \"{words}\"\n"));
}

#[test]
fn an_edited_piece_still_knows_its_lines() {
    let mut piece = documents("---\nl:\n- a\nk: v\n").next().unwrap();
    let edit = piece.edit(&piece.parse().unwrap(), append(&["l"], "x")).unwrap();
    piece.apply(edit);
    let tree = piece.parse().unwrap();
    assert_eq!(piece.locate(tree.root().get("k").unwrap()).map(|at| at.line), Some(4));
    assert_eq!(piece.locate(tree.root().items_at("l").last().unwrap()), None);
}

#[test]
fn the_second_parse_notices_any_other_result() {
    let old = Tree::parse("{a: 1, l: [p]}").unwrap();
    let holds = |new| append(&["l"], "x").leads_to(Some(old.root()), Tree::parse(new).unwrap().root());
    assert!(holds("{l: [p, x], a: 1}"));
    for wrong in
        ["{a: 1, l: [p]}", "{a: '1', l: [p, x]}", "{l: [p, x]}", "{a: 1, l: [x, p]}", "{a: 1, l: [p, x], b: 1}"]
    {
        assert!(!holds(wrong), "{wrong}");
    }
}
