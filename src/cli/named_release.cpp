#include "cli/named_release.h"

#include <cassert>

#include "base/format.h"

namespace berth::cli {

std::string NamedRelease::in_json(std::string report) const {
  const size_t end = report.rfind('}');
  assert(end != std::string::npos && end > 1);
  report.insert(end, fmt::format(R"(,"kubernetesVersion":"{}")", release.followed().text()));
  return report;
}

std::string NamedRelease::in_text(std::string report) const {
  if (!release.is_assumed())
    report += fmt::format("By the rules of Kubernetes {} (from {}).\n", release.followed().text(),
                          release.source_text());
  return report;
}

}  // namespace berth::cli
