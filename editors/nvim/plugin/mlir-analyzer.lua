-- Registers the file type and enables the server. Everything else loads with the first MLIR buffer.

if vim.g.loaded_mlir_analyzer then
  return
end
vim.g.loaded_mlir_analyzer = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("mlir-analyzer needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

vim.filetype.add({ extension = { mlir = "mlir" } })
vim.lsp.enable("mlir_analyzer")
