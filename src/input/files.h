// The files that a path on the command line stands for.
#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace berth {

// A file or "-" stands for itself. A directory stands for the .yaml, .yml and .json files under it, gzipped
// or not, in order of name and without hidden ones; it is an error if there are none.
Result<std::vector<std::string>> list_files(const std::string& path);

}  // namespace berth
