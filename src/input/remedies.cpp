#include "input/remedies.h"

#include "base/text.h"

namespace berth {

std::string_view remedy_for_line(std::string_view line) {
  if (line.find("{{") != std::string_view::npos) return "; is this a template that has not been rendered?";
  if (line.find('\t') < line.find_first_not_of(" \t")) return "; indent with spaces, not tabs";
  if (trim(line).starts_with("```")) return "; remove the lines of backticks";
  if (trim(line).starts_with("//")) return "; remove the // comments";
  if (line.find("\u00a0") != std::string_view::npos) return "; replace the no-break spaces with plain ones";
  return {};
}

}  // namespace berth
