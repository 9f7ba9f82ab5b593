-- :checkhealth mlir-analyzer

local M = {}

local function check_server()
  vim.health.start("Server")
  local command = vim.lsp.config.mlir_analyzer.cmd
  if type(command) ~= "table" then
    vim.health.info("started by a function of your configuration")
  elseif vim.fn.executable(command[1]) == 0 then
    vim.health.error(command[1] .. " is not executable", {
      ("Run `cargo build --release` in %s and restart Neovim."):format(require("mlir-analyzer.paths").repository),
      "Or put mlir-analyzer on PATH.",
    })
  else
    local version = vim.system({ command[1], "--version" }):wait().stdout or ""
    vim.health.ok(("%s at %s"):format(vim.trim(version), vim.fn.exepath(command[1])))
  end
end

local function check_parser()
  vim.health.start("Tree-sitter parser")
  local failure = require("mlir-analyzer.treesitter").load()
  if failure then
    vim.health.warn(failure, "Install a C compiler, or name one in $CC. The server's highlighting works without it.")
  else
    vim.health.ok("compiled and loaded")
  end
end

function M.check()
  check_server()
  check_parser()
end

return M
