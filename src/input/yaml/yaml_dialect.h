// kubectl takes three things that libyaml refuses: a comment right after ---, the escape \' in double quotes,
// and unquoted text that ends in a colon inside brackets. A mark gets each past libyaml, wherever it stands,
// and is taken out of the scalars again.
#pragma once

#include "input/room.h"

#include <string>
#include <string_view>

namespace berth::input {

// No byte grows to more than this.
constexpr size_t kMostMarkedBytes = 6;

// Marks the text from that offset on. True if it now needs without_marks().
bool add_marks(std::string& text, size_t from);
std::string without_marks(std::string_view text);

}  // namespace berth::input
