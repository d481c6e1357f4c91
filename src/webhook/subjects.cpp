#include "webhook/subjects.h"

#include "base/format.h"
#include "load/openshift_template.h"
#include "simulation/operators/expansion.h"

namespace berth::webhook {
namespace {

bool has_parameter(Value value) {
  const auto is_marked = [](std::string_view text) { return text.find("${") != std::string_view::npos; };
  if (is_marked(value.key()) || is_marked(value.text())) return true;
  for (const Value child : value) {
    if (has_parameter(child)) return true;
  }
  return false;
}

// Nothing in these fields can be the cause of a refusal, but for its syntax.
bool is_harmless(std::string_view key) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {"args", "command", "env", "envFrom", "image", "imagePullPolicy", "imagePullSecrets", "name",
       "volumeMounts", "secret", "configMap", "persistentVolumeClaim", "exec", "serviceAccountName"});
  return std::ranges::find(kKeys, key) != kKeys.end();
}

bool parameters_matter(Value value) {
  if (is_harmless(value.key())) return false;
  if (!value.is_map() && !value.is_list()) return has_parameter(value);
  for (const Value child : value) {
    if (parameters_matter(child)) return true;
  }
  return false;
}

// The names of the containers whose resources no parameter sets.
void add_fixed(std::vector<Symbol>& names, Value written, const std::vector<Container>& containers) {
  auto container = containers.begin();
  for (const Value each : written) {
    if (container == containers.end()) return;
    if (each.is_map() && !has_parameter(each["resources"])) names.push_back(container->name);
    ++container;
  }
}

// A parameter that has no value yet gets one that will do as a name, a count and an amount.
std::vector<std::string> stand_ins(Value parameters) {
  std::vector<std::string> assignments;
  for (const Value each : parameters) {
    if (each["value"].text().empty() && each["generate"].text().empty())
      assignments.push_back(fmt::format("{}=1", each["name"].text()));
  }
  return assignments;
}

std::optional<Manifest> workload_manifest(const InputObject& input) {
  if (!input.object || !is_workload(input.object->kind)) return std::nullopt;
  const DocumentPtr document = copy_document(input.tree);
  return Manifest{.object = with_whole_document(input.object, document), .document = document};
}

std::vector<ReviewedWorkload> template_workloads(const InputObject& input, std::string_view ns) {
  // The Templates of this namespace are for all the others.
  if (ns == "openshift") return {};
  std::vector<Value> written;
  bool brings_rules = false;
  for (const Value object : input.tree["objects"]) {
    const std::string_view kind = object["kind"].text();
    if (kind.ends_with("List")) return {};
    brings_rules = brings_rules || kind == "LimitRange" || kind.ends_with("Quota") || kind == "Namespace" ||
                   kind == "Project";
    written.push_back(object);
  }
  std::vector<ReviewedWorkload> workloads;
  size_t index = 0;
  const auto take = [&](const InputObject& object) -> Result<> {
    if (index == written.size()) return fail("an object of the Template is a list");
    const Value source = written[index++];
    const std::optional<Manifest> manifest = workload_manifest(object);
    const Value spec = manifest ? template_in(source, manifest->object->kind)["spec"] : Value();
    // A parameter can name another namespace, whose rules are not for this one's users to see.
    if (manifest && spec.is_map() && manifest->object->meta.ns == ns)
      workloads.push_back({*manifest, spec, brings_rules || has_parameter(source["metadata"]["namespace"])});
    return {};
  };
  Result<TemplateExpander> expander = TemplateExpander::with_parameters(stand_ins(input.tree["parameters"]));
  if (!expander || !expander->expand(input, ns, take)) return {};
  return workloads;
}

}  // namespace

bool ReviewedWorkload::is_bound_to(const Refusal& refusal) const {
  if (!is_from_template()) return true;
  if (rules_unknown || refusal.cause == Refusal::Cause::Policy) return false;
  if (refusal.cause != Refusal::Cause::Invalid && !parameters_matter(parameterized_spec)) return true;
  std::vector<Symbol> fixed;
  add_fixed(fixed, parameterized_spec["containers"], workload().pod.spec->containers);
  add_fixed(fixed, parameterized_spec["initContainers"], workload().pod.spec->init_containers);
  return std::ranges::find_first_of(refusal.containers, fixed) != refusal.containers.end();
}

std::vector<ReviewedWorkload> workloads_in(Value object, std::string_view ns) {
  std::vector<ReviewedWorkload> workloads;
  const Result<> read = visit_objects(object, {}, {ns}, [&](const InputObject& input) -> Result<> {
    if (is_template(input)) workloads = template_workloads(input, ns);
    if (const std::optional<Manifest> manifest = workload_manifest(input)) workloads.push_back({*manifest});
    return {};
  });
  return read ? workloads : std::vector<ReviewedWorkload>();
}

std::vector<ReviewedWorkload> pod_sets_in(const ClusterSnapshot& snapshot, const OperatorKinds& kinds,
                                          Value object, Value old, std::string_view ns) {
  constexpr int64_t kMostSteps = 100'000;
  const std::string_view api_version = object["apiVersion"].text();
  const Value row = kinds.find(api_version, object["kind"].text());
  if (row.is_null()) return {};
  const Manifest given{.object = custom_object(row, object, api_version, ns),
                       .document = copy_document(object)};
  if (given.object->meta.ns != ns || is_made_by_operator({given.object, row, given.document})) return {};
  const ResourcePlan stored =
      old.is_null() ? ResourcePlan() : plan_resource({given.object, row, copy_document(old)}, kMostSteps);
  std::vector<ReviewedWorkload> sets;
  for (Manifest& set : Expander(snapshot, kMostSteps).expand(given, row, nullptr, stored).sets)
    sets.push_back({std::move(set)});
  return sets;
}

}  // namespace berth::webhook
