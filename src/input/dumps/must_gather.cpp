#include "input/dumps/must_gather.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace berth::input {
namespace {

using PathParts = std::span<const std::string_view>;

// parts are GROUP/PLURAL or GROUP/PLURAL/NAME.
GatheredFile resource_file(PathParts parts, std::string_view ns) {
  if (parts.size() != 2 && parts.size() != 3) return {};
  const std::string_view group = parts[0] == "core" ? "" : parts[0];
  GatheredFile file{.ns = ns};
  for (const KindInfo& each : all_kinds()) {
    if (each.plural == parts[1] && find_kind(std::string(group) + "/v1", each.name)) file.kind = each.kind;
  }
  // Other folders are not the gatherer's.
  file.holds_resources = file.kind || group.empty() || group.find('.') != std::string_view::npos;
  file.is_telltale = file.holds_resources && (ns.empty() || (group.empty() && file.kind));
  return file;
}

// parts start with the namespace's name.
GatheredFile namespaced_file(PathParts parts) {
  if (parts.size() == 2 && parts[0] == parts[1]) return {true, Kind::Namespace, parts[0]};
  if (parts.size() == 4 && parts[1] == "pods" && parts[2] == parts[3]) return {true, Kind::Pod, parts[0]};
  return parts.empty() ? GatheredFile() : resource_file(parts.subspan(1), parts[0]);
}

}  // namespace

GatheredFile gathered_file(std::string_view path) {
  if (path.ends_with(".gz")) path = path.substr(0, path.rfind('.'));
  const std::vector<std::string_view> parts = split(path.substr(0, path.rfind('.')), '/');
  for (size_t at = 0; at < parts.size(); ++at) {
    const PathParts rest = PathParts(parts).subspan(at + 1);
    const GatheredFile file = parts[at] == "namespaces"                 ? namespaced_file(rest)
                              : parts[at] == "cluster-scoped-resources" ? resource_file(rest, {})
                                                                        : GatheredFile();
    if (file.holds_resources) return file;
  }
  return {};
}

}  // namespace berth::input
