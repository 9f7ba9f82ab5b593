-- Uses the plugin as a person would. The steps build on each other. `cargo xtask editors` runs this with `nvim -l`.

local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
vim.opt.runtimepath:prepend(plugin)
vim.cmd("filetype plugin on")
vim.cmd.runtime("plugin/mlir-analyzer.lua")
vim.lsp.config("mlir_analyzer", {
  cmd = { assert(arg[1], "the server's path is missing"), "lsp" },
  settings = { ["mlir-analyzer"] = { diagnostics = { simplifiable = "warning" } } },
})
vim.o.swapfile = false

---@param what string
---@param condition fun(): any
local function await(what, condition)
  local function holds()
    return condition() and true or false
  end
  assert(vim.wait(30000, holds, 20), "timed out waiting for " .. what)
end

---@param buffer? integer
---@return string
local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

---@param text string
local function await_text(text)
  await(text, function()
    return text_of():find(text, 1, true)
  end)
end

---@param fixture string
local function open(fixture)
  vim.cmd.edit(vim.fs.joinpath(plugin, "../fixtures", fixture))
  await("the server", function()
    return require("mlir-analyzer.server").client(0)
  end)
end

local failures = 0

---@param name string
---@param body fun()
local function step(name, body)
  local passed, failure = pcall(body)
  io.stdout:write(passed and ("ok      %s\n"):format(name) or ("FAILED  %s: %s\n"):format(name, failure))
  failures = failures + (passed and 0 or 1)
end

step("reports an error", function()
  open("error.mlir")
  await("a diagnostic", function()
    local first = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
    return first and first.lnum == 1 and first.message:find("requires the same shape")
  end)
end)

step("highlights with tree-sitter", function()
  assert(vim.treesitter.get_parser(0)):parse(true)
  assert(vim.treesitter.get_captures_at_pos(0, 1, 8)[1].capture == "function.builtin")
  for _, query in ipairs({ "locals", "folds", "indents", "textobjects" }) do
    assert(vim.treesitter.query.get("mlir_analyzer", query), query)
  end
end)

step("follows its settings", function()
  open("fold.mlir")
  await("a warning", function()
    return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
  end)
end)

step("shows a constant on hover", function()
  vim.fn.cursor(5, 5)
  vim.lsp.buf.hover()
  await("a hover", function()
    local window = vim.b.lsp_floating_preview
    return window and text_of(vim.api.nvim_win_get_buf(window)):find("42")
  end)
end)

step("renames a value", function()
  vim.lsp.buf.rename("%answer")
  await_text("arith.addi %answer, %x")
end)

step("applies a quick fix", function()
  vim.fn.cursor(5, 16)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find("^Fold") ~= nil
    end,
  })
  await_text("%answer = arith.constant 42")
end)

step("indents a new block", function()
  vim.cmd("normal! 6Go^next:\rcf.br ^next")
  await_text("\n^next:\n  cf.br ^next\n")
end)

step("previews passes as a diff and applies it", function()
  open("passes.mlir")
  assert(require("mlir-analyzer.passes").complete("cse")[1] == "--cse")
  vim.cmd("MlirPasses --cse")
  await("a diff", function()
    return vim.wo.diff
  end)
  vim.cmd("MlirApply")
  assert(vim.bo.modified and not vim.wo.diff)
  await_text("arith.muli %first, %first")
end)

step("lists a graph whose nodes lead to their ops", function()
  vim.fn.cursor(3, 3)
  vim.cmd("MlirGraph")
  await_text("digraph")
  vim.fn.search("arith.muli")
  vim.api.nvim_feedkeys("\r", "x", false)
  assert(vim.api.nvim_get_current_line():find("%square = arith.muli", 1, true), vim.api.nvim_get_current_line())
end)

step("is healthy", function()
  vim.cmd("checkhealth mlir-analyzer")
  await_text("compiled and loaded")
  assert(not text_of():find("ERROR"), text_of())
end)

vim.cmd(failures == 0 and "qall!" or "cquit")
