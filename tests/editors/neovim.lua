-- What a user does in Neovim, for test_neovim.py.

local function open(name)
  vim.cmd.edit(name)
end

local function get_flagged_words()
  local diagnostics = vim.diagnostic.get(0)
  table.sort(diagnostics, function(a, b)
    return a.lnum < b.lnum or (a.lnum == b.lnum and a.col < b.col)
  end)
  return vim.tbl_map(function(d)
    return vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
  end, diagnostics)
end

-- Waits until exactly these words are underlined.
local function expect_flagged(words)
  local matched = vim.wait(60000, function()
    return vim.deep_equal(get_flagged_words(), words)
  end, 50)
  assert(matched, "expected " .. vim.inspect(words) .. ", saw " .. vim.inspect(get_flagged_words()))
end

-- Opens the code action menu on a word, and picks from it. Returns the titles that it held.
local function choose_action(word, title)
  local offered
  vim.ui.select = function(items, _, pick)
    offered = {}
    for _, item in ipairs(items) do
      offered[item.action.title] = item
    end
    pick(offered[title])
  end
  assert(vim.fn.search(word, "cw") > 0)
  vim.lsp.buf.code_action()
  vim.wait(60000, function()
    return offered ~= nil
  end, 50)
  assert(offered and offered[title], "offered " .. vim.inspect(vim.tbl_keys(offered or {})))
  return vim.tbl_keys(offered)
end

-- Waits until the server has answered all that was sent to it, and Neovim has acted on what it said.
local function wait_for_server()
  local client
  assert(vim.wait(60000, function()
    client = vim.lsp.get_clients({ name = "meant" })[1]
    return client ~= nil
  end, 50))
  local params = vim.lsp.util.make_range_params(0, "utf-8")
  params.context = { diagnostics = {}, only = { "source.fixAll" } }
  for _ = 1, 3 do
    assert(client:request_sync("textDocument/codeAction", params, 60000, 0))
  end
end

local function has_default_K()
  return vim.fn.maparg("K", "n") == ""
end

-- Presses K on a word, and returns the text of the window that opens.
local function press_K(word)
  assert(vim.fn.search(word, "cw") > 0)
  vim.cmd.normal("K")
  assert(vim.wait(60000, function()
    return vim.b.lsp_floating_preview ~= nil
  end, 50))
  local buffer = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end
