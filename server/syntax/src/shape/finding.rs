//! What the tree says of the op that leads a window. Windows repeat, so each thread remembers the short ones.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::{OpShape, parts};
use crate::{Kind, code_children, parse};

/// Offsets are those of the window.
pub(super) enum Finding {
    NoOp,
    /// The brace of the outermost region that the window cuts off.
    OpenRegion(usize),
    Op(Box<OpShape>),
}

const MAX_REMEMBERED_BYTES: usize = 1 << 10;
const MAX_REMEMBERED: usize = 1 << 13;

thread_local! {
    static REMEMBERED: RefCell<FxHashMap<Box<str>, Rc<Finding>>> = RefCell::default();
}

impl Finding {
    pub(super) fn of(window: &str) -> Rc<Finding> {
        if window.len() > MAX_REMEMBERED_BYTES {
            return Rc::new(Finding::by_parsing(window));
        }
        REMEMBERED.with_borrow_mut(|remembered| {
            remembered.get(window).cloned().unwrap_or_else(|| {
                if remembered.len() == MAX_REMEMBERED {
                    remembered.clear();
                }
                remembered.entry(window.into()).or_insert(Rc::new(Finding::by_parsing(window))).clone()
            })
        })
    }

    fn by_parsing(window: &str) -> Finding {
        let tree = parse(window);
        let first = code_children(tree.root_node()).next();
        let Some(op) = first.filter(|node| matches!(Kind::of(*node), Kind::Operation | Kind::AliasDefinition)) else {
            return Finding::NoOp;
        };
        match open_region(op) {
            Some(region) => Finding::OpenRegion(region.start_byte()),
            None => Finding::Op(Box::new(parts::read(window, op))),
        }
    }
}

fn open_region(op: Node) -> Option<Node> {
    let mut node = op;
    loop {
        let mut last = None;
        let mut is_unclosed = false;
        for child in code_children(node) {
            is_unclosed = Kind::of(child) == Kind::Unclosed;
            if !is_unclosed {
                last = Some(child);
            }
        }
        match Kind::of(node) {
            Kind::Region => return is_unclosed.then_some(node),
            Kind::Operation | Kind::Parentheses | Kind::Brackets => node = last?,
            _ => return None,
        }
    }
}
