#include "api/core/pod_defaults.h"

#include "api/core/pod_requests.h"
#include "base/text.h"

namespace berth::api {
namespace {

void default_container(Container& container, bool host_network) {
  fill_in(container.resources.requests, container.resources.limits);
  for (ContainerPort& port : container.ports) {
    if (host_network && port.host_port == 0) port.host_port = port.container_port;
  }
}

void default_pod_level(PodSpec& spec) {
  auto& [limits, requests] = spec.resources;
  if (limits.empty() && requests.empty()) return;
  ResourceList hugepages;
  for (const auto& [name, quantity] :
       aggregate(spec, [](const Container& each) { return each.resources.limits; })) {
    if (resource::is_hugepages(name) && !requests.contains(name)) hugepages[name] = quantity;
  }
  limits.fill_in(hugepages);
  if (limits.empty()) return;
  for (const auto& [name, quantity] :
       aggregate(spec, [](const Container& each) { return each.resources.requests; })) {
    if (resource::is_cpu_or_memory(name) && !requests.contains(name)) requests[name] = quantity;
  }
  ResourceList copied;
  for (const auto& [name, quantity] : limits) {
    if (resource::is_pod_level(name)) copied[name] = quantity;
  }
  requests.fill_in(copied);
}

}  // namespace

bool has_lone_limit(const Container& container) {
  const ResourceRequirements& own = container.resources;
  return std::ranges::any_of(own.limits,
                             [&own](const auto& limit) { return !own.requests.contains(limit.first); });
}

std::string_view default_pull_policy(std::string_view image) {
  const std::string_view name = image.substr(0, image.find('@'));
  const std::string_view last = name.substr(name.rfind('/') + 1);
  const bool unpinned = last.find(':') == std::string_view::npos && name == image && !trim(image).empty();
  return unpinned || last.ends_with(":latest") ? "Always" : "IfNotPresent";
}

void apply_pod_defaults(PodSpec& spec) {
  if (spec.host_network || any_container(spec, has_lone_limit))
    edit_containers(spec, [&spec](Container& container) { default_container(container, spec.host_network); });
  default_pod_level(spec);
}

}  // namespace berth::api
