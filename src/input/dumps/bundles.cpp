#include "input/dumps/bundles.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace berth::input {
namespace {

using Folders = std::span<const std::string_view>;

template <class Test>
std::optional<Kind> kind_that(Test holds) {
  const auto found = std::ranges::find_if(all_kinds(), holds);
  return found != all_kinds().end() ? std::optional(found->kind) : std::nullopt;
}

// Troubleshoot has the plural, at times with dashes, and three names of its own.
std::optional<Kind> troubleshoot_kind(std::string_view name) {
  if (name == "pvs") return Kind::PersistentVolume;
  if (name == "pvcs") return Kind::PersistentVolumeClaim;
  if (name == "resource-quota") return Kind::ResourceQuota;
  std::string plural(name);
  std::erase(plural, '-');
  return kind_that([&](const KindInfo& each) { return each.plural == plural; });
}

// parts are NAME or NAME/NAMESPACE, in cluster-resources.
BundledFile troubleshoot_file(Folders parts) {
  BundledFile file{.form = Dump::Form::SupportBundle};
  if (parts.empty() || parts.size() > 2) return file;
  const bool is_namespaced = parts.size() == 2;
  file.kind = troubleshoot_kind(parts[0]);
  if (file.kind && is_namespaced != (info(*file.kind).scope == KindInfo::Scope::Namespace)) file.kind.reset();
  if (is_namespaced) file.ns = parts[1];
  // People's own repositories have folders of this name too, but hardly with these.
  file.is_telltale = is_namespaced ? parts[0] == "auth-cani-list" || file.kind == Kind::Pod
                                   : parts[0] == "groups" || parts[0].ends_with("-errors");
  return file;
}

// parts are cluster/NAME or ns/NAMESPACE/NAME, in resources. NAME is GROUP_VERSION_PLURAL, or in early
// releases such as LimitRanges.
BundledFile sonobuoy_file(Folders parts) {
  const bool is_namespaced = parts.size() == 3 && parts[0] == "ns";
  if (!is_namespaced && (parts.size() != 2 || (parts[0] != "cluster" && parts[0] != "non-ns"))) return {};
  const std::string_view name = parts.back();
  const std::vector<std::string_view> words = split(name, '_');
  const bool is_early = words.size() == 1 && name != lower_case(name);
  BundledFile file{.form = Dump::Form::Sonobuoy, .ns = is_namespaced ? parts[1] : std::string_view()};
  if (!is_early && words.size() != 3) return file;
  const std::string plural = lower_case(words.back());
  file.kind = kind_that([&](const KindInfo& each) {
    if (each.plural != plural) return false;
    return is_early ||
           find_kind(std::string(words[0] == "core" ? "" : words[0]) + "/v1", each.name) == each.kind;
  });
  file.is_telltale = file.kind.has_value() || (!is_early && words[1].starts_with('v'));
  return file;
}

}  // namespace

BundledFile bundled_file(std::string_view path) {
  if (path.ends_with(".gz")) path = path.substr(0, path.rfind('.'));
  const bool is_json = path.ends_with(".json");
  const std::vector<std::string_view> parts = split(path.substr(0, path.rfind('.')), '/');
  // From the end, since the bundle may lie in a folder of any name.
  for (size_t at = parts.size(); at-- > 0;) {
    const Folders rest = Folders(parts).subspan(at + 1);
    BundledFile file = parts[at] == "cluster-resources" && !rest.empty()
                           ? troubleshoot_file(is_json ? rest : Folders())
                       : parts[at] == "resources" && is_json ? sonobuoy_file(rest)
                                                             : BundledFile();
    if (!file.form) continue;
    file.root = path.substr(0, static_cast<size_t>(parts[at].data() - path.data()));
    return file;
  }
  return {};
}

int64_t BundleContents::namespaces_with_pods() const {
  const auto found = listed_in_.find(Kind::Pod);
  return found != listed_in_.end() ? std::ssize(found->second) : 0;
}

// Either program can be kept to some namespaces, and Troubleshoot then saves only their Namespace objects.
// Every cluster has kube-public, for which nobody asks by name.
std::set<Kind> BundleContents::whole_kinds() const {
  const bool has_all_namespaces = listed_in_.contains(Kind::Namespace) && namespaces_.contains("kube-public");
  std::set<Kind> whole;
  for (const auto& [kind, listed] : listed_in_) {
    const bool is_whole = info(kind).scope == KindInfo::Scope::Namespace
                              ? has_all_namespaces && std::ranges::includes(listed, namespaces_)
                              : has_all_namespaces || kind != Kind::Namespace;
    if (is_whole) whole.insert(kind);
  }
  return whole;
}

}  // namespace berth::input
