// The scalars of scan_block_item that are quoted or take several lines. Each function starts on the scalar's
// first line and leaves the cursor on the line after its last, or stuck. parent is the column of the map or
// list that holds it. The text is borrowed from the input, or stored in the document.
#pragma once

#include "base/document.h"
#include "input/yaml/yaml_lines.h"

namespace berth::input {

// The cursor is already on the second line.
std::string_view read_folded_plain(YamlLines& lines, std::string_view first_line, int parent,
                                   Document& document);
// These start at the quote, and at the |.
std::string_view read_quoted(YamlLines& lines, const char* at, int parent, Document& document);
std::string_view read_literal(YamlLines& lines, const char* at, int parent, Document& document);

}  // namespace berth::input
