-- Uses the model in the current folder as a person would, and prints what that person would see.
local seen = {}
vim.notify = function(message) seen.run = message end

local function wait(what, condition)
  assert(vim.wait(300000, condition, 20), "There is no " .. what)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

vim.cmd.edit("model.psl")
wait("diagnostic", function() return #errors() > 0 end)
local found = errors()[1]
seen.code = found.code
seen.underlined = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]

vim.api.nvim_buf_set_text(0, found.lnum, found.col, found.end_lnum, found.end_col, { "X" })
wait("end to the diagnostic", function() return #errors() == 0 end)
vim.cmd.PslRun()
wait("result", function() return seen.run ~= nil end)

vim.fn.search("Heard")
local row, column = unpack(vim.api.nvim_win_get_cursor(0))
wait("colour", function() return #(vim.lsp.semantic_tokens.get_at_pos(0, row - 1, column) or {}) > 0 end)
seen.colour = vim.lsp.semantic_tokens.get_at_pos(0, row - 1, column)[1].type
wait("hint", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
seen.hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label

vim.cmd.normal("K")
wait("hover", function() return vim.b.lsp_floating_preview ~= nil end)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(vim.b.lsp_floating_preview), 0, -1, false), "\n")

vim.lsp.buf.rename("Understood")
wait("rename", function() return vim.api.nvim_get_current_line():find("Understood") ~= nil end)
seen.line = vim.api.nvim_get_current_line()
seen.config = table.concat(vim.fn.getbufline("config.json", 1, "$"))

io.stdout:write(vim.json.encode(seen))
