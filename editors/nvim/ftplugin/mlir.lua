-- Options, highlighting and commands of an MLIR buffer.

vim.bo.commentstring = "// %s"
vim.bo.comments = "://"
-- A CHECK line is followed by another, and must never be wrapped.
vim.bo.formatoptions = "jqr"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.indentexpr = "v:lua.require'mlir-analyzer.indent'.of_line(v:lnum)"
vim.bo.indentkeys = "0},0),0],0^,o,O,!^F"
vim.b.undo_ftplugin = "setlocal commentstring< comments< formatoptions< expandtab< shiftwidth< indentexpr< indentkeys<"

require("mlir-analyzer.treesitter").attach(vim.api.nvim_get_current_buf())

local passes = require("mlir-analyzer.passes")

vim.api.nvim_buf_create_user_command(0, "MlirPasses", function(command)
  passes.preview(command.args)
end, { nargs = "*", complete = passes.complete, desc = "Preview passes on the file" })

vim.api.nvim_buf_create_user_command(0, "MlirFunctionPasses", function(command)
  passes.preview(command.args, require("mlir-analyzer.server").cursor())
end, { nargs = "*", complete = passes.complete, desc = "Preview passes on the function under the cursor" })

vim.api.nvim_buf_create_user_command(0, "MlirDumpDiff", function()
  passes.show_dump_diff(require("mlir-analyzer.server").cursor())
end, { desc = "Show what the pass of the IR dump under the cursor changed" })

vim.api.nvim_buf_create_user_command(0, "MlirGraph", function(command)
  require("mlir-analyzer.graph").show(command.fargs[1] or "dataflow")
end, {
  nargs = "?",
  complete = function()
    return { "dataflow", "controlFlow" }
  end,
  desc = "Show the graph of the function under the cursor",
})
