-- Talks to the server of the current buffer.

local M = {}

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ bufnr = buffer, name = "mlir_analyzer" })[1]
end

---@param message string
function M.report(message)
  vim.notify("mlir-analyzer: " .. message, vim.log.levels.ERROR)
end

--- Sends one of mlir-analyzer's own requests about the current buffer, and reports a failure.
---@param method string
---@param parameters table
---@param on_result fun(result: any)
function M.request(method, parameters, on_result)
  local client = M.client(0)
  if not client then
    return M.report("the server is not running; see :checkhealth mlir-analyzer")
  end
  parameters.textDocument = vim.lsp.util.make_text_document_params()
  client:request("mlir-analyzer/" .. method --[[@as any]], parameters, function(failure, result)
    if failure then
      M.report(failure.message)
    else
      on_result(result)
    end
  end, vim.api.nvim_get_current_buf())
end

---@param buffer integer
---@return 'utf-8'|'utf-16'|'utf-32'
function M.encoding(buffer)
  local client = M.client(buffer)
  return client and client.offset_encoding or "utf-16"
end

---@return lsp.Position
function M.cursor()
  return vim.lsp.util.make_position_params(0, M.encoding(0)).position
end

---@param buffer integer
---@param range lsp.Range
function M.jump(buffer, range)
  vim.lsp.util.show_document(
    { uri = vim.uri_from_bufnr(buffer), range = range },
    M.encoding(buffer),
    { reuse_win = true }
  )
end

return M
