#include "analysis/pod_choice.h"

#include "analysis/stored_pod_sets.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/simulated_api_server.h"

namespace berth::analysis {
namespace {

Result<PodPtr> find_anywhere(const ClusterSnapshot& snapshot, const ObjectKey& key, bool only_in_namespace) {
  std::vector<PodPtr> all = snapshot.waiting();
  snapshot.cluster().pods().for_each([&all](const PodInfo& pod) { all.push_back(pod.pod); });
  std::vector<std::string> namesakes;
  std::vector<std::string_view> names;
  PodPtr found;
  for (const PodPtr& pod : all) {
    if (!only_in_namespace || pod->meta.ns == key.ns) names.push_back(pod->meta.name.view());
    if (pod->meta.name != key.name) continue;
    found = pod;
    namesakes.push_back(pod->meta.key().text());
  }
  if (namesakes.size() == 1 && !only_in_namespace) return found;
  std::ranges::sort(namesakes);
  std::ranges::sort(names);
  const std::string hint = namesakes.empty() ? did_you_mean(key.name.view(), names)
                                             : "; did you mean " + join(namesakes, " or ") + "?";
  return fail(
      fmt::format("there is no pod {}{}", only_in_namespace || found ? key.text() : key.name.str(), hint));
}

bool is_pod_word(std::string_view word) { return word == "pod" || word == "pods" || word == "po"; }

PodSubject applied_subject(const Manifest& manifest) {
  return {manifest.is_stored_pod() ? as<Pod>(manifest.object) : nullptr, manifest, true};
}

// Its Pending pods; or else the pod that it lacks; or else one that runs.
std::vector<PodSubject> subjects_of(ClusterSnapshot& snapshot, const Manifest& manifest) {
  const WorkloadPtr workload = as<WorkloadResource>(manifest.object);
  const Cluster::Transaction transaction(snapshot.cluster());
  const Revision revision(snapshot.cluster(), workload);
  std::vector<PodSubject> pending;
  std::vector<PodPtr> running;
  for (const ReplicaPtr& replica : SimulatedApiServer(snapshot).pods_of(*workload)) {
    if (replica->node.empty()) {
      pending.push_back({replica->pod});
    } else if (revision.includes(*replica->pod)) {
      running.push_back(replica->pod);
    }
  }
  if (!pending.empty()) return pending;
  const int64_t wanted = controller_type(workload->kind) == ControllerType::DaemonSet
                             ? std::ssize(daemon_nodes(snapshot.cluster(), snapshot.settings(), revision))
                             : revision.replicas();
  if (running.empty() || std::ssize(running) < wanted) return {{.manifest = manifest}};
  return {{running.front()}};
}

bool is_spare_set(const Manifest& manifest) {
  return manifest.expansion && operated_set(*manifest.object)->is_spare;
}

// None unless the text is KIND/NAME for a custom resource. A namespace may be called "kafka".
Result<std::vector<PodSubject>> find_operated(ClusterSnapshot& snapshot, std::string_view text,
                                              const PodChoice& choice) {
  const size_t slash = text.find('/');
  const std::string_view word = text.substr(0, slash);
  const ObjectKey key{choice.ns, Symbol(text.substr(slash + 1))};
  std::vector<PodSubject> subjects;
  if (slash == std::string_view::npos || snapshot.find_pod({Symbol(word), key.name})) return subjects;
  for (const Manifest& each : choice.applied) {
    const bool is_near = !choice.only_in_namespace || each.object->meta.ns == key.ns;
    if (is_set_of(snapshot, *each.object, word, key.name) && is_near && !is_spare_set(each))
      subjects.push_back(applied_subject(each));
  }
  if (!subjects.empty()) return subjects;
  return find_stored_sets(snapshot, word, key, choice.only_in_namespace)
      .map([&](const std::vector<Manifest>& sets) {
        for (const Manifest& set : sets) {
          if (!is_spare_set(set)) std::ranges::move(subjects_of(snapshot, set), std::back_inserter(subjects));
        }
        return subjects;
      });
}

Result<std::vector<PodSubject>> find_named(ClusterSnapshot& snapshot, std::string_view text,
                                           const PodChoice& choice) {
  if (auto operated = find_operated(snapshot, text, choice); !operated || !operated->empty()) return operated;
  const auto [kind, key, only_in_namespace] = parse_subject_name(snapshot, text, choice);
  std::vector<PodSubject> subjects;
  for (const Manifest& each : choice.applied) {
    if (each.object->kind != kind.value_or(Kind::Pod) || each.object->meta.name != key.name) continue;
    if (each.object->meta.ns == key.ns) return std::vector{applied_subject(each)};
    if (!only_in_namespace) subjects.push_back(applied_subject(each));
  }
  if (!subjects.empty()) return subjects;
  if (kind) {
    return find_workload(snapshot.cluster(), *kind, key, only_in_namespace)
        .map([&](const WorkloadPtr& workload) { return subjects_of(snapshot, {workload}); });
  }
  if (PodPtr pod = snapshot.find_pod(key)) return std::vector<PodSubject>{{pod}};
  return find_anywhere(snapshot, key, only_in_namespace).map([](const PodPtr& pod) {
    return std::vector<PodSubject>{{pod}};
  });
}

}  // namespace

std::optional<Kind> workload_kind(std::string_view word) {
  const std::string name = lower_case(word.substr(0, word.find('.')));
  for (const WorkloadKind& each : workload_kinds()) {
    const KindInfo& kind = info(each.kind);
    if ((!name.empty() && name == each.short_name) || name == kind.plural || name == lower_case(kind.name))
      return each.kind;
  }
  return std::nullopt;
}

Result<WorkloadPtr> find_workload(const Cluster& cluster, Kind kind, const ObjectKey& key,
                                  bool only_in_namespace) {
  const ObjectStore& objects = cluster.objects();
  if (const ObjectPtr found = objects.find(kind, key)) return as<WorkloadResource>(found);
  std::vector<ObjectPtr> namesakes;
  std::vector<std::string_view> names;
  for (const auto& [other, object] : objects.all(kind)) {
    if (other.name == key.name) namesakes.push_back(object);
    if (other.ns == key.ns) names.push_back(other.name.view());
  }
  if (namesakes.size() == 1 && !only_in_namespace) return as<WorkloadResource>(namesakes.front());
  return fail(
      fmt::format("there is no {} {}{}", info(kind).name, key.text(),
                  namesakes.empty() ? did_you_mean(key.name.view(), names) : "; name its namespace with -n"));
}

SubjectName parse_subject_name(const ClusterSnapshot& snapshot, std::string_view text,
                               const PodChoice& choice) {
  const size_t slash = text.find('/');
  const std::string_view prefix = slash == std::string_view::npos ? "pod" : text.substr(0, slash);
  const Symbol name(text.substr(slash + 1));
  // A namespace may be called "jobs".
  const std::optional<Kind> kind =
      snapshot.find_pod({Symbol(prefix), name}) ? std::nullopt : workload_kind(prefix);
  const bool names_namespace = !kind && !is_pod_word(prefix);
  return {kind,
          {names_namespace ? Symbol(prefix) : choice.ns, name},
          names_namespace || choice.only_in_namespace};
}

Result<std::vector<PodSubject>> choose_subjects(ClusterSnapshot& snapshot, const PodChoice& choice) {
  std::vector<PodSubject> subjects;
  for (const std::string& name : choice.names) {
    Result<std::vector<PodSubject>> found = find_named(snapshot, name, choice);
    if (!found && choice.names.size() > 1 && (is_pod_word(name) || workload_kind(name)))
      return fail(
          fmt::format("write the kind and the name as one word, such as {}/{}", name, choice.names.back()));
    if (!found) return found;
    std::ranges::copy(*found, std::back_inserter(subjects));
  }
  if (!choice.names.empty()) return subjects;
  for (const Manifest& manifest : choice.applied) {
    if (manifest.makes_pods() && !is_spare_set(manifest)) subjects.push_back(applied_subject(manifest));
  }
  if (choice.has_applied) return subjects;
  if (choice.only_in_namespace && !snapshot.knows_namespace(choice.ns))
    return fail("there is no namespace " + choice.ns.str());
  for (const PodPtr& pod : snapshot.waiting()) {
    if (!choice.only_in_namespace || pod->meta.ns == choice.ns) subjects.push_back({pod});
  }
  return subjects;
}

}  // namespace berth::analysis
