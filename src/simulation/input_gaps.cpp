#include "simulation/input_gaps.h"

#include "base/format.h"

namespace berth::simulation {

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

}  // namespace berth::simulation
