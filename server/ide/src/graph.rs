//! A function's dataflow and control-flow graphs.

use std::ops::Range;

use ir::{Block, Op, Region, Traits, Value};
use itertools::Itertools;
use ods::Defined;
use rustc_hash::FxHashMap;

use crate::{Document, Unit, shorten};

#[derive(Debug, Default)]
pub struct Graph {
    pub title: String,
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
}

#[derive(Debug)]
pub struct GraphNode {
    pub label: String,
    /// Further lines.
    pub detail: String,
    pub range: Range<usize>,
}

/// Joins two nodes, by their positions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}

/// A larger graph can be neither laid out quickly nor read, so only the part around the cursor is drawn.
const MAX_NODES: usize = 300;

/// How many ops the node of a block lists.
const LISTED_OPS: usize = 8;

impl Document {
    /// The ops of the function at `offset`, with an edge for each use of a value.
    pub fn dataflow_graph(&self, offset: usize) -> Result<Graph, String> {
        let (unit, function, mut graph) = self.start_graph(offset, "Dataflow")?;
        let drawn = function.walk().skip(1).filter(|&op| drawn_as(op) == op && unit.program.op_span(op).is_some());
        let ops = graph.nearest(drawn.collect(), |&op| unit.program.op_span(op), unit.local(offset));
        graph.nodes.extend(ops.iter().map(|&op| op_node(unit, op)));
        let nodes: FxHashMap<_, _> = ops.iter().copied().zip(0..).collect();
        let mut arguments = FxHashMap::default();
        for user in function.walk().skip(1) {
            let Some(&to) = nodes.get(&drawn_as(user)) else { continue };
            for value in user.operands().map(Value::resolved) {
                let owner = value.defining_op().or_else(|| value.owner_block()?.parent());
                let is_own_argument = value.owner_block().is_some() && owner == Some(function);
                let from = match is_own_argument {
                    true => Some(*arguments.entry(value).or_insert_with(|| graph.add(argument_node(unit, value)))),
                    false => owner.and_then(|owner| nodes.get(&drawn_as(owner)).copied()),
                };
                // A value needs naming only where its node stands for several.
                let is_obvious = is_own_argument || value.defining_op().is_some_and(|op| op.results().len() == 1);
                let label = if is_obvious { String::new() } else { name(unit, value) };
                graph.edges.extend(from.filter(|&from| from != to).map(|from| GraphEdge { from, to, label }));
            }
        }
        graph.edges = graph.edges.into_iter().unique().collect();
        Ok(graph)
    }

    /// The blocks of the function at `offset`, with an edge for each branch and into each nested region.
    pub fn control_flow_graph(&self, offset: usize) -> Result<Graph, String> {
        let (unit, function, mut graph) = self.start_graph(offset, "Control flow")?;
        let owners = function.walk().filter(|&op| !is_atomic(op));
        let blocks =
            owners.flat_map(Op::regions).flat_map(Region::blocks).filter(|&block| unit.block_extent(block).is_some());
        let blocks = blocks.sorted_by_key(|&block| unit.block_extent(block).map(|extent| extent.start));
        let blocks = graph.nearest(blocks.collect(), |&block| unit.block_extent(block), unit.local(offset));
        graph.nodes.extend(blocks.iter().map(|&block| block_node(unit, block)));
        let nodes: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        for (from, block) in blocks.into_iter().enumerate() {
            for op in block.ops() {
                let declared =
                    op.def().map_or(&[][..], |def| &def.successors).iter().map(|successor| successor.name.clone());
                let branches = op.successors().zip(declared.chain(std::iter::repeat(String::new())));
                let branches =
                    branches.map(|(to, name)| (to, if op.successors().len() > 1 { name } else { String::new() }));
                let entries = op.regions().filter_map(|region| Some((region.entry()?, String::new())));
                let edges = branches
                    .chain(entries)
                    .filter_map(|(to, label)| Some(GraphEdge { from, to: *nodes.get(&to)?, label }));
                graph.edges.extend(edges);
            }
        }
        Ok(graph)
    }

    fn start_graph(&self, offset: usize, kind: &str) -> Result<(Unit<'_>, Op<'_>, Graph), String> {
        let unit = self.unit_at(offset);
        let function = unit.function_at(unit.local(offset)).ok_or("put the cursor in a function")?;
        let name = function.symbol_name().map_or_else(|| function.name().to_string(), |name| format!("@{name}"));
        Ok((unit, function, Graph { title: format!("{kind} of {name}"), ..Graph::default() }))
    }
}

impl<'a> Unit<'a> {
    /// The innermost function whose lines hold `offset`. An unknown op with a name and a body counts as one.
    pub(crate) fn function_at(self, offset: usize) -> Option<Op<'a>> {
        let is_function = |op: &Op<'a>| op.might_have(Traits::FUNCTION) || !op.is_whole();
        let op = self.program.op_at(self.line_span(offset).end).or_else(|| self.program.op_at(offset));
        let around = self.program.op_at(offset).into_iter().chain(op).flat_map(Op::self_and_ancestors);
        around.filter(is_function).find(|op| op.symbol_name().is_some() && op.regions().len() > 0)
    }
}

impl Graph {
    fn add(&mut self, node: GraphNode) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// As many of the items around `offset` as can be drawn. The title says if some are left out.
    fn nearest<T>(&mut self, mut items: Vec<T>, span: impl Fn(&T) -> Option<Range<usize>>, offset: usize) -> Vec<T> {
        if items.len() > MAX_NODES {
            self.title += &format!(" ({MAX_NODES} of {} nodes, around the cursor)", items.len());
            let cursor = items.partition_point(|item| span(item).is_some_and(|span| span.start < offset));
            items.drain(..cursor.saturating_sub(MAX_NODES / 2).min(items.len() - MAX_NODES));
            items.truncate(MAX_NODES);
        }
        items
    }
}

/// The body of a structured op is a formula, and no part of the function's flow.
fn is_atomic(op: Op<'_>) -> bool {
    op.regions().len() > 0
        && op
            .def()
            .is_some_and(|def| def.has_trait("DestinationStyleOpInterface") && !def.has_trait("LoopLikeOpInterface"))
}

fn drawn_as(op: Op<'_>) -> Op<'_> {
    op.parent().filter(|&parent| is_atomic(parent)).unwrap_or(op)
}

fn name(unit: Unit<'_>, value: Value<'_>) -> String {
    unit.program.value_name(value).map(|name| name.to_string()).unwrap_or_default()
}

fn typed_name(unit: Unit<'_>, value: Value<'_>) -> String {
    let ty = if value.ty().is_unknown() {
        String::new()
    } else {
        format!(": {}", unit.type_text(value.ty(), unit.text.len_bytes()))
    };
    shorten(name(unit, value) + &ty)
}

fn op_node(unit: Unit<'_>, op: Op<'_>) -> GraphNode {
    let detail = op.results().take(LISTED_OPS).map(|result| typed_name(unit, result)).join("\n");
    GraphNode { label: op.name().to_string(), detail, range: unit.place(unit.op_name_span(op).unwrap_or_default()) }
}

fn argument_node(unit: Unit<'_>, argument: Value<'_>) -> GraphNode {
    let range = unit.place(unit.program.value_span(argument).unwrap_or_default());
    GraphNode { label: typed_name(unit, argument), detail: String::new(), range }
}

fn block_node(unit: Unit<'_>, block: Block<'_>) -> GraphNode {
    let mut spans = block.ops().filter_map(|op| unit.program.op_span(op));
    let line = |span: Range<usize>| shorten(unit.slice(span.start..span.end.min(span.start + 400)).into_owned());
    let mut lines: Vec<_> = spans.by_ref().take(LISTED_OPS).map(line).collect();
    lines.extend(Some(spans.count()).filter(|&rest| rest > 0).map(|rest| format!("… {rest} more")));
    let entry = block.parent().map(|parent| format!("entry of {}", parent.name())).unwrap_or_default();
    let start = unit.start + unit.block_extent(block).unwrap_or_default().start;
    GraphNode {
        label: unit.program.block_name(block).unwrap_or(&entry).to_owned(),
        detail: lines.join("\n"),
        range: start..start,
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use itertools::Itertools;

    use super::{Graph, MAX_NODES};
    use crate::fixture;

    const FUNCTION: &str = "\
func.func @f(%c: i1) {
  %a:2 = npu.pair %c$0
  %half = arith.addi %a#1,
  cf.cond_br %c, ^loop, ^end
^loop:
  npu.repeat {
    npu.use %half
  }
  cf.br ^loop
^end:
  return
}";

    fn render(graph: Graph) -> String {
        let label = |node: usize| &graph.nodes[node].label;
        let mut edges =
            graph.edges.iter().map(|edge| format!("{} -{}-> {}", label(edge.from), edge.label, label(edge.to)));
        format!("{}\n{}", graph.title, edges.join("\n"))
    }

    #[test]
    fn draws_valid_unknown_and_half_typed_ops() {
        let (document, at) = fixture::cursor(FUNCTION);
        expect![[r#"
            Dataflow of @f
            %c: i1 --> npu.pair
            npu.pair -%a#1-> arith.addi
            %c: i1 --> cf.cond_br
            arith.addi --> npu.use"#]]
        .assert_eq(&render(document.dataflow_graph(at).unwrap()));
        expect![[r#"
            Control flow of @f
            entry of func.func -trueDest-> ^loop
            entry of func.func -falseDest-> ^end
            ^loop --> entry of npu.repeat
            ^loop --> ^loop"#]]
        .assert_eq(&render(document.control_flow_graph(at).unwrap()));
    }

    #[test]
    fn draws_part_of_a_large_function_and_nothing_outside_one() {
        let (document, at) = fixture::cursor(&format!("npu.kernel @k {{\n{}$0}}\nnpu.op", "  npu.op\n".repeat(1000)));
        assert_eq!(document.dataflow_graph(at).unwrap().nodes.len(), MAX_NODES);
        assert!(document.dataflow_graph(at + 4).is_err());
    }
}
