#include "simulation/input_gaps.h"

#include "base/format.h"
#include "simulation/gangs.h"

namespace berth::simulation {
namespace {

// A pod on a node proves that what it names exists.
std::set<std::pair<Kind, ObjectKey>> named_by_placed_pods(const Cluster& cluster) {
  std::set<std::pair<Kind, ObjectKey>> named;
  cluster.pods().for_each([&](const PodInfo& placed) {
    named.insert({Kind::PriorityClass, {{}, placed.spec().priority_class_name}});
    named.insert({Kind::RuntimeClass, {{}, placed.spec().runtime_class_name}});
    for (const PodClaim& claim : claims_of(*placed.pod))
      named.insert({Kind::PersistentVolumeClaim, claim.key});
  });
  return named;
}

bool has_unknown_priority(const Cluster& cluster, const Pod& pod) {
  const Symbol& name = pod.spec->priority_class_name;
  return !pod.spec->priority && !name.empty() &&
         cluster.unknown().may_include(Kind::PriorityClass, {{}, name});
}

}  // namespace

bool is_new_namespace(const Cluster& cluster, const Object& object) {
  return object.kind == Kind::Namespace && !cluster.objects().find(Kind::Namespace, object.meta.key());
}

std::vector<NotJudged> out_of_order(const Cluster& cluster, std::span<const Manifest> manifests) {
  std::vector<NotJudged> found;
  Map<Symbol, const Object*> first_in;
  for (const Manifest& manifest : manifests) {
    const Object& object = *manifest.object;
    first_in.try_emplace(object.meta.ns, &object);
    if (const auto* early = is_new_namespace(cluster, object) ? lookup(first_in, object.meta.name) : nullptr)
      found.push_back({subject_of(**early),
                       "it comes before its Namespace, which Helm creates first and kubectl apply does not"});
  }
  return found;
}

NotJudged missing_kind(Kind kind, std::string_view consequence) {
  return {std::string(info(kind).name),
          fmt::format("the cluster's input has no {}, so {}", info(kind).plural, consequence)};
}

std::vector<NotJudged> missing_kinds(const ClusterSnapshot& snapshot) {
  constexpr std::array<std::pair<Kind, std::string_view>, 4> kNeeded = {{
      {Kind::Node, "no pod was placed"},
      {Kind::Pod, "every node was taken to be empty"},
      {Kind::LimitRange, "no namespace was taken to have one"},
      {Kind::ResourceQuota, "no namespace was taken to have one"},
  }};
  std::vector<NotJudged> missing;
  for (const auto& [kind, consequence] : kNeeded) {
    if (!snapshot.accounts_for(kind)) missing.push_back(missing_kind(kind, consequence));
  }
  return missing;
}

void note_unknown_objects(ClusterSnapshot& snapshot, std::span<const Manifest> manifests) {
  Cluster& cluster = snapshot.cluster();
  UnknownObjects unknown;
  for (const KindInfo& each : all_kinds()) {
    const bool is_unread = snapshot.settings().is_unread(each.kind);
    if (is_unread) unknown.add_partial(each.kind);
    if (!snapshot.accounts_for(each.kind) || (is_unread && cluster.objects().all(each.kind).empty()))
      unknown.add_lacking(each.kind);
  }
  // What the apply brings is taken to be new, unless the input shows otherwise or is known to be partial.
  std::set<std::pair<Kind, ObjectKey>> existing;
  for (const Manifest& manifest : manifests) {
    const Object& object = *manifest.object;
    if (manifest.makes_pods() || !unknown.is_lacking(object.kind)) continue;
    const bool pods_name_it = object.kind == Kind::PriorityClass || object.kind == Kind::RuntimeClass ||
                              object.kind == Kind::PersistentVolumeClaim;
    if (pods_name_it && existing.empty()) existing = named_by_placed_pods(cluster);
    unknown.add_brought(object.kind);
    if (!snapshot.settings().is_unread(object.kind) && !existing.contains({object.kind, object.meta.key()}))
      unknown.add_new(object.kind, object.meta.key());
  }
  cluster.set_unknown(std::move(unknown));
}

std::vector<NotJudged> done_without(const Cluster& cluster) {
  constexpr std::string_view kWholeGangs =
      "the further pods of a gang that has started were placed one by one";
  constexpr std::array<std::pair<Kind, std::string_view>, 12> kConsequences = {{
      {Kind::PodGroup, kWholeGangs},
      {Kind::CoschedulingPodGroup, kWholeGangs},
      {Kind::VolcanoPodGroup, kWholeGangs},
      {Kind::PersistentVolumeClaim,
       "it is not known whether the claims of pods exist, or which nodes reach them"},
      {Kind::StorageClass, "new claims were taken to get a volume that every node reaches"},
      {Kind::PersistentVolume, "claims were taken to have a volume that every node reaches"},
      {Kind::CSIStorageCapacity, "every node was taken to have room for new volumes"},
      {Kind::CSINode, "every node was taken to have the driver of a volume, and room to attach it"},
      {Kind::ResourceSlice, "it is not known which devices the nodes have"},
      {Kind::DeviceClass, "claims of a class that it lacks were taken to get their devices anywhere"},
      {Kind::ResourceClaim,
       "it is not known which devices are taken, or what the claims that pods name ask for"},
      {Kind::ResourceClaimTemplate,
       "claims from a template that it lacks were taken to get their devices anywhere"},
  }};
  std::vector<NotJudged> gaps;
  for (const auto& [kind, consequence] : kConsequences) {
    if (!cluster.unknown().was_needed(kind)) continue;
    gaps.push_back(cluster.unknown().is_lacking(kind)
                       ? missing_kind(kind, consequence)
                       : NotJudged{std::string(info(kind).name),
                                   fmt::format("the cluster's input has only some {}, so {}",
                                               info(kind).plural, consequence)});
  }
  for (const Feature feature : cluster.unknown().needed_features()) {
    gaps.push_back(
        {std::string(gate_of(feature)),
         fmt::format(
             "devices or claims have fields of this feature, and were judged as by a scheduler that has it "
             "off; --feature-gates {}=true turns it on",
             gate_of(feature))});
  }
  return gaps;
}

bool may_preempt_unseen(const Cluster& cluster, Schedulers& schedulers, const Pod& pod) {
  constexpr int32_t kHighestUserPriority = 1'000'000'000;
  if (!pod.node_name.empty() || !has_unknown_priority(cluster, pod)) return false;
  const auto raised = std::make_shared<Pod>(pod);
  raised->spec = pod.spec.edited([&](PodSpec& spec) { spec.priority = kHighestUserPriority; });
  const Decision decision = schedulers.find(pod)->decide(raised);
  return decision.failure && decision.failure->preemption.outcome == Preemption::Outcome::Planned;
}

NotJudged unjudged_pod(const Cluster& cluster, const Pod& pod) {
  if (has_unknown_group(cluster, pod) && cluster.gangs().placed(gang_of(pod)).empty())
    return unknown_group(pod);
  if (!has_unknown_priority(cluster, pod)) return other_scheduler(pod);
  return {subject_of(pod),
          fmt::format("where pods go depends on the value of PriorityClass {}, which the input lacks",
                      pod.spec->priority_class_name)};
}

}  // namespace berth::simulation
