-- Shows what passes do as a diff in a new tab page.

local scratch = require("mlir-analyzer.scratch")
local server = require("mlir-analyzer.server")

local M = {}

---@class mlir_analyzer.Pipeline
---@field pipeline string
---@field description string

---@class mlir_analyzer.Diff
---@field title string
---@field before string
---@field after string
---@field edits? lsp.TextEdit[] Absent for a diff between two IR dumps.

---@param diff mlir_analyzer.Diff
---@param apply? fun()
local function show(diff, apply)
  if diff.before == diff.after then
    return vim.notify(diff.title .. " changes nothing")
  end
  local keys = apply and "  (:MlirApply applies, q closes)" or "  (q closes)"
  for _, side in ipairs({ { "tabnew", "Before", diff.before }, { "rightbelow vnew", diff.title .. keys, diff.after } }) do
    scratch.open(side[1], side[2], vim.split(side[3], "\r?\n", { trimempty = true }), "tabclose")
    require("mlir-analyzer.treesitter").attach(vim.api.nvim_get_current_buf())
    vim.cmd.diffthis()
    if apply then
      vim.api.nvim_buf_create_user_command(0, "MlirApply", apply, { desc = "Apply the previewed passes" })
    end
  end
end

---@param pipeline string
---@param position? lsp.Position
local function run(pipeline, position)
  local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  local version = vim.b[buffer].changedtick
  server.request("previewPipeline", { pipeline = pipeline, position = position }, function(diff)
    show(diff, function()
      if not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= version then
        return server.report("the file has changed; preview the passes again")
      end
      vim.cmd.tabclose()
      vim.fn.win_gotoid(window)
      vim.lsp.util.apply_text_edits(diff.edits, buffer, server.encoding(buffer))
    end)
  end)
end

--- Previews a pipeline on the function at `position`, or without one on the file. Asks for an empty pipeline.
---@param pipeline string
---@param position? lsp.Position
function M.preview(pipeline, position)
  if pipeline ~= "" then
    return run(pipeline, position)
  end
  server.request("pipelines", {}, function(pipelines)
    vim.ui.select(pipelines, {
      prompt = "Pipeline",
      ---@param item mlir_analyzer.Pipeline
      format_item = function(item)
        return ("%-40s %s"):format(item.pipeline, item.description)
      end,
    }, function(choice)
      if choice then
        run(choice.pipeline, position)
      end
    end)
  end)
end

--- Shows what the pass of the IR dump at `position` changed.
---@param position lsp.Position
function M.show_dump_diff(position)
  server.request("dumpDiff", { position = position }, show)
end

--- Completes a pass on the command line.
---@param typed string
---@return string[]
function M.complete(typed)
  local matches ---@type string[]?
  server.request("pipelines", {}, function(pipelines)
    matches = {}
    for _, item in ipairs(pipelines) do
      if item.pipeline:find(typed, 1, true) then
        table.insert(matches, item.pipeline)
      end
    end
  end)
  vim.wait(1000, function()
    return matches ~= nil
  end, 5)
  return matches or {}
end

return M
