-- Where the parts of mlir-analyzer are.

local M = {}

local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2)))

--- The checkout that this plugin is part of.
M.repository = vim.fs.normalize(vim.fs.joinpath(this_file, "../../../../.."))

--- The server built in the checkout, or else the one on PATH.
---@return string
function M.server()
  local built = vim.fn.exepath(vim.fs.joinpath(M.repository, "target/release/mlir-analyzer"))
  return built ~= "" and built or "mlir-analyzer"
end

return M
