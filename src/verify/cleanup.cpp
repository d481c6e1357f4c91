#include "verify/cleanup.h"

#include "base/format.h"
#include "client/blocking_client.h"
#include "client/wire.h"
#include "cluster/cluster.h"
#include "verify/names.h"
#include "verify/node_marks.h"
#include "verify/run_lock.h"

namespace berth::verify {
namespace {

using namespace std::chrono_literals;

// Someone who asks for a cleanup believes the run dead already.
constexpr Duration kSilenceBeforeCleanup = 4s;

class Sweep {
 public:
  // The selector is on kRunLabel.
  Sweep(ApiSession& api, std::string selector) : api_(api), selector_(std::move(selector)) {}

  // Taints go first, since they are what others notice.
  CleanedUp run(std::span<const Symbol> nodes, std::string_view marks_of) {
    for (const Symbol& node : nodes) {
      const Result<bool> unmarked = unmark_node(api_, node, marks_of);
      if (!unmarked) done_.errors.push_back(unmarked.error());
      if (unmarked.value_or(false)) done_.removed.push_back("the marks on the node " + node.str());
    }
    for (const std::string& ns : find(Kind::Namespace)) remove_namespace(ns);
    for (const std::string& name : find(Kind::RuntimeClass)) remove(Kind::RuntimeClass, name);
    const std::vector<std::string> classes = find(Kind::PriorityClass);
    for (const std::string& name : classes) {
      if (name != kVerifyPrefix) remove(Kind::PriorityClass, name);
    }
    if (done_.errors.empty() && std::ranges::count(classes, kVerifyPrefix) > 0)
      remove(Kind::PriorityClass, std::string(kVerifyPrefix));
    return std::move(done_);
  }

 private:
  // Both the label and the name must be verify's. What may not be listed cannot have been made. A namespace
  // with conditions is in its controller's hands already.
  std::vector<std::string> find(Kind kind) {
    const Reply reply = api_.call({.path = info(kind).path() + "?labelSelector=" + url_escape(selector_)});
    if (kind != Kind::RuntimeClass || reply.status != kStatusForbidden)
      succeeded(reply, fmt::format("list {}", info(kind).plural));
    std::vector<std::string> names;
    for (const Value item : tree_of(reply)["items"]) {
      const std::string_view name = item["metadata"]["name"].text();
      if (name.starts_with(kVerifyPrefix) && item["status"]["conditions"].is_null()) names.emplace_back(name);
    }
    return names;
  }

  // A conflict means that it is on its way out.
  void remove(Kind kind, const std::string& name) {
    const Reply reply = api_.call(delete_request(object_path(kind, {{}, Symbol(name)})));
    const std::string subject = fmt::format("the {} {}", info(kind).name, name);
    if (reply.status != kStatusConflict && succeeded(reply, "delete " + subject))
      done_.removed.push_back(subject);
  }

  void remove_namespace(const std::string& ns) {
    if (!succeeded(api_.call(delete_request(info(Kind::Pod).path(ns))), "delete the pods of " + ns)) return;
    const ObjectKey account{Symbol(ns), Symbol("default")};
    const bool has_no_controllers =
        api_.call({.path = object_path(Kind::ServiceAccount, account)}).status == kStatusNotFound;
    remove(Kind::Namespace, ns);
    if (has_no_controllers) finalize(ns);
  }

  // A namespace that never got its default service account has no controllers, and would be Terminating for
  // ever. Nor has any controller put anything in it.
  void finalize(const std::string& ns) {
    const std::string path = object_path(Kind::Namespace, {{}, Symbol(ns)});
    for (const char* plural : {"serviceaccounts", "events", "limitranges", "resourcequotas"}) {
      if (!api_.call(delete_request(path + "/" + plural)).ok()) return;
    }
    for (const KindInfo& each : all_kinds()) {
      if (is_pod_group(each.kind)) api_.call(delete_request(each.path(ns)));
    }
    const std::string body = fmt::format(
        R"({{"apiVersion":"v1","kind":"Namespace","metadata":{{"name":"{}"}},"spec":{{"finalizers":[]}}}})",
        ns);
    api_.call({.method = Method::Put, .path = path + "/finalize", .body = body});
  }

  bool succeeded(const Reply& reply, std::string_view what) {
    if (!reply.ok() && reply.status != kStatusNotFound) done_.errors.push_back(cannot(what, reply).value());
    return reply.ok();
  }

  ApiSession& api_;
  std::string selector_;
  CleanedUp done_;
};

}  // namespace

CleanedUp clean_up_run(ApiSession& api, std::string_view run, std::span<const Symbol> nodes) {
  return Sweep(api, fmt::format("{}={}", kRunLabel, run)).run(nodes, run);
}

CleanedUp clean_up_before(ApiSession& api, std::string_view run, std::span<const Symbol> nodes) {
  return Sweep(api, fmt::format("{0},{0}!={1}", kRunLabel, run)).run(nodes, {});
}

Result<CleanedUp> clean_up_cluster(const Endpoint& endpoint) {
  ApiSession api(endpoint);
  api.begin_cleanup();
  const Result<std::optional<LockHolder>> holder = observe_lock(api, kSilenceBeforeCleanup);
  if (!holder) return fail(holder.error());
  if (*holder && (*holder)->alive)
    return fail(fmt::format("run {} is under way, and cleans up after itself", (*holder)->run));
  const Result<ClusterContents> contents = read_cluster(endpoint, std::array{Kind::Node});
  if (!contents) return fail(contents.error());
  if (!contents->forbidden.empty()) return fail("you may not list nodes");
  Cluster cluster;
  for (const ObjectPtr& node : contents->objects) cluster.put(node);
  return Sweep(api, std::string(kRunLabel)).run(marked_nodes(cluster), {});
}

}  // namespace berth::verify
