// page.css, and the files of scripts/ as one. cmake/embed.cmake defines them.
#pragma once

#include "report/room.h"

#include <string_view>

namespace berth::report {

std::string_view page_style();
std::string_view page_script();

}  // namespace berth::report
