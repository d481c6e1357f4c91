#include "load/policy_parameters.h"

#include "admission/new_pod.h"
#include "admission/policies/parameters.h"
#include "admission/policies/policy_environment.h"
#include "base/editable.h"
#include "base/format.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "client/discovery.h"
#include "client/server_json.h"
#include "input/objects.h"
#include "simulation/apply/server_side_merge.h"

namespace berth::load {
namespace {

constexpr std::array kPolicyKinds = {Kind::ValidatingAdmissionPolicy, Kind::MutatingAdmissionPolicy};

// A stored object names its namespace, if its kind has one.
std::shared_ptr<OtherObject> stored_parameter(std::string_view api_version, std::string_view kind,
                                              Value tree) {
  const bool is_namespaced = api_version == "v1" || !tree["metadata"]["namespace"].text().empty();
  return other_object(tree, api_version, kind, "default", CustomNames{guessed_plural(kind), is_namespaced});
}

}  // namespace

Request ParameterQuery::request() const {
  std::vector<std::string> labels;
  const Selector selector = ref.selector.value_or(Selector());
  for (const Requirement& each : selector.requirements) {
    if (each.op == Requirement::Operator::In || each.op == Requirement::Operator::Exists)
      labels.push_back(each.key.str());
  }
  return {.path = fmt::format(
              "{}?{}={}", collection_path(kind.api_version, guessed_plural(kind.kind), ref.ns.view()),
              ref.selector ? "labelSelector" : "fieldSelector",
              url_escape(ref.selector ? join(labels, ",") : "metadata.name=" + ref.name.str()))};
}

void PolicyParameters::note(const ObjectPtr& object) {
  for (const Kind kind : kPolicyKinds) {
    if (object->kind == kind)
      policies_.emplace(std::pair(binding_kind(kind), object->meta.name), as<AdmissionPolicy>(object));
    if (object->kind == binding_kind(kind)) bindings_.push_back(as<PolicyBinding>(object));
  }
}

void PolicyParameters::note_all(const Cluster& cluster) {
  for (const Kind kind : kPolicyKinds) {
    for (const Kind each : {kind, binding_kind(kind)}) {
      for (const ObjectPtr& object : cluster.objects().in_namespace(each, {})) note(object);
    }
  }
}

std::map<std::string, ParameterQuery> PolicyParameters::queries() const {
  std::map<std::string, ParameterQuery> all;
  for (const auto& binding : bindings_) {
    const auto [first, last] = policies_.equal_range({binding->kind, binding->policy});
    for (auto each = first; each != last && binding->param_ref; ++each) {
      const ParamKind& kind = each->second->param_kind;
      if (may_be_parameter(kind.api_version, kind.kind))
        all[parameters_key(kind, &*binding->param_ref)] = {kind, *binding->param_ref};
    }
  }
  return all;
}

bool PolicyParameters::reads_namespace_annotations() const {
  return std::ranges::any_of(
      policies_, [](const auto& each) { return admission::reads_namespace_annotations(*each.second); });
}

// As text, which takes a fraction of a tree's memory.
void PolicyParameters::offer(const InputObject& input) {
  if (input.object || !may_be_parameter(input.api_version, input.kind)) return;
  const std::shared_ptr<OtherObject> object = stored_parameter(input.api_version, input.kind, input.tree);
  offered_[parameters_key({object->api_version, object->kind_name})].push_back(
      {object->api_version, shown_key(*object), object->meta.labels, JsonWriter().value(input.tree).take()});
}

void PolicyParameters::settle_files(const std::optional<std::set<std::string>>& keys_of_snapshots) {
  for (const auto& [key, query] : queries()) {
    const auto offered = offered_.find(parameters_key(query.kind));
    if (keys_of_snapshots ? keys_of_snapshots->contains(key) : offered != offered_.end()) known_.insert(key);
    if (offered == offered_.end()) continue;
    for (const Offered& each : offered->second) {
      if (query.ref.names(each.key, *each.labels))
        keep(each.api_version, query.kind.kind, parse_server_json(each.json).value_or(Value()));
    }
  }
  offered_.clear();
}

void PolicyParameters::take(const ParameterQuery& query, const Reply& reply) {
  const Value items = reply.ok() ? parse_server_json(reply.body).value_or(Value())["items"] : Value();
  if (!items.is_list()) return;
  known_.insert(parameters_key(query.kind, &query.ref));
  for (const Value item : items) {
    const std::shared_ptr<OtherObject> object =
        stored_parameter(query.kind.api_version, query.kind.kind, item);
    if (query.ref.names(shown_key(*object), *object->meta.labels))
      keep(query.kind.api_version, query.kind.kind, item);
  }
}

void PolicyParameters::fetch(const Endpoint& endpoint) {
  const std::map<std::string, ParameterQuery> all = queries();
  if (all.empty()) return;
  std::vector<Request> requests;
  requests.reserve(all.size());
  for (const auto& [key, query] : all) requests.push_back(query.request());
  const std::vector<Reply> replies = BlockingClient(endpoint).call_all(requests);
  auto reply = replies.begin();
  for (const auto& [key, query] : all) take(query, *reply++);
}

void PolicyParameters::keep(std::string_view api_version, std::string_view kind, Value tree) {
  Editable whole(tree);
  whole.at("metadata").erase("managedFields");
  whole.at("metadata").at("annotations").erase(kLastAppliedAnnotation);
  const ObjectPtr object = with_whole_document(stored_parameter(api_version, kind, tree), whole.document());
  objects_[object->meta.key()] = as<OtherObject>(object);
}

void PolicyParameters::put_in(ClusterSnapshot& snapshot) const {
  for (const auto& [key, object] : objects_) snapshot.cluster().put(object);
  snapshot.set_known_parameters(known_);
}

}  // namespace berth::load
