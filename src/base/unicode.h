// Which characters a reader would not see as they are.
#pragma once

#include <string_view>

namespace berth::base {

// Of one whole UTF-8 character, as utf8_size() measures it.
char32_t code_point(std::string_view character);

// Whether it has no glyph, or changes how the text around it is shown: Unicode's controls, format characters,
// line and paragraph separators and default ignorables, and the two code points that XML cannot hold.
bool is_invisible(char32_t code);

}  // namespace berth::base
