// Reads one item of a list, or one document, in the block style that kubectl prints, many times quicker than
// libyaml.
//
// The idea: in that style a line's indentation and first bytes tell all. A line is `- `, `key:` or `key:
// value`, and a block ends at the first line that is indented less. So the scanner descends by columns, with
// no tokens and no look-ahead, and its text stays where it is. At anything else (anchors, tags, comments,
// flow style, tabs, any fault) the cursor sticks. A stuck cursor is indented less than any line, so every
// open block ends by itself, and no step needs an error path.
//
// The invariant: it gives the very tree and lines that libyaml would, for whole lines that are followed by
// the next item, a key of the List or `---`; or it declines, and libyaml reads the same bytes. It never
// refuses input, so declining more is always safe. tests/input/list_items_test.cpp holds it to libyaml on
// edited text.
#pragma once

#include <string_view>

#include "base/document.h"
#include "input/room.h"

namespace berth::input {

struct ScannedItem {
  size_t bytes = 0;  // 0 if it is declined
  int lines = 0;
};

// text is valid UTF-8, and starts with the line of the item's dash, which stands at column. The item must be
// a map, and is declined unless text also holds the line after it and a few bytes more. The tree borrows from
// text.
ScannedItem scan_block_item(std::string_view text, int column, int first_line, Document& tree);
// The same for text that starts with a line of `---`, up to the next such line. Comments may come first.
ScannedItem scan_block_document(std::string_view text, int first_line, Document& tree);

}  // namespace berth::input
