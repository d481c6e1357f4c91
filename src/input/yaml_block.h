// Reads one item of a list in the block style that kubectl prints, many times quicker than libyaml.
// It gives the very tree that libyaml would, or declines: anchors, tags, comments, flow style, tabs, and any
// fault.
#pragma once

#include <string_view>

#include "base/document.h"

namespace berth {

struct ScannedItem {
  size_t bytes = 0;  // 0 if it is declined
  int lines = 0;
};

// text is valid UTF-8, and starts with the line of the item's dash, which stands at column. The item must be
// a map, and is declined unless text also holds the line after it and a few bytes more. The tree borrows from
// text.
ScannedItem scan_block_item(std::string_view text, int column, int first_line, Document& tree);

}  // namespace berth
