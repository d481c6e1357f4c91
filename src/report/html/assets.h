// page.css, and the files of scripts/ as one. cmake/embed.cmake defines them.
#pragma once

#include <string_view>

namespace berth {

std::string_view page_style();
std::string_view page_script();

}  // namespace berth
