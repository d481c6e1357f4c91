#include "live/sim/api_server.h"

#include <fmt/core.h>

#include "api/core/pod_group.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "client/server_json.h"

namespace berth::sim {
namespace {

constexpr size_t kPageSize = 12;

std::string rule(std::string_view kind, const std::string& app) {
  return fmt::format(
      R"("{}":{{"requiredDuringSchedulingIgnoredDuringExecution":[{}]}})", kind,
      app.empty() ? "" : R"({"topologyKey":"host","labelSelector":{"matchLabels":{"app":")" + app + "\"}}}");
}

std::string render(const PodModel& pod) {
  JsonWriter status;
  status.open_map();
  if (pod.succeeded) status.field("phase", "Succeeded");
  status.field("nominatedNodeName", pod.nominated).key("conditions").open_list();
  if (!pod.reason.empty()) {
    status.open_map().field("type", "PodScheduled").field("status", "False").field("reason", pod.reason);
    status.field("message", pod.message).close_map();
  }
  if (!pod.scheduled.empty()) {
    status.open_map().field("type", "PodScheduled").field("status", "True");
    status.field("lastTransitionTime", pod.scheduled).close_map();
  }
  if (pod.disrupted)
    status.raw(R"({"type":"DisruptionTarget","status":"True","reason":"PreemptionByScheduler"})");
  const std::string spec =
      fmt::format(R"("resourceClaims":[{}],"schedulingGates":[{}],"tolerations":[{}],"affinity":{{{},{}}},)"
                  R"("containers":[{{"name":"app","resources":{{"requests":{{"cpu":"{}{}"}}}}}}])",
                  pod.claim.empty() ? "" : R"({"name":"main","resourceClaimName":")" + pod.claim + "\"}",
                  pod.gated ? R"({"name":"wait"})" : "", pod.tolerates ? R"({"operator":"Exists"})" : "",
                  rule("podAntiAffinity", pod.avoids), rule("podAffinity", pod.follows), pod.millicores,
                  pod.unreadable ? " apples" : "m");
  std::string times = pod.terminating ? R"(,"deletionTimestamp":"2026-01-01T00:00:00Z")" : "";
  if (!pod.created.empty()) times += fmt::format(R"(,"creationTimestamp":"{}")", pod.created);
  std::string labels = pod.labels.empty() ? "" : "," + pod.labels;
  if (!pod.gang.empty()) labels += fmt::format(R"(,"scheduling.x-k8s.io/pod-group":"{}")", pod.gang);
  return fmt::format(
      R"({{"metadata":{{"name":"{}","uid":"{}","resourceVersion":"{}","labels":{{"app":"{}"{}}}{}}},)"
      R"("spec":{{"nodeName":"{}","schedulerName":"{}","priority":{},{}}},"status":{}}})",
      pod.name, pod.uid, pod.version, pod.app, labels, times, pod.node, pod.scheduler, pod.priority,
      pod.spec.empty() ? spec : pod.spec, status.close_list().close_map().take());
}

std::string render(const NodeModel& node) {
  return fmt::format(
      R"({{"metadata":{{"name":"{0}","resourceVersion":"{1}","labels":{{"host":"{0}","pool":"{5}"}}}},)"
      R"("spec":{{"taints":[{2}]}},"status":{{"allocatable":{{"cpu":"{3}m","pods":"{4}"}}}}}})",
      node.name, node.version, node.tainted ? R"({"key":"reserved","effect":"NoSchedule"})" : "",
      node.millicores, node.slots, node.pool);
}

std::string render_group(const std::string& name, int minimum, uint64_t version) {
  return fmt::format(R"({{"metadata":{{"name":"{}","resourceVersion":"{}"}},"spec":{{"minMember":{}}}}})",
                     name, version, minimum);
}

bool differs(Value precondition, const std::string& actual) {
  return !precondition.is_null() && precondition.text() != actual;
}

}  // namespace

std::string Record::line() const {
  return fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", deleted ? "DELETED" : "MODIFIED", object);
}

Reply status_reply(int code, std::string_view message) {
  return {.status = code,
          .body = fmt::format(R"({{"kind":"Status","code":{},"message":"{}"}})", code, message)};
}

std::string parameter(const Request& request, std::string_view name) {
  const size_t at = request.path.find(fmt::format("&{}=", name));
  if (at == std::string::npos) return {};
  const std::string rest = request.path.substr(at + name.size() + 2);
  return rest.substr(0, rest.find('&'));
}

std::optional<Kind> collection_of(const Request& request) {
  const size_t query = request.path.find('?');
  if (query == std::string::npos) return std::nullopt;
  const std::string_view plural = split(std::string_view(request.path).substr(0, query), '/').back();
  for (const KindInfo& each : all_kinds()) {
    if (each.plural == plural && (!is_pod_group(each.kind) || request.path.starts_with(each.path())))
      return each.kind;
  }
  return std::nullopt;
}

void ApiServer::record(Kind kind, const std::string& name, std::string object, bool deleted) {
  history_.push_back({kind, version_, name, std::move(object), deleted});
  on_record(history_.back());
}

void ApiServer::put(PodModel pod) {
  if (!pod.gang.empty() && !pod.gated) gang_pasts_[pod.gang].members.insert(pod.name);
  pod.version = ++version_;
  if (pod.uid.empty()) pod.uid = fmt::format("uid-{}", version_);
  pods_[pod.name] = pod;
  record(Kind::Pod, pod.name, render(pod), false);
}

void ApiServer::put(NodeModel node) {
  node.version = ++version_;
  nodes_[node.name] = node;
  record(Kind::Node, node.name, render(node), false);
}

void ApiServer::remove_pod(const std::string& name) {
  PodModel pod = pods_.extract(name).mapped();
  pod.version = ++version_;
  record(Kind::Pod, pod.name, render(pod), true);
}

void ApiServer::remove_node(const std::string& name) {
  NodeModel node = nodes_.extract(name).mapped();
  node.version = ++version_;
  record(Kind::Node, node.name, render(node), true);
}

void ApiServer::put_group(const std::string& name, int minimum) {
  groups_[name] = minimum;
  gang_pasts_[name].minimum = std::min(gang_pasts_[name].minimum, minimum);
  record(Kind::CoschedulingPodGroup, name, render_group(name, minimum, ++version_), false);
}

void ApiServer::remove_group(const std::string& name) {
  const int minimum = groups_.extract(name).mapped();
  record(Kind::CoschedulingPodGroup, name, render_group(name, minimum, ++version_), true);
}

Reply ApiServer::serve(const Request& request, std::optional<uint64_t> as_of) {
  if (const auto kind = collection_of(request)) return list(*kind, request, as_of.value_or(version_));
  const Value body = request.body.empty() ? Value() : parse_server_json(request.body).value();
  if (request.path.starts_with("/apis/coordination.k8s.io/")) return serve_lease(request, body);
  if (request.path.starts_with("/apis/events.k8s.io/")) return write_event(request, body);
  constexpr size_t kClaimName = 7;
  if (request.path.starts_with("/apis/resource.k8s.io/"))
    return devices_.patch(std::string(split(request.path, '/').at(kClaimName)), body);
  constexpr size_t kPodName = 6;
  return write_pod(request, split(request.path, '/').at(kPodName), body);
}

Reply ApiServer::list(Kind kind, const Request& request, uint64_t as_of) const {
  std::string after;
  if (const std::string token = parameter(request, "continue"); !token.empty()) {
    as_of = std::stoull(token);
    after = token.substr(token.find('.') + 1);
    if (!remembers(as_of)) return status_reply(410, "the continue token has expired");
  }
  std::map<std::string_view, const Record*> newest;
  for (const Record& each : history_) {
    if (each.kind == kind && each.version <= as_of) newest[each.name] = &each;
  }
  const bool paged = request.path.find("limit=0") == std::string::npos;
  std::vector<std::string> items;
  std::string next;
  for (auto each = newest.upper_bound(after); each != newest.end() && next.empty(); ++each) {
    if (!each->second->deleted) items.push_back(each->second->object);
    if (paged && items.size() == kPageSize) next = fmt::format("{}.{}", as_of, each->first);
  }
  return {200, fmt::format(R"({{"metadata":{{"resourceVersion":"{}","continue":"{}"}},"items":[{}]}})", as_of,
                           next, join(items, ","))};
}

Reply ApiServer::write_pod(const Request& request, std::string_view name, Value body) {
  const auto found = pods_.find(std::string(name));
  if (found == pods_.end()) return status_reply(404, "no such pod");
  PodModel pod = found->second;
  const Value expected = body[request.method == Method::Delete ? "preconditions" : "metadata"];
  if (differs(expected["uid"], pod.uid) ||
      differs(expected["resourceVersion"], std::to_string(pod.version))) {
    return status_reply(409, "the object has been modified");
  }
  if (request.method == Method::Post) return bind(pod, body);
  if (request.method == Method::Patch) return patch_status(pod, body["status"]);
  if (!pod.disrupted) violations_.push_back(pod.name + " was deleted without a DisruptionTarget condition");
  if (!std::exchange(pod.terminating, true)) {
    put(pod);
    on_terminating(pod);
  }
  return {200};
}

Reply ApiServer::bind(PodModel pod, Value body) {
  if (!pod.node.empty() || pod.terminating)
    return status_reply(409, "the pod is assigned or is being deleted");
  if (pod.gated || pod.unreadable)
    violations_.push_back(pod.name + " was bound though it could not be scheduled");
  if (!pod.gang.empty() && std::ssize(gang_pasts_[pod.gang].members) < gang_pasts_[pod.gang].minimum)
    violations_.push_back(pod.name + " was bound though its gang has never been complete");
  pod.node = body["target"]["name"].text();
  if (const auto node = nodes_.find(pod.node); node != nodes_.end()) {
    if (std::string cause = conflict(pod, node->second); !cause.empty())
      violations_.push_back(std::move(cause));
  }
  if (std::string cause = devices_.conflict(pod, pod.node); !cause.empty())
    violations_.push_back(std::move(cause));
  pod.reason.clear();
  put(pod);
  return {201};
}

Reply ApiServer::patch_status(PodModel pod, Value status) {
  const std::string before = render(pod) + pod.probed;
  for (const Value member : status) {
    if (member.key() == "nominatedNodeName") pod.nominated = member.text();
  }
  for (const Value condition : status["conditions"]) {
    if (condition["type"].text() == "DisruptionTarget") {
      pod.disrupted = true;
      continue;
    }
    if (!pod.node.empty()) violations_.push_back(pod.name + " was marked as not scheduled after its binding");
    pod.reason = condition["reason"].text();
    pod.message = condition["message"].text();
    if (!condition["lastProbeTime"].is_null()) pod.probed = condition["lastProbeTime"].text();
  }
  if (render(pod) + pod.probed != before) put(pod);
  return {200};
}

Reply ApiServer::write_event(const Request& request, Value body) {
  const int64_t count = body["series"]["count"].integer().value_or(1);
  if (request.method == Method::Patch) {
    const auto found = events_.find(std::string(split(request.path, '/').back()));
    if (found == events_.end()) return status_reply(404, "no such event");
    found->second.count = count;
    return {200};
  }
  const EventModel event{std::string(body["regarding"]["name"].text()), std::string(body["reason"].text()),
                         std::string(body["note"].text()), count};
  return events_.emplace(body["metadata"]["name"].text(), event).second ? Reply{201}
                                                                        : status_reply(409, "it exists");
}

Reply ApiServer::serve_lease(const Request& request, Value body) {
  if (request.method != Method::Post && lease_.empty()) return status_reply(404, "no such lease");
  if (request.method == Method::Get) return {200, lease_};
  if (body["metadata"]["resourceVersion"].text() != lease_version_)
    return status_reply(409, "the lease has been modified");
  lease_version_ = std::to_string(++version_);
  holder_ = body["spec"]["holderIdentity"].text();
  lease_ = fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}},"spec":{}}})", lease_version_,
                       JsonWriter().value(body["spec"]).take());
  return {200, lease_};
}

std::string ApiServer::conflict(const PodModel& pod, const NodeModel& node) const {
  if (node.tainted && !pod.tolerates) return fmt::format("{} does not tolerate {}", pod.name, node.name);
  int millicores = pod.millicores;
  int slots = 1;
  for (const auto& [name, other] : pods_) {
    if (other.node != node.name || other.succeeded) continue;
    millicores += other.millicores;
    ++slots;
    if (pod.avoids == other.app || other.avoids == pod.app)
      return fmt::format("{} may not join {} on {}", pod.name, name, node.name);
  }
  return millicores > node.millicores || slots > node.slots
             ? fmt::format("{} overcommits {}", pod.name, node.name)
             : "";
}

int ApiServer::room_for(const PodModel& pod, const NodeModel& node) const {
  NodeModel left = node;
  int count = 0;
  for (; fits(pod, left) && (count == 0 || pod.avoids != pod.app); ++count) {
    left.millicores -= pod.millicores;
    --left.slots;
  }
  return count;
}

bool ApiServer::fits(const PodModel& pod, const NodeModel& node) const {
  bool accompanied = pod.follows.empty();
  for (const auto& [name, other] : pods_) accompanied |= other.node == node.name && other.app == pod.follows;
  return accompanied && conflict(pod, node).empty() && devices_.could_serve(pod, node.name);
}

}  // namespace berth::sim
