-- Read-only windows for text that is no file.

local M = {}

--- Opens `lines` in a new window, which `q` closes with `close`.
---@param open string The command that makes the window.
---@param title string
---@param lines string[]
---@param close string
function M.open(open, title, lines, close)
  vim.cmd(open)
  local buffer = vim.api.nvim_get_current_buf()
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo.buftype = "nofile"
  vim.bo.bufhidden = "wipe"
  vim.bo.buflisted = false
  vim.bo.modifiable = false
  vim.wo[0][0].winbar = title:gsub("%%", "%%%%")
  vim.keymap.set("n", "q", "<Cmd>" .. close .. "<CR>", { buffer = buffer, desc = "Close" })
end

return M
