//! A whole program: an outline, and one arena for each function's body.

use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::{BlockId, Cancellation, Handle, InsertionPoint, Ir, ItemId, Key, NewOp, Op, OpId, OpName, Region};

/// The outline holds modules, globals and the headers of functions. Bodies are apart from it, so
/// that they are read, verified and rewritten in parallel, and survive edits elsewhere.
#[derive(Clone)]
pub struct Module {
    items: PrimaryMap<ItemId, Option<Box<Ir>>>,
    free: Vec<ItemId>,
    root: OpId,
    top_level: BlockId,
    /// The entries of the file's `{-# … #-}` sections, in their order.
    pub resources: Vec<Resource>,
    /// Whether this is a dump of part of a program, whose other symbols are not at hand.
    pub is_fragment: bool,
    /// Stops long work on this module and on its copies.
    pub cancellation: Cancellation,
}

/// One entry of a file's metadata.
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// Whether it stands under `external_resources`, not `dialect_resources`.
    pub external: bool,
    /// The dialect or other owner.
    pub group: Box<str>,
    pub key: Box<str>,
    pub value: ResourceValue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ResourceValue {
    Bool(bool),
    String(Box<[u8]>),
    Blob { alignment: u32, data: Arc<Vec<u8>> },
}

impl Module {
    /// An empty program, wrapped in an implicit op of the kind `module`.
    pub fn new(module: OpName, cancellation: Cancellation) -> Module {
        let mut outline = Ir::new(ItemId::OUTLINE, None);
        let (outermost, region) = (outline.create_block(outline.root()), outline.create_region());
        let top_level = outline.create_block(region);
        let root = outline.create_op(NewOp { regions: &[region], ..NewOp::named(module) });
        outline.insert_op(root, InsertionPoint::End(outermost));
        let items = [Some(Box::new(outline))].into_iter().collect();
        Module { items, free: Vec::new(), root, top_level, resources: Vec::new(), is_fragment: false, cancellation }
    }

    /// The implicit module around the ops of the text.
    pub fn root(&self) -> Op<'_> {
        self.get(Key { item: ItemId::OUTLINE, id: self.root })
    }

    /// The outline's block that holds the text's outermost ops.
    pub fn top_level(&self) -> BlockId {
        self.top_level
    }

    /// The text's only op if that is a module, and otherwise the implicit module.
    pub fn top(&self) -> Op<'_> {
        let root = self.root();
        let first = root.with(self.top_level).first_op();
        first.filter(|op| op.name() == root.name() && op.next().is_none()).unwrap_or(root)
    }

    pub fn get<I: Copy>(&self, key: Key<I>) -> Handle<'_, I> {
        Handle::new(self, self.item(key.item), key.id)
    }

    /// The region that holds all of an item.
    pub fn item_root(&self, item: ItemId) -> Region<'_> {
        self.get(Key { item, id: self.item(item).root() })
    }

    /// The outline and every body, in no meaningful order.
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.items.iter().filter(|(_, ir)| ir.is_some()).map(|(item, _)| item)
    }

    pub fn item(&self, item: ItemId) -> &Ir {
        self.try_item(item).expect("the item is in its module")
    }

    pub fn try_item(&self, item: ItemId) -> Option<&Ir> {
        self.items.get(item)?.as_deref()
    }

    /// An id for a new body, which [`Module::put`] then supplies.
    pub fn reserve_item(&mut self) -> ItemId {
        self.free.pop().unwrap_or_else(|| self.items.push(None))
    }

    /// Takes an item out, to change it while the rest of the module is read.
    pub fn take(&mut self, item: ItemId) -> Box<Ir> {
        self.items[item].take().expect("the item is in its module")
    }

    /// Puts an item in, and drops the bodies of the functions that were erased from it.
    pub fn put(&mut self, mut ir: Box<Ir>) {
        for item in ir.released.drain(..) {
            self.items[item] = None;
            self.free.push(item);
        }
        let item = ir.item();
        self.items[item] = Some(ir);
    }

    /// Records the verifier's verdict on an op, if that is still there.
    pub fn set_rejected(&mut self, op: Key<OpId>, is_rejected: bool) {
        if let Some(Some(ir)) = self.items.get_mut(op.item) {
            ir.set_rejected(op.id, is_rejected);
        }
    }

    /// One more than the largest item id.
    pub fn item_slots(&self) -> usize {
        self.items.next_key().index()
    }

    /// The bytes of `dense_resource<key>`.
    pub fn blob(&self, key: &str) -> Option<&Arc<Vec<u8>>> {
        self.resources.iter().find_map(|resource| match &resource.value {
            ResourceValue::Blob { data, .. } if !resource.external && *resource.key == *key => Some(data),
            _ => None,
        })
    }
}
