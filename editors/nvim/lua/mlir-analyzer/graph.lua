-- Shows a function's graph as Graphviz text, in which <CR> on a node goes to its op.

local server = require("mlir-analyzer.server")

local M = {}

---@class mlir_analyzer.Graph
---@field title string
---@field nodes { label: string, detail: string, range: lsp.Range }[]
---@field edges { from: integer, to: integer, label: string }[]
---@field current integer The node at the cursor.

---@param text string
---@return string
local function quote(text)
  return '"' .. text:gsub('[\\"]', "\\%0"):gsub("\n", "\\n") .. '"'
end

--- The node at index `n` is on line `n + 1`.
---@param graph mlir_analyzer.Graph
---@return string[]
local function to_dot(graph)
  local lines = { ("digraph %s { node [shape=box]"):format(quote(graph.title)) }
  for index, node in ipairs(graph.nodes) do
    table.insert(lines, ("  n%d [label=%s]"):format(index - 1, quote(node.label .. "\n" .. node.detail)))
  end
  for _, edge in ipairs(graph.edges) do
    table.insert(lines, ("  n%d -> n%d [label=%s]"):format(edge.from, edge.to, quote(edge.label)))
  end
  table.insert(lines, "}")
  return lines
end

---@param kind string "dataflow" or "controlFlow"
function M.show(kind)
  local source = vim.api.nvim_get_current_buf()
  ---@param graph mlir_analyzer.Graph
  server.request("graph", { position = server.cursor(), kind = kind }, function(graph)
    require("mlir-analyzer.scratch").open("vnew", graph.title .. "  (<CR> goes to a node's op)", to_dot(graph), "close")
    vim.bo.filetype = "dot"
    vim.fn.cursor(graph.current + 2, 1)
    vim.keymap.set("n", "<CR>", function()
      local node = graph.nodes[vim.fn.line(".") - 1]
      if node then
        server.jump(source, node.range)
      end
    end, { buffer = true, desc = "Go to the node's op" })
  end)
end

return M
