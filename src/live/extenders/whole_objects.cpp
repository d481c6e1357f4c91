#include "live/extenders/whole_objects.h"

#include "base/format.h"
#include "base/json_writer.h"
#include "client/server_json.h"
#include "client/wire.h"
#include "cluster/cluster.h"

namespace berth::live {
namespace {

// As kube-scheduler holds it: with no kind.
std::string as_held(Value object) {
  JsonWriter json;
  json.open_map();
  for (const Value part : object) {
    if (part.key() != "kind" && part.key() != "apiVersion") json.field(part.key(), part);
  }
  return json.close_map().take();
}

}  // namespace

void WholeObjects::fetch(const std::vector<ObjectPtr>& objects, OnDone on_done) {
  constexpr size_t kMostNodesOneByOne = 32;
  for (const CallId call : std::exchange(calls_, {})) connection_->cancel(call);
  std::vector<ObjectPtr> missing;
  std::vector<ObjectPtr> nodes;
  for (const ObjectPtr& object : objects) {
    const Text* held = lookup(texts(object->kind), object->meta.key());
    if (held != nullptr && held->good_for == object->meta.resource_version) continue;
    (object->kind == Kind::Node ? nodes : missing).push_back(object);
  }
  if (nodes.size() > kMostNodesOneByOne) {
    request(Kind::Node, info(Kind::Node).path(), std::move(nodes));
  } else {
    missing.insert(missing.end(), nodes.begin(), nodes.end());
  }
  for (const ObjectPtr& object : missing)
    request(object->kind, object_path(object->kind, object->meta.key()), {object});
  awaited_ = calls_.size();
  if (awaited_ == 0) return on_done({});
  on_done_ = std::move(on_done);
}

void WholeObjects::request(Kind kind, std::string path, std::vector<ObjectPtr> wanted) {
  const auto take = [this, kind, objects = std::move(wanted)](const Reply& reply) {
    const Result<> kept = keep(kind, reply, objects);
    if (on_done_ && (!kept || --awaited_ == 0)) std::exchange(on_done_, {})(kept);
  };
  calls_.push_back(connection_->send({.path = std::move(path)}, take, {}));
}

Result<> WholeObjects::keep(Kind kind, const Reply& reply, const std::vector<ObjectPtr>& wanted) {
  const auto failed = [kind](std::string_view cause) {
    return fail(fmt::format("reading a {} for an extender: {}", info(kind).name, cause));
  };
  if (!reply.ok()) return failed(reply.message());
  const Result<Value> body = parse_server_json(reply.body);
  if (!body) return failed(body.error().cause);
  Map<std::string_view, Value> by_name;
  by_name[(*body)["metadata"]["name"].text()] = *body;
  for (const Value item : (*body)["items"]) by_name[item["metadata"]["name"].text()] = item;
  for (const ObjectPtr& object : wanted) {
    const Value* found = lookup(by_name, object->meta.name.view());
    if (found == nullptr || (*found)["metadata"]["uid"].text() != object->meta.uid)
      return failed("it has been deleted");
    (kind == Kind::Pod ? pods_ : nodes_)[object->meta.key()] = {as_held(*found),
                                                                object->meta.resource_version};
  }
  return {};
}

void WholeObjects::trim(const Cluster& cluster) {
  pods_.clear();
  if (std::ssize(nodes_) <= cluster.nodes().count()) return;
  boost::unordered::erase_if(
      nodes_, [&](const auto& entry) { return cluster.nodes().find(entry.first.name) == kNoNode; });
}

}  // namespace berth::live
