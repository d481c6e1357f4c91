// The usual ways in which a file gets spoilt on its way from a template, a chat or a web page.
#pragma once

#include <string_view>

namespace berth {

// "; " and advice, if the text shows one of them; otherwise nothing.
std::string_view remedy_for_line(std::string_view line);

}  // namespace berth
