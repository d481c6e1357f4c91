#include "admission/validation/syntax.h"
#include "admission/validation/validation.h"
#include "api/core/pod_requests.h"
#include "base/format.h"

namespace berth::admission {
namespace {

using Side = ResourceField::Side;

bool is_native(const Symbol& name) {
  return name.view().find('/') == std::string_view::npos ||
         name.view().find("kubernetes.io/") != std::string_view::npos;
}

// Checks the resources of one container, or with an empty name those of the whole pod.
class ResourceRules {
 public:
  ResourceRules(Faults& faults, const FieldPath& path, const Symbol& container, const Origins& origins)
      : faults_(faults), path_(path), container_(container), origins_(origins) {}

  void check(const ResourceRequirements& resources) {
    for (const auto& [name, limit] : resources.limits) check_entry("limits", name, limit);
    for (const auto& [name, request] : resources.requests) {
      check_entry("requests", name, request);
      check_against_limit(name, request, resources.limits.find(name));
    }
    if (has_hugepages_ && !has_cpu_or_memory_)
      faults_.add(path_.text() + ": Forbidden: HugePages require cpu or memory");
  }

 private:
  void check_entry(std::string_view list, const Symbol& name, const Quantity& amount) {
    has_cpu_or_memory_ = has_cpu_or_memory_ || resource::is_cpu_or_memory(name);
    if (resource::is_cpu_or_memory(name)) return;
    const FieldPath list_path = path_ / list;
    const FieldPath path = list_path.entry(name.view());
    check_name(path, name);
    if (resource::is_extended(name) && amount.millis() % 1000 != 0)
      faults_.invalid(path, in_quotes(amount.text()), "must be an integer");
    if (!resource::is_hugepages(name)) return;
    has_hugepages_ = true;
    const Result<Quantity> page = Quantity::parse(name.view().substr(name.view().find('-') + 1));
    if (!page || page->units() <= 0 || amount.units() % page->units() != 0) {
      faults_.invalid(path, in_quotes(amount.text()),
                      fmt::format("{} is not positive integer multiple of {}", amount.text(), name));
    }
  }

  void check_name(const FieldPath& path, const Symbol& name) {
    const auto shown = [&name] { return in_quotes(name.view()); };
    const bool standard = name == resource::ephemeral_storage() || resource::is_hugepages(name);
    check_qualified_name(faults_, path, name.view());
    if (container_.empty()) {
      if (resource::is_pod_level(name)) return;
      faults_.add(fmt::format(R"({}: Unsupported value: {}: supported values: "cpu", "hugepages-", "memory")",
                              path.text(), shown()));
    } else if (name.view().find('/') == std::string_view::npos && !standard) {
      if (name != "storage" && name != resource::pods())
        faults_.invalid(path, shown(), "must be a standard resource type or fully qualified");
      faults_.invalid(path, shown(), "must be a standard resource for containers");
    } else if (!is_native(name) && !resource::is_extended(name)) {
      faults_.invalid(path, shown(), "doesn't follow extended resource name standard");
    }
  }

  void check_against_limit(const Symbol& name, const Quantity& request, const Quantity* limit) {
    const bool exact = !is_native(name) || resource::is_hugepages(name);
    if (limit == nullptr) {
      if (exact) faults_.required(path_ / "limits", "Limit must be set for non overcommitable resources");
      return;
    }
    if (exact ? std::is_eq(request <=> *limit) : request <= *limit) return;
    faults_.invalid(
        path_ / "requests", in_quotes(request.text()),
        fmt::format("must be {}equal to {} limit of {}", exact ? "" : "less than or ", name, limit->text()));
    if (container_.empty()) return;
    faults_.blame(container_);
    faults_.explain(fmt::format("container {}: {}; it {} {}", container_,
                                origins_.explain({container_, name, Side::Request}, request),
                                exact ? "must equal" : "may not exceed",
                                origins_.explain({container_, name, Side::Limit}, *limit)));
  }

  Faults& faults_;
  const FieldPath& path_;
  Symbol container_;
  const Origins& origins_;
  bool has_hugepages_ = false;
  bool has_cpu_or_memory_ = false;
};

void check_pod_level(Faults& faults, const FieldPath& path, const PodSpec& spec, const Origins& origins) {
  ResourceRules(faults, path, {}, origins).check(spec.resources);
  const auto check_sum = [&](std::string_view list, ResourceList ResourceRequirements::* side) {
    for (const auto& [name, sum] :
         aggregate(spec, [side](const Container& each) { return each.resources.*side; })) {
      const Quantity* whole = (spec.resources.*side).find(name);
      if (whole == nullptr || sum <= *whole || (list == "limits" && !resource::is_hugepages(name))) continue;
      faults.invalid(
          fmt::format("{}.{}[{}]", path.text(), list, name), in_quotes(whole->text()),
          fmt::format("must be greater than or equal to aggregate container {} of {}", list, sum.text()));
      for (std::string& sentence : origins.explain_all(name)) faults.explain(std::move(sentence));
    }
  };
  check_sum("requests", &ResourceRequirements::requests);
  check_sum("limits", &ResourceRequirements::limits);
  for (size_t i = 0; i < spec.containers.size(); ++i) {
    const Container& container = spec.containers[i];
    for (const auto& [name, limit] : container.resources.limits) {
      const Quantity* whole = spec.resources.limits.find(name);
      if (whole == nullptr || limit <= *whole) continue;
      faults.invalid(fmt::format("{}.containers[{}][{}].limits", path.text(), i, name),
                     in_quotes(limit.text()), "must be less than or equal to pod limits of " + whole->text());
      faults.explain(fmt::format("container {}: {}; it may not exceed the pod's limit {}", container.name,
                                 origins.explain({container.name, name, Side::Limit}, limit), whole->text()));
    }
  }
}

}  // namespace

void check_resources(Faults& faults, const FieldPath& path, const PodSpec& spec, const Origins& origins) {
  const auto check_all = [&](std::string_view list, const std::vector<Container>& containers) {
    for (size_t i = 0; i < containers.size(); ++i) {
      // A container with no name is not the pod.
      const Symbol name = containers[i].name.empty() ? Symbol(std::to_string(i)) : containers[i].name;
      ResourceRules(faults, path.item(list, i) / "resources", name, origins).check(containers[i].resources);
    }
  };
  check_all("containers", spec.containers);
  check_all("initContainers", spec.init_containers);
  if (spec.resources != ResourceRequirements()) check_pod_level(faults, path / "resources", spec, origins);
}

}  // namespace berth::admission
