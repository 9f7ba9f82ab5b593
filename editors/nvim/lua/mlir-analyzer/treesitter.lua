-- Compiles the repository's tree-sitter parser on first use, and highlights with it.

local M = {}

--- Not "mlir": nvim-treesitter has another grammar of that name, whose queries do not fit this one.
M.language = "mlir_analyzer"

--- Larger buffers are left to the server's semantic tokens, which cover only what is on screen.
local MAX_BYTES = 2 * 1024 * 1024

local source_folder = vim.fs.joinpath(require("mlir-analyzer.paths").repository, "grammar/src")
local sources = { vim.fs.joinpath(source_folder, "parser.c"), vim.fs.joinpath(source_folder, "scanner.c") }
local library = vim.fs.joinpath(vim.fn.stdpath("cache"), "mlir-analyzer", "parser.so")

---@return string? failure
local function compile()
  local compiler = vim.env.CC or "cc"
  if vim.fn.executable(compiler) == 0 then
    return ("no C compiler: %s is not executable"):format(compiler)
  end
  vim.fn.mkdir(vim.fs.dirname(library), "p")
  -- Another Neovim may have the old library mapped, so it is replaced, not overwritten.
  local fresh = library .. vim.fn.getpid()
  local result =
    vim.system({ compiler, "-shared", "-fPIC", "-O1", "-I", source_folder, "-o", fresh, unpack(sources) }):wait()
  if result.code ~= 0 then
    return result.stderr
  end
  return select(2, vim.uv.fs_rename(fresh, library))
end

local is_loaded = false

--- Loads the parser, after compiling it if it is older than its sources.
---@return string? failure
function M.load()
  if is_loaded then
    return nil
  end
  local is_stale = vim.iter(sources):any(function(source)
    return vim.fn.getftime(source) > vim.fn.getftime(library)
  end)
  local failure = is_stale and compile()
    or select(2, vim.treesitter.language.add(M.language, { path = library, symbol_name = "mlir" }))
  if not failure then
    vim.treesitter.language.register(M.language, "mlir")
    is_loaded = true
  end
  return failure
end

---@param buffer integer
function M.attach(buffer)
  local size = vim.api.nvim_buf_get_offset(buffer, vim.api.nvim_buf_line_count(buffer))
  if vim.g.mlir_analyzer_treesitter == false or size > MAX_BYTES then
    return
  end
  if M.load() then
    vim.notify_once("mlir-analyzer: no tree-sitter parser; see :checkhealth mlir-analyzer", vim.log.levels.WARN)
  else
    vim.treesitter.start(buffer, M.language)
  end
end

return M
