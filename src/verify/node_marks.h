// What verify writes on a node, and how it is taken off again. Every write names the version of the node that
// it was made from, and keeps all that is not verify's, so nobody's concurrent edit is lost.
#pragma once

#include "api/core/node.h"
#include "verify/api_session.h"

namespace berth::cluster {
class Cluster;
}  // namespace berth::cluster

namespace berth::verify {

// Besides its labels. There is no NoExecute, which would evict others' pods.
enum class NodeExtra : uint8_t { None, NoScheduleTaint, PreferNoScheduleTaint, AvoidAnnotation };

struct NodeMarks {
  std::string arena;
  std::string side;
  NodeExtra extra = NodeExtra::None;
};

// The name and uid of the ReplicaSet whose pods the annotation of that side wards off.
std::string avoided_controller(std::string_view side);

// JSON merge patches for a node as the API server gave it. The second is empty if the node has no marks of
// the run, or with an empty run, of any.
std::string marking_patch(Value node, const NodeMarks& marks);
std::string unmarking_patch(Value node, std::string_view run);

// A node that has gone is no error.
Result<> mark_node(ApiSession& api, const Symbol& node, const NodeMarks& marks);
// Returns whether it had any.
Result<bool> unmark_node(ApiSession& api, const Symbol& node, std::string_view run);

// Those that have marks of any run, or a part of them.
std::vector<Symbol> marked_nodes(const Cluster& cluster);

}  // namespace berth::verify
