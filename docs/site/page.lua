-- A Pandoc filter that turns the Markdown file named by PAGE into a page for Doxygen.
--
-- Headings become Doxygen's sections, for its tree and its search. All else goes through as HTML.
-- docs/README.md gives the tree: each of its sections is a part, over the pages that it links to.

local CONTENTS = "docs/README.md"
local source = os.getenv("PAGE")

local function words_of(variable)
  local words = pandoc.List()
  for word in os.getenv(variable):gmatch("%S+") do words:insert(word) end
  return words
end
local pages, headers = words_of("PAGES"), words_of("HEADERS")

local function read(path)
  local file = io.open(path, "rb")
  if not file then return nil end
  local text = file:read("a")
  file:close()
  return text or false -- A directory opens, but cannot be read.
end

local function blocks_of(path)
  return pandoc.read(read(path), "gfm").blocks
end

local function directory_of(path)
  return path:match("^(.*/)") or ""
end

-- Returns the path from the repository's root of a link in the file `from`.
local function resolve(from, link)
  local parts = {}
  for part in (directory_of(from) .. link):gmatch("[^/]+") do
    if part == ".." then table.remove(parts) elseif part ~= "." then table.insert(parts, part) end
  end
  local path = table.concat(parts, "/")
  return pages:includes(path .. "/README.md") and path .. "/README.md" or path
end

local function page_id(path)
  if path == "README.md" or path == CONTENTS then return "index" end
  return (path:gsub("/README%.md$", ""):gsub("%.md$", ""):gsub("^docs/", ""):gsub("%W", "-"):lower())
end

local function anchor_id(path, anchor)
  return page_id(path) .. "--" .. anchor:gsub("%W", "-")
end

-- Doxygen names a header's page after the file, and after its directory too where names clash.
local function header_page(path)
  local name = path:match("[^/]+/lab%.h$") or path:match("[^/]+$")
  return name:gsub("_", "__"):gsub("/", "_2"):gsub("%.", "_8") .. ".html"
end

-- Copies a file into the site. With .txt, a browser shows a source instead of saving it.
local function publish(path, content)
  local is_image = path:match("%.svg$") or path:match("%.png$")
  local name = path:gsub("/", "-") .. (is_image and "" or ".txt")
  local file = assert(io.open(os.getenv("SITE") .. "/" .. name, "wb"))
  assert(file:write(content))
  file:close()
  return name
end

-- Returns where a link leads in the site, or nil for a directory or an answer, which stay out of it.
local function address_of(link)
  if link:match("^%a+:") then return link end
  local file, anchor = link:match("^([^#]*)#?(.*)$")
  local path = file == "" and source or resolve(source, file)
  if pages:includes(path) then
    return page_id(path) .. ".html" .. (anchor == "" and "" or "#" .. anchor_id(path, anchor))
  end
  if headers:includes(path) then return header_page(path) end
  local content = read(path)
  if content == nil then return link end -- The check of the finished site reports it.
  if content and not path:match("^solutions/") then return publish(path, content) end
end

local inline_filter = {
  Link = function(link)
    local address = address_of(link.target)
    return address and pandoc.Link(link.content, address) or link.content
  end,
  Image = function(image)
    return pandoc.Image(image.caption, address_of(image.src))
  end,
  CodeBlock = function(code)
    if code.classes[1] == "cuda" then code.classes = { "cpp" } end
    return code
  end,
}

local function raw(format, ...)
  return pandoc.RawBlock("html", format:format(...))
end

local function title_of(header)
  return (pandoc.utils.stringify(header):gsub("[\\@<>&#%%]", "\\%0"))
end

-- Returns the pages that some blocks of the file `from` link to, in order.
local function linked_pages(from, blocks)
  local found = pandoc.List()
  pandoc.walk_block(pandoc.Div(blocks), {
    Link = function(link)
      local path = resolve(from, link.target)
      if pages:includes(path) and not found:includes(path) then found:insert(path) end
    end,
  })
  return found
end

-- Splits blocks at each heading of `level` or above, and drops what comes before the first.
local function split(blocks, level)
  local pieces = {}
  for _, block in ipairs(blocks) do
    if block.t == "Header" and block.level <= level then
      table.insert(pieces, { header = block, blocks = pandoc.List() })
    elseif #pieces > 0 then
      pieces[#pieces].blocks:insert(block)
    end
  end
  return pieces
end

local function parts_of_contents()
  local parts = split(blocks_of(CONTENTS), 2)
  table.remove(parts, 1) -- The title.
  for _, part in ipairs(parts) do part.id = "part-" .. part.header.identifier end
  return parts
end

local function add_html(out, blocks)
  out:insert(raw('\\htmlonly[block]\n<div class="page">'))
  out:extend(pandoc.walk_block(pandoc.Div(blocks), inline_filter).content)
  out:insert(raw("</div>\n\\endhtmlonly"))
end

-- \subpage places a page in the tree. The text already links to it, so this link is hidden.
local function add_children(out, ids)
  if #ids == 0 then return end
  out:insert(raw('<div style="display: none">\n\\subpage %s\n</div>', table.concat(ids, "\n\\subpage ")))
end

local function children()
  if source == "README.md" then
    return pandoc.List(parts_of_contents()):map(function(part) return part.id end)
  end
  if not source:match("^docs/.+/README%.md$") then return {} end
  return pages:filter(function(path) return path ~= source and directory_of(path) == directory_of(source) end)
    :map(page_id)
end

local function quoted(text)
  return '"' .. text:gsub("%s+", " "):gsub('[\\"]', "\\%0") .. '"'
end

-- Adds a section to the list that search.js reads.
local function add_to_index(address, title, blocks)
  local words = {}
  local function keep(element) table.insert(words, element.text) end
  pandoc.walk_block(pandoc.Div(blocks), { Str = keep, Code = keep, CodeBlock = keep })
  local file = assert(io.open(os.getenv("SITE") .. "/sections.js", "a"))
  file:write(("SECTIONS.push({address: %s, title: %s, text: %s});\n"):format(
    quoted(address), quoted(title), quoted(table.concat(words, " "))))
  file:close()
end

local function add_page(out, blocks)
  local page_title = pandoc.utils.stringify(split(blocks, 3)[1].header)
  for index, piece in ipairs(split(blocks, 3)) do
    local header = piece.header
    local id = anchor_id(source, header.identifier)
    if index > 1 then
      out:insert(raw("\\%s %s %s", header.level == 3 and "subsection" or "section", id, title_of(header)))
    elseif source == "README.md" then
      out:insert(raw("\\mainpage %s", title_of(header)))
    else
      out:insert(raw("\\page %s %s", page_id(source), title_of(header)))
    end
    add_html(out, piece.blocks)
    add_to_index(page_id(source) .. ".html" .. (index > 1 and "#" .. id or ""),
      page_title .. (index > 1 and " › " .. pandoc.utils.stringify(header) or ""), piece.blocks)
  end
  out:insert(raw('\\htmlonly[block]\n<script src="search.js"></script>\n\\endhtmlonly'))
  add_children(out, children())
end

local function add_parts(out)
  for _, part in ipairs(parts_of_contents()) do
    out:insert(raw("\\page %s %s", part.id, title_of(part.header)))
    add_html(out, part.blocks)
    add_children(out, linked_pages(CONTENTS, part.blocks):map(page_id))
  end
end

function Pandoc(document)
  local out = pandoc.List()
  if source == "docs/commands.md" then
    document.blocks:extend(blocks_of(os.getenv("SITE_WORK") .. "/help.md"))
  end
  if source == CONTENTS then add_parts(out) else add_page(out, document.blocks) end
  return pandoc.Pandoc(out)
end
