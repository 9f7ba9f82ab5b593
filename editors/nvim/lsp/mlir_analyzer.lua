-- The language server's configuration. Override any of it with vim.lsp.config("mlir_analyzer", { ... }).

---@type vim.lsp.Config
return {
  cmd = { require("mlir-analyzer.paths").server(), "lsp" },
  filetypes = { "mlir" },
  root_markers = { "mlir-analyzer.toml", ".git" },
  capabilities = {
    experimental = { commands = { "mlir-analyzer.showReferences", "mlir-analyzer.showDumpDiff" } },
  },
  before_init = function(parameters)
    -- Published diagnostics come sooner: the errors of a large file need not wait for its hints.
    parameters.capabilities.textDocument.diagnostic = nil
  end,
  commands = {
    ["mlir-analyzer.showReferences"] = function(command)
      local position = assert(command.arguments)[2] --[[@as lsp.Position]]
      require("mlir-analyzer.server").jump(0, { start = position, ["end"] = position })
      vim.lsp.buf.references({ includeDeclaration = false })
    end,
    ["mlir-analyzer.showDumpDiff"] = function(command)
      require("mlir-analyzer.passes").show_dump_diff(assert(command.arguments)[2] --[[@as lsp.Position]])
    end,
  },
}
