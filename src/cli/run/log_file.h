// A file that lines are appended to. It follows rotation, whether the file is moved, deleted or truncated.
#pragma once

#include <memory>
#include <string>

#include "cli/room.h"
#include "live/records/line_log.h"

namespace berth::cli {

// Creates the file if need be. A pipe or a device will do too, and "-" is standard output.
Result<std::unique_ptr<LineLog>> open_log_file(const std::string& path);

}  // namespace berth::cli
