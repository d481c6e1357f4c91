#include "input/dumps/dump.h"

#include <bitset>

#include "input/bytes/files.h"
#include "input/dumps/must_gather.h"

namespace berth::input {
namespace {

// An archive's files come in any order, so only its end tells whether a stray file was a must-gather's.
class ClusterReader {
 public:
  explicit ClusterReader(ObjectVisitor visitor) : visitor_(visitor) {}

  Result<Coverage> read(const std::string& path) {
    const Result<> visited = visit_files(path, [this](const InputFile& file) { return read_file(file); });
    if (!is_must_gather_ && !coverage_.passed_over.empty() && (visited || visited.error().source.line > 0))
      return fail(coverage_.passed_over.front());
    if (!visited) return fail(visited.error());
    for (const KindInfo& each : all_kinds()) {
      if (kinds_.test(static_cast<size_t>(each.kind))) coverage_.kinds.insert(each.kind);
    }
    if (is_must_gather_) {
      coverage_.dump = Dump{Dump::Form::MustGather, std::ssize(gathered_namespaces_)};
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

    bool matters = !file.found || place.kind;
    const InputOptions options{
        .are_stored = true, .on_list = [this](auto api_version, auto kind) { note_list(api_version, kind); }};
    Result<> read = read_objects(file, options, [&](const InputObject& input) {
      if (input.object) kinds_.set(static_cast<size_t>(input.object->kind));
      Result<> visited = visitor_(input);
      matters = matters || input.object || !visited;
      return visited;
    });
    if (read || matters) return read;
    coverage_.passed_over.push_back(read.error());
    return {};
  }

  void note_list(std::string_view api_version, std::string_view name) {
    const std::optional<Kind> kind = find_kind(api_version, name);
    if (kind) kinds_.set(static_cast<size_t>(*kind));
    coverage_.has_list = true;
    // cluster-info dump gives one of each for every namespace.
    if (kind == Kind::Pod) ++pod_lists_;
    if (name == "Event") has_event_list_ = true;
  }

  ObjectVisitor visitor_;
  Coverage coverage_;
  std::bitset<kKindCount> kinds_;
  bool is_must_gather_ = false;
  std::set<std::string> gathered_namespaces_;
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
  return ClusterReader(visitor).read(path);
}

}  // namespace berth::input
