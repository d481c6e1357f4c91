// Flags that several commands take.
#pragma once

#include "cli/command.h"

namespace berth::cli {

// Appends flags. Help lists those with a heading apart, under it.
void add_flags(std::vector<Flag>& flags, std::vector<Flag> more, std::string_view heading = {});

void add_kubeconfig_flags(std::vector<Flag>& flags, std::string& file, std::string& context);
Flag output_flag(std::string& format, std::vector<std::string> formats);

}  // namespace berth::cli
