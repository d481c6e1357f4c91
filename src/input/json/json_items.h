// The ordinary items of a List in JSON, for read_ahead.
#pragma once

#include "input/bytes/text_stream.h"
#include "input/json/json.h"
#include "input/read_ahead.h"

namespace berth::input {

// The window starts at the item's brace, and is not consumed. The item's bytes reach up to the next one's
// brace. False if it is large, malformed or the last.
bool parse_json_item(TextStream& text, JsonParser& parser, ParsedItem& item);

}  // namespace berth::input
