#include "analysis/pod_choice.h"

#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

Result<PodPtr> find_anywhere(const Scene& scene, const ObjectKey& key, bool only_in_namespace) {
  std::vector<PodPtr> all = scene.waiting();
  scene.cluster().pods().for_each([&all](const PodInfo& pod) { all.push_back(pod.pod); });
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
  const std::string hint = namesakes.empty() ? did_you_mean(key.name.view(), names)
                                             : "; did you mean " + join(namesakes, " or ") + "?";
  return fail(
      fmt::format("there is no pod {}{}", only_in_namespace || found ? key.text() : key.name.str(), hint));
}

Result<PodPtr> find_named(const Scene& scene, std::string_view text, const PodChoice& choice) {
  const size_t slash = text.find('/');
  const std::string_view prefix = slash == std::string_view::npos ? "pod" : text.substr(0, slash);
  const bool names_namespace = prefix != "pod" && prefix != "pods" && prefix != "po";
  const ObjectKey key{names_namespace ? Symbol(prefix) : choice.ns, Symbol(text.substr(slash + 1))};
  if (PodPtr pod = scene.find_pod(key)) return pod;
  return find_anywhere(scene, key, names_namespace || choice.only_in_namespace);
}

}  // namespace

Result<std::vector<PodPtr>> choose_pods(const Scene& scene, const PodChoice& choice) {
  if (choice.names.empty() && choice.has_applied) return scene.applied();
  std::vector<PodPtr> pods;
  if (choice.names.empty()) {
    pods = scene.waiting();
    std::erase_if(pods,
                  [&](const PodPtr& pod) { return choice.only_in_namespace && pod->meta.ns != choice.ns; });
  }
  for (const std::string& name : choice.names) {
    const Result<PodPtr> pod = find_named(scene, name, choice);
    if (!pod) return fail(pod.error());
    pods.push_back(*pod);
  }
  return pods;
}

}  // namespace berth
