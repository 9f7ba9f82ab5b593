-- Indentation while typing. It reads only the line before, so it works in half-typed text.

local M = {}

---@param number integer
---@return string
local function code(number)
  return (vim.fn.getline(number):gsub("//.*", ""))
end

---@param number integer
---@return integer
function M.of_line(number)
  local previous = vim.fn.prevnonblank(number - 1)
  local indent = math.max(vim.fn.indent(previous), 0)
  if code(previous):find("[{(%[]%s*$") or code(previous):find("^%s*%^.*:%s*$") then
    indent = indent + vim.fn.shiftwidth()
  end
  if code(number):find("^%s*[})%]^]") then
    indent = indent - vim.fn.shiftwidth()
  end
  return math.max(indent, 0)
end

return M
