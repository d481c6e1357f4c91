#include "admission/validation/syntax.h"
#include "admission/validation/validation.h"
#include "base/format.h"
#include "base/map.h"
#include "base/text.h"

namespace berth::admission {
namespace {

constexpr int32_t kHighestPort = 65535;
constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";

void check_port(Faults& faults, const FieldPath& path, const ContainerPort& port) {
  const auto check_range = [&](std::string_view field, int32_t number) {
    if (number < 0 || number > kHighestPort)
      faults.invalid(path / field, std::to_string(number), "must be between 1 and 65535, inclusive");
  };
  if (port.container_port == 0) faults.required(path / "containerPort");
  check_range("containerPort", port.container_port);
  check_range("hostPort", port.host_port);
}

void check_host_ports(Faults& faults, const FieldPath& path, const PodSpec& spec) {
  Set<ContainerPort> held;
  for (size_t i = 0; i < spec.containers.size(); ++i) {
    for (size_t j = 0; j < spec.containers[i].ports.size(); ++j) {
      ContainerPort port = spec.containers[i].ports[j];
      if (port.host_port == 0) continue;
      const std::string at = fmt::format("{}.containers[{}].ports[{}].hostPort", path.text(), i, j);
      if (spec.host_network && port.host_port != port.container_port)
        faults.invalid(at, std::to_string(port.host_port),
                       "must match `containerPort` when `hostNetwork` is true");
      port.container_port = 0;
      if (!held.insert(port).second) {
        faults.add(fmt::format(R"({}: Duplicate value: "{}/{}/{}")", at, port.protocol_name(), port.host_ip,
                               port.host_port));
      }
    }
  }
}

void check_containers(Faults& faults, const FieldPath& path, const PodSpec& spec) {
  if (spec.containers.empty()) faults.required(path / "containers");
  Set<Symbol> names;
  const bool may_repeat = spec.containers.size() + spec.init_containers.size() > 1;
  const auto check_all = [&](std::string_view list, const std::vector<Container>& containers) {
    for (size_t i = 0; i < containers.size(); ++i) {
      const Container& container = containers[i];
      const FieldPath at = path.item(list, i);
      if (container.name.empty()) {
        faults.required(at / "name");
      } else {
        check_dns_label(faults, at / "name", container.name.view());
      }
      if (container.image.empty()) faults.required(at / "image");
      for (size_t j = 0; j < container.ports.size(); ++j)
        check_port(faults, at.item("ports", j), container.ports[j]);
      if (may_repeat && !names.insert(container.name).second)
        faults.add(fmt::format("{}.name: Duplicate value: {}", at.text(), in_quotes(container.name.view())));
    }
  };
  check_all("containers", spec.containers);
  check_all("initContainers", spec.init_containers);
  check_host_ports(faults, path, spec);
}

// Admission gives nearly every pod these two, so they are not worth checking each time.
bool is_default_toleration(const Toleration& each) {
  return each.op == Toleration::Operator::Exists && each.value.empty() &&
         (each.key == "node.kubernetes.io/not-ready" || each.key == "node.kubernetes.io/unreachable");
}

void check_tolerations(Faults& faults, const FieldPath& path, const Tolerations& tolerations) {
  for (size_t i = 0; i < tolerations.size(); ++i) {
    const Toleration& each = tolerations[i];
    if (is_default_toleration(each)) continue;
    const FieldPath at = path.item("tolerations", i);
    if (!each.key.empty()) check_qualified_name(faults, at / "key", each.key.view());
    if (each.key.empty() && each.op != Toleration::Operator::Exists) {
      faults.invalid(
          at / "operator", R"("")",
          "operator must be Exists when `key` is empty, which means \"match all values and all keys\"");
    }
    if (each.op == Toleration::Operator::Exists && !each.value.empty())
      faults.invalid(at / "operator", in_quotes(each.value.view()),
                     "value must be empty when `operator` is 'Exists'");
  }
}

// A key that the API server merges in may not be in the selector already.
void check_label_keys(Faults& faults, const FieldPath& path, const std::optional<Selector>& selector,
                      const std::vector<Symbol>& keys, const Labels& merged) {
  if (keys.empty()) return;
  if (!selector)
    return faults.add(path.text() +
                      ".matchLabelKeys: Forbidden: must not be specified when labelSelector is not set");
  Map<Symbol, int> uses;
  for (const Requirement& requirement : selector->requirements) ++uses[requirement.key];
  for (size_t i = 0; i < keys.size(); ++i) {
    if (merged.contains(keys[i])) ++uses[keys[i]];
    if (uses[keys[i]] > 1)
      faults.invalid(path[i], in_quotes(keys[i].view()), "exists in both matchLabelKeys and labelSelector");
  }
}

void check_pod_affinity(Faults& faults, const FieldPath& path, const PodAffinity& affinity,
                        const Labels& merged) {
  for (size_t i = 0; i < affinity.required.size(); ++i) {
    const PodAffinityTerm& term = affinity.required[i];
    check_label_keys(faults, path.item(kRequired, i), term.selector, term.match_label_keys, merged);
  }
  for (size_t i = 0; i < affinity.preferred.size(); ++i) {
    const PodAffinityTerm& term = affinity.preferred[i].term;
    check_label_keys(faults,
                     path.item("preferredDuringSchedulingIgnoredDuringExecution", i) / "podAffinityTerm",
                     term.selector, term.match_label_keys, merged);
  }
}

void check_spread(Faults& faults, const FieldPath& path,
                  std::span<const TopologySpreadConstraint> constraints, const Labels& merged) {
  Map<std::pair<Symbol, TopologySpreadConstraint::Action>, int> still_to_come;
  if (constraints.size() > 1) {
    for (const TopologySpreadConstraint& each : constraints)
      ++still_to_come[{each.topology_key, each.when_unsatisfiable}];
  }
  for (size_t i = 0; i < constraints.size(); ++i) {
    const TopologySpreadConstraint& each = constraints[i];
    const FieldPath at = path.item("topologySpreadConstraints", i);
    const bool hard = each.when_unsatisfiable == TopologySpreadConstraint::Action::DoNotSchedule;
    if (constraints.size() > 1 && --still_to_come[{each.topology_key, each.when_unsatisfiable}] > 0) {
      faults.add(fmt::format(R"({}.{{topologyKey, whenUnsatisfiable}}: Duplicate value: "{{{}, {}}}")",
                             at.text(), each.topology_key, hard ? "DoNotSchedule" : "ScheduleAnyway"));
    }
    if (each.min_domains > 1 && !hard) {
      faults.invalid(at / "minDomains", std::to_string(each.min_domains),
                     "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway");
    }
    check_label_keys(faults, at, each.selector, each.match_label_keys, merged);
  }
}

// A template may have such an image, and a pod may not. A blank one waits for OpenShift's trigger to fill it
// in.
void check_images(Faults& faults, const PodSpec& spec, bool may_be_blank) {
  const auto check_all = [&](std::string_view list, const std::vector<Container>& containers) {
    for (size_t i = 0; i < containers.size(); ++i) {
      const std::string_view image = containers[i].image.view();
      if (trim(image) == image || (trim(image).empty() && may_be_blank)) continue;
      faults.invalid(fmt::format("spec.{}[{}].image", list, i), in_quotes(image),
                     "must not have leading or trailing whitespace");
    }
  };
  check_all("containers", spec.containers);
  check_all("initContainers", spec.init_containers);
}

}  // namespace

void check_pod_spec(Faults& faults, const FieldPath& path, const PodSpec& spec, const Labels& merged) {
  check_containers(faults, path, spec);
  check_labels(faults, path / "nodeSelector", *spec.node_selector);
  if (const std::optional<NodeSelector>& required = spec.node_affinity->required;
      required && required->terms.empty()) {
    faults.required(fmt::format("{}.affinity.nodeAffinity.{}.nodeSelectorTerms", path.text(), kRequired),
                    "must have at least one node selector term");
  }
  check_pod_affinity(faults, path / "affinity.podAffinity", *spec.pod_affinity, merged);
  check_pod_affinity(faults, path / "affinity.podAntiAffinity", *spec.pod_anti_affinity, merged);
  check_spread(faults, path, *spec.topology_spread, merged);
  check_tolerations(faults, path, *spec.tolerations);
}

// A name that berth made up says nothing of the one that the API server would.
void check_pod_name(Faults& faults, const NewPod& pod) {
  if (pod.pod->meta.name == pod.shown_name) check_dns_subdomain(faults, "metadata.name", pod.shown_name);
}

void check_mutable_pod_fields(Faults& faults, const Pod& pod) {
  check_labels(faults, "metadata.labels", *pod.meta.labels);
  check_images(faults, *pod.spec, false);
  check_labels(faults, "spec.nodeSelector", *pod.spec->node_selector);
  check_tolerations(faults, "spec", *pod.spec->tolerations);
}

std::optional<Refusal> validate_pod(const PodDraft& draft) {
  Faults faults;
  check_pod_name(faults, draft.request);
  check_labels(faults, "metadata.labels", *draft.meta().labels);
  check_resources(faults, "spec", draft.spec, draft.origins);
  check_pod_spec(faults, "spec", draft.spec, *draft.meta().labels);
  check_images(faults, draft.spec, draft.meta().controller->kind == "ReplicationController");
  if (!draft.request.pod->node_name.empty() && !draft.spec.scheduling_gates.empty())
    faults.add("spec.nodeName: Forbidden: cannot be set until all schedulingGates have been cleared");
  return faults.as_invalid(Kind::Pod, draft.request.shown_name);
}

}  // namespace berth::admission
