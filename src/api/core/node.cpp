#include "api/core/node.h"

#include "api/decode/fields.h"

namespace berth::api {
namespace {

void describe_status(Fields& f, Node& node) {
  f("allocatable", 2, node.allocatable);
  ResourceList capacity;
  f("capacity", 1, capacity);
  node.allocatable =
      ResourceList(node.allocatable.empty() ? capacity : node.allocatable);  // with no room to spare
  node.capacity = Interned<ResourceList>(std::move(capacity));

  Labels conditions;
  f.each("conditions", 4, [&](Fields& item) {
    Symbol type;
    item("type", 1, type);
    item("status", 2, conditions[type]);
  });
  node.conditions = Interned<Labels>(std::move(conditions));

  Dictionary<int64_t> images;
  f.each("images", 8, [&](Fields& item) {
    std::vector<Symbol> names;
    int64_t size = 0;
    item("names", 1, names);
    item("sizeBytes", 2, size);
    for (const Symbol& name : names) images[name] = std::max(images[name], size);
  });
  node.images = Interned<Dictionary<int64_t>>(std::move(images));
  f("declaredFeatures", 14, node.declared_features);
  f.in("nodeInfo", 7, [&](Fields& info) { info("kubeletVersion", 7, node.kubelet_version); });
}

}  // namespace

Symbol zone_name(const Node& node) {
  const Labels& labels = *node.meta.labels;
  return labels.get(labels.contains(kZoneLabel) ? kZoneLabel : kBetaZoneLabel);
}

Symbol instance_type(const Node& node) {
  const Labels& labels = *node.meta.labels;
  return labels.get(labels.contains(kInstanceTypeLabel) ? kInstanceTypeLabel : kBetaInstanceTypeLabel);
}

bool is_control_plane(const Node& node) {
  const Labels& labels = *node.meta.labels;
  return labels.contains("node-role.kubernetes.io/control-plane") ||
         labels.contains("node-role.kubernetes.io/master");
}

void describe(Fields& f, Node& node) {
  f.in("spec", 2, [&](Fields& spec) {
    spec("unschedulable", 4, node.unschedulable);
    spec("taints", 5, node.taints);
  });
  f.in("status", 3, [&](Fields& status) { describe_status(status, node); });
}

}  // namespace berth::api
