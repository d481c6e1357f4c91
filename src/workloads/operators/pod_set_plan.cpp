#include "workloads/operators/pod_set_plan.h"

#include <set>

#include "admission/new_pod.h"
#include "api/decode/decode.h"
#include "api/other_object.h"
#include "base/format.h"
#include "base/json_writer.h"
#include "workloads/operators/row_reader.h"

namespace berth::workloads {
namespace {

constexpr std::array<std::string_view, 1> kSuffixKey = {"suffix"};

RowReader reader_for(const CustomResource& resource, int64_t most_steps) {
  constexpr size_t kLongestPrefix = 58;
  const auto& object = static_cast<const OtherObject&>(*resource.object);
  const Value tree = resource.document->root();
  const bool is_generated = tree["metadata"]["name"].text().empty();
  RowReader reader(Traced::of_resource(tree), most_steps);
  reader.bind("name", Traced::of_text(is_generated ? object.name.str().substr(0, kLongestPrefix) +
                                                         name_suffix(object.meta.name.hash())
                                                   : object.name.str()));
  reader.bind("namespace", Traced::of_text(object.meta.ns.view()));
  reader.bind("apiVersion", Traced::of_text(object.api_version));
  reader.bind("kind", Traced::of_text(object.kind_name));
  if (resource.related) reader.bind("related", Traced::of_document(resource.related->root()));
  return reader;
}

std::vector<std::string> texts_in(const Traced& list) {
  std::vector<std::string> texts;
  for (const Traced& each : list.items()) texts.emplace_back(each.text());
  return texts;
}

Kind kind_played_as(const Traced& fields) {
  if (!fields["job"].is_null()) return Kind::Job;
  if (!fields["numbers"].is_null()) return Kind::StatefulSet;
  return fields["update"].text() == "OnDelete" ? Kind::ReplicaSet : Kind::Deployment;
}

Traced nested(std::initializer_list<std::string_view> keys, Traced value) {
  for (auto key = std::rbegin(keys); key != std::rend(keys); ++key)
    value = Traced::of_map({{std::string(*key), std::move(value)}});
  return value;
}

Traced workload_tree(const Object& resource, const Traced& fields) {
  const Kind kind = kind_played_as(fields);
  const Traced pod = fields["template"].merged(nested({"metadata", "labels"}, fields["selector"]));
  std::vector<Traced::Member> spec = {{std::string(workload_info(kind).pods.count), fields["replicas"]},
                                      {"template", pod}};
  if (kind != Kind::Job) {
    const Traced selector = fields["ownerSelector"];
    spec.emplace_back("selector",
                      selector.is_null() ? nested({"matchLabels"}, pod["metadata"]["labels"]) : selector);
  }
  if (kind == Kind::StatefulSet) {
    std::vector<Traced> claims;
    for (const Traced& claim : fields["claims"].items()) claims.push_back(claim.without(kSuffixKey));
    spec.emplace_back("volumeClaimTemplates", Traced::of_list(claims));
    spec.emplace_back("podManagementPolicy",
                      Traced::of_text(fields["ordered"].holds() ? "OrderedReady" : "Parallel"));
  } else if (kind == Kind::Deployment) {
    const Traced amounts =
        Traced::of_map({{"maxSurge", Traced::of_number(0).merged(fields["maxSurge"])},
                        {"maxUnavailable", Traced::of_number(1).merged(fields["maxUnavailable"])}});
    spec.emplace_back("strategy", nested({"rollingUpdate"}, amounts));
  }
  return Traced::of_map(
      {{"apiVersion", Traced::of_text(info(kind).api_version)},
       {"kind", Traced::of_text(info(kind).name)},
       {"metadata", Traced::of_map({{"name", Traced::of_text(shown_key(resource).name.view())},
                                    {"namespace", Traced::of_text(resource.meta.ns.view())}})},
       {"spec", fields["job"].merged(Traced::of_map(std::move(spec)))}});
}

// A snapshot has the digests of templates in place of most of their fields.
std::string revision_digest(const Traced& fields, const PodTemplate& pod) {
  if (!fields["digest"].is_null()) return std::string(fields["digest"].text());
  const Traced revision = fields["revision"];
  if (revision.is_null()) return pod.digest;
  const Traced kept = revision["metadata"]["annotations"][kTemplateDigestAnnotation];
  return kept.is_null() ? template_digest(revision.document()->root()) : std::string(kept.text());
}

// is_sketch is nothing for a template that a snapshot has cut down.
PodSetPlan plan_set(const Object& resource, std::string name, const Traced& fields, const Traced& tree,
                    std::optional<bool> is_sketch = {}) {
  PodSetPlan plan{std::move(name), fields, tree, tree.document()};
  const std::optional<Kind> saved = find_kind(tree["apiVersion"].text(), tree["kind"].text());
  const Kind kind = saved && is_workload(*saved) ? *saved : Kind::Deployment;
  Decoded decoded = decode_object(kind, plan.document->root(), resource.meta.ns.view());
  const auto workload = std::make_shared<WorkloadResource>(*as<WorkloadResource>(decoded.object));
  workload->pod.digest = revision_digest(fields, workload->pod);
  if (is_sketch) {
    workload->pod.tree = template_in(plan.document->root(), kind);
    workload->pod.document = plan.document;
    workload->pod.is_sketch = *is_sketch;
  }
  plan.workload = workload;
  plan.problem = std::move(decoded.problem);
  return plan;
}

// Empty if berth can make its pods.
std::string flaw_in(const Traced& fields) {
  if (fields["template"]["spec"]["containers"].size() == 0) return "has no template with containers";
  for (const Traced& count : {fields["replicas"], fields["minReplicas"]}) {
    if (!count.is_null() && !std::in_range<int32_t>(count.integer().value_or(INT64_MAX)))
      return "has a count that is no whole number";
  }
  return {};
}

}  // namespace

ResourcePlan plan_resource(const CustomResource& resource, int64_t most_steps) {
  const Value row = resource.row;
  RowReader reader = reader_for(resource, most_steps);
  reader.bind_all(row["let"]);
  const Traced state = Traced::of_map(
      {{"suspended", reader.read(row["suspended"])}, {"finished", reader.read(row["finished"])}});
  const Traced sets = reader.read(row["podSets"]);
  ResourcePlan plan{.leaves_out = texts_in(reader.read(row["leavesOut"])),
                    .not_judged = texts_in(reader.read(row["notJudged"])),
                    .not_judged_in_update = texts_in(reader.read(row["notJudgedInUpdate"]))};
  if (!reader.spend(sets.weight()) || sets.size() > kMostPodSets)
    return {.not_judged = {
                fmt::format("it is too large to make its pods, or has more than {} pod sets", kMostPodSets)}};

  std::set<std::string> names;
  for (const Traced& fields : sets.items()) {
    std::string name(fields["name"].text());
    if (name.empty() || names.contains(name)) name += fmt::format("#{}", names.size());
    names.insert(name);
    if (const std::string flaw = flaw_in(fields); !flaw.empty()) {
      plan.not_judged.push_back(fmt::format("its pod set {} {}", name, flaw));
    } else {
      plan.sets.push_back(plan_set(*resource.object, std::move(name), fields.merged(state),
                                   workload_tree(*resource.object, fields), row["writesTemplate"].is_true()));
    }
  }
  return plan;
}

bool is_made_by_operator(const CustomResource& resource) {
  for (const Value owner : resource.document->root()["metadata"]["ownerReferences"]) {
    if (owner["controller"].is_true()) return true;
  }
  return false;
}

ObjectPtr related_object(const CustomResource& resource) {
  if (resource.row["related"].is_null()) return nullptr;
  const Traced related = reader_for(resource, kMostRowSteps).read(resource.row["related"]);
  const std::string api_version(related["apiVersion"].text());
  const std::string kind(related["kind"].text());
  if (!related["name"].holds() || kind.empty()) return nullptr;
  const DocumentPtr document =
      nested({"metadata", "name"}, Traced::of_text(related["name"].text())).document();
  const std::string_view ns = resource.object->meta.ns.view();
  const std::optional<Kind> built_in = find_kind(api_version, kind);
  if (!built_in)
    return other_object(document->root(), api_version, kind, ns,
                        CustomNames{guessed_plural(kind), !related["clusterWide"].holds()});
  return is_workload(*built_in) ? decode_object(*built_in, document->root(), ns).object : nullptr;
}

int32_t least_related_replicas(const CustomResource& resource) {
  if (resource.row["relatedMinReplicas"].is_null()) return 0;
  const Traced least = reader_for(resource, kMostRowSteps).read(resource.row["relatedMinReplicas"]);
  return static_cast<int32_t>(std::clamp<int64_t>(least.integer().value_or(0), 0, INT32_MAX));
}

std::string saved_pod_set(const PodSetPlan& plan, std::string_view cut_workload) {
  // These may hold what a snapshot must not, and the workload has what berth reads of them.
  constexpr auto kWhole =
      std::to_array<std::string_view>({"name", "template", "revision", "job", "claims", "sharedClaims",
                                       "ownerSelector", "digest", "workload"});
  JsonWriter json;
  json.open_map().field("name", plan.name).field("digest", plan.workload->pod.digest);
  const DocumentPtr fields = plan.fields.without(kWhole).document();
  for (const Value each : fields->root()) json.field(each.key(), each);
  json.key("claims").open_list();
  for (const Traced& claim : plan.fields["claims"].items()) {
    json.open_map();
    if (!claim["suffix"].is_null()) json.field("suffix", claim["suffix"].text());
    json.close_map();
  }
  return json.close_list().key("workload").raw(cut_workload).close_map().take();
}

ResourcePlan plan_of_saved(const Object& resource, Value sets) {
  ResourcePlan plan;
  for (const Traced& fields : Traced::of_document(sets).items()) {
    PodSetPlan set = plan_set(resource, std::string(fields["name"].text()), fields, fields["workload"]);
    if (!set.problem && plan.sets.size() < kMostPodSets) plan.sets.push_back(std::move(set));
  }
  return plan;
}

DocumentPtr sample_pod_document(const PodSetPlan& plan) {
  constexpr auto kNotInherited = std::to_array<std::string_view>({"name", "namespace", "generateName"});
  const Traced pod = plan.tree["spec"]["template"];
  std::set<std::string> added;
  for (const PersistentVolumeClaim& claim : plan.workload->claim_templates)
    added.insert(claim.meta.name.str());
  const Traced containers = Traced::of_list({pod["spec"]["initContainers"], pod["spec"]["containers"]});
  for (const Traced& container :
       plan.fields["addsVolumes"].holds() ? containers.items() : std::vector<Traced>()) {
    for (const Traced& mount : container["volumeMounts"].items()) added.emplace(mount["name"].text());
  }
  for (const Traced& volume : pod["spec"]["volumes"].items()) added.erase(std::string(volume["name"].text()));
  std::vector<Traced> volumes;
  volumes.reserve(added.size());
  for (const std::string& name : added)
    volumes.push_back(Traced::of_map({{"name", Traced::of_text(name)}, {"emptyDir", Traced::of_map({})}}));
  const Traced prefix = Traced::of_text(fmt::format("{}-", plan.workload->meta.name));
  return Traced::of_map(
             {{"apiVersion", Traced::of_text("v1")},
              {"kind", Traced::of_text("Pod")},
              {"metadata", pod["metadata"].without(kNotInherited).merged(nested({"generateName"}, prefix))},
              {"spec", pod["spec"].merged(nested({"volumes"}, Traced::of_list(volumes)))}})
      .document();
}

}  // namespace berth::workloads
