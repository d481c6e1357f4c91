#include "input/dumps/dump.h"

#include <bitset>
#include <filesystem>
#include <tuple>
#include <utility>

#include "input/bytes/files.h"
#include "input/dumps/bundles.h"
#include "input/dumps/must_gather.h"

namespace berth::input {
namespace {

// The root of a bundle at the path, by the names of its files alone. What cannot be read twice is not looked
// at.
std::optional<std::string> find_bundle_root(const std::string& path) {
  std::optional<std::string> root;
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
    return root;
  // An error ends the walk. Any other comes again when the files are read.
  std::ignore = visit_files(path, [&](const InputFile& file) -> Result<> {
    const BundledFile bundled = bundled_file(file.name);
    if (!bundled.is_telltale) return {};
    root = bundled.root;
    return fail("");
  });
  return root;
}

// An archive's files come in any order, so only its end tells whether a stray file was a dump's.
class ClusterReader {
 public:
  ClusterReader(const std::string& path, ObjectVisitor visitor) : path_(path), visitor_(visitor) {}

  Result<Coverage> read() {
    const Result<> visited = visit_files(path_, [this](const InputFile& file) { return read_file(file); });
    if (!is_must_gather_ && !bundle_form_ && first_stray_ && (visited || visited.error().source.line > 0))
      return fail(*first_stray_);
    if (!visited) return fail(visited.error());
    for (const KindInfo& each : all_kinds()) {
      if (kinds_.test(static_cast<size_t>(each.kind))) coverage_.kinds.insert(each.kind);
    }
    if (is_must_gather_) {
      coverage_.dump = Dump{Dump::Form::MustGather, std::ssize(gathered_namespaces_)};
    } else if (bundle_form_) {
      coverage_.whole_in_dump = bundle_.whole_kinds();
      coverage_.dump =
          Dump{*bundle_form_, bundle_.namespaces_with_pods(), coverage_.whole_in_dump.contains(Kind::Pod)};
    } else if (has_event_list_ && pod_lists_ > 0) {
      coverage_.dump = Dump{Dump::Form::ClusterInfo, pod_lists_};
    }
    return std::move(coverage_);
  }

 private:
  Result<> read_file(const InputFile& file) {
    const GatheredFile place = file.found ? gathered_file(file.name) : GatheredFile();
    is_must_gather_ = is_must_gather_ || place.is_telltale;
    // Events, ConfigMaps and custom resources are most of a gather.
    if (is_must_gather_ && place.holds_resources && !place.kind) return {};
    if (place.kind == Kind::Pod) gathered_namespaces_.emplace(place.ns);

    const BundledFile bundled = bundled_file(file.name);
    if (file.found && bundled.is_telltale) {
      bundle_form_ = bundled.form;
      bundle_root_ = bundled.root;
    }

    bool matters = !file.found || place.kind || bundled.kind;
    const auto on_list = [&](std::string_view api_version, std::string_view kind) {
      note_list(api_version, kind);
      if (bundled.kind) bundle_.note_list(bundled);
    };
    const InputOptions options{.are_stored = true, .implied_kind = bundled.kind, .on_list = on_list};
    Result<> read = read_objects(file, options, [&](const InputObject& input) -> Result<> {
      if (file.found && !bundled.form && is_copied_manifest(file, input))
        return fail("it is a manifest, and not one of the cluster's objects");
      if (input.object) kinds_.set(static_cast<size_t>(input.object->kind));
      if (input.object && bundled.kind == Kind::Namespace) bundle_.note_namespace(input.object->meta.name);
      Result<> visited = visitor_(input);
      matters = matters || input.object || !visited;
      return visited;
    });
    if (read || matters) return read;
    if (!first_stray_) first_stray_ = read.error();
    // A bundle's folder of resources always has files that are no objects.
    if (!bundled.form) coverage_.passed_over.push_back(read.error());
    return {};
  }

  // A bundle's collectors and plugins copy any file into their folders, such as a static pod's, which must
  // not pass for a Pending pod. A stored object has a uid, so only hand-written input is looked through
  // twice.
  bool is_copied_manifest(const InputFile& file, const InputObject& input) {
    if (!input.object || !input.object->meta.uid.empty() || is_must_gather_) return false;
    if (!bundle_root_ && !std::exchange(looked_ahead_, true)) bundle_root_ = find_bundle_root(path_);
    return bundle_root_ && file.name.starts_with(*bundle_root_) &&
           file.name.find('/', bundle_root_->size()) != std::string::npos;
  }

  void note_list(std::string_view api_version, std::string_view name) {
    const std::optional<Kind> kind = find_kind(api_version, name);
    if (kind) kinds_.set(static_cast<size_t>(*kind));
    coverage_.has_list = true;
    // cluster-info dump gives one of each for every namespace.
    if (kind == Kind::Pod) ++pod_lists_;
    if (name == "Event") has_event_list_ = true;
  }

  const std::string& path_;
  ObjectVisitor visitor_;
  Coverage coverage_;
  std::bitset<kKindCount> kinds_;
  bool is_must_gather_ = false;
  std::set<std::string> gathered_namespaces_;
  std::optional<Dump::Form> bundle_form_;
  std::optional<std::string> bundle_root_;
  bool looked_ahead_ = false;
  BundleContents bundle_;
  std::optional<Error> first_stray_;
  bool has_event_list_ = false;
  int64_t pod_lists_ = 0;
};

}  // namespace

void NamespaceReach::note(const InputObject& input) {
  if (!input.object || has_more_) return;
  if (input.object->kind == Kind::Node)
    has_kubelet_ = has_kubelet_ || !input.tree["status"]["nodeInfo"]["bootID"].text().empty();
  if (input.object->kind != Kind::Pod) return;
  if (first_.empty()) first_ = input.object->meta.ns;
  has_more_ = input.object->meta.ns != first_ || first_ == "kube-system";
}

std::optional<Dump> NamespaceReach::dump() const {
  if (!has_kubelet_ || first_.empty() || has_more_) return std::nullopt;
  return Dump{Dump::Form::OneNamespace, 1};
}

Result<Coverage> read_cluster_objects(const std::string& path, ObjectVisitor visitor) {
  return ClusterReader(path, visitor).read();
}

}  // namespace berth::input
