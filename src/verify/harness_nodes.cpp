// The harness's part that takes nodes and gives them back.
#include "base/format.h"
#include "verify/harness.h"
#include "verify/names.h"
#include "verify/node_room.h"

namespace berth::verify {
namespace {

constexpr std::string_view kToleratingOurTaints =
    "tolerations: [{key: $, operator: Exists}, {operator: Exists, effect: PreferNoSchedule}]";

NodeFigures figures_of(const Cluster& cluster, const Symbol& node) {
  const NodeRoom room(cluster, node);
  NodeFigures figures{node};
  for (const Symbol& name : {resource::cpu(), resource::memory(), resource::pods()}) {
    figures.allocatable.push_back({name, room.allocatable(name)});
    figures.requested.push_back({name, room.requested(name)});
    figures.added.push_back({name, 0});
  }
  return figures;
}

}  // namespace

Harness::Harness(const RunParts& run, const VerifyScenario& scenario, int retries)
    : run_(run),
      scenario_(scenario),
      retries_(retries),
      pod_prefix_(fmt::format("{}-{}-", scenario.name, retries + 1)),
      start_(run.mirror.start_journal()),
      predictor_(run.mirror.cluster(), run.plan.options.profile, scenario),
      evidence_{.pod_prefix = pod_prefix_} {}

const std::vector<ArenaNode>& Harness::take(const NodesWanted& wanted) {
  const Cluster& cluster = run_.mirror.cluster();
  least_ = run_.workspace.read_least_size();
  const PodPtr plain = prepare({.role = "plain"}).admitted;
  const auto obstacle = [&](const Symbol& node) -> Complaint {
    if (Complaint found = NodeRoom(cluster, node).obstacle(least_)) return found;
    const NodeVerdict verdict = predictor_.explain(plain, std::array{node}).front();
    return verdict.feasible() ? Complaint() : "turns any pod down: " + verdict.reasons.front().text();
  };
  const Result<std::vector<Symbol>> picked = run_.picker.pick(wanted, retries_, obstacle);
  for (char side = 'a'; const Symbol& name : picked.value_or(std::vector<Symbol>()))
    nodes_.push_back({name, std::string(1, side++), NodeRoom(cluster, name).free(resource::cpu())});
  survey_nodes(obstacle);
  if (!picked) throw Halt{Halt::Kind::Impossible, picked.error().cause};

  arena_ = fmt::format("{}-{}-{}", run_.plan.run, scenario_.name, retries_ + 1);
  for (const ArenaNode& node : nodes_) {
    if (const Result<> marked = mark_node(run_.api, node.name, {arena_, node.side, wanted.extra}); !marked)
      throw Halt{Halt::Kind::Impossible, marked.error().cause};
  }
  for (const ArenaNode& node : nodes_) await_scheduler(node);
  return nodes_;
}

std::pair<ArenaNode, ArenaNode> Harness::take_two(NodeExtra extra) {
  take({.least = 2, .extra = extra});
  return {nodes_[0], nodes_[1]};
}

void Harness::survey_nodes(NodePicker::Obstacle obstacle) {
  for (const Symbol& name : run_.plan.nodes) {
    NodeFigures& figures = evidence_.nodes.emplace_back(figures_of(run_.mirror.cluster(), name));
    figures.obstacle = run_.picker.obstacle_of(name, obstacle).value_or("");
    if (const auto node = std::ranges::find(nodes_, name, &ArenaNode::name); node != nodes_.end())
      figures.side = node->side;
  }
}

// Nodes and pods reach a scheduler by separate watches. It can bind a pod that selects the node's new labels
// only once it has that version of the node, and so the taint or annotation that came with them.
void Harness::await_scheduler(const ArenaNode& node) {
  run_.mirror.catch_up_with(node.name);
  const Probe probe = prepare_to_bind(
      {.role = "scout", .on = node.side, .spec = filled(kToleratingOurTaints, kSideLabel)}, node);
  const Landing landing = submit(probe);
  if (!landing.node.empty()) return remove(landing.pod);
  if (landing.disturbance) throw Halt{Halt::Kind::Disturbed, *landing.disturbance};
  // The scheduler has a rule that the engine was not told of.
  const std::string why = "gets no pod from the scheduler, which says: " + landing.refusal;
  run_.picker.exclude(node.name, why);
  throw Halt{Halt::Kind::Disturbed, node.name.str() + " " + why};
}

// For a pod that names no node's side, all are in question.
std::vector<Symbol> Harness::nodes_selected_by(const TestPod& pod) const {
  std::vector<Symbol> names;
  for (const ArenaNode& node : nodes_) {
    if (pod.on == node.side) return {node.name};
    names.push_back(node.name);
  }
  return names;
}

void Harness::tear_down() {
  if (arena_.empty()) return;
  run_.workspace.delete_pods();
  for (const ArenaNode& node : nodes_) {
    if (const Result<bool> unmarked = unmark_node(run_.api, node.name, run_.plan.run); !unmarked)
      throw Halt{Halt::Kind::Aborted, unmarked.error().cause};
  }
  // The next attempt must measure the nodes without them.
  const auto is_clear = [this] {
    const Cluster& cluster = run_.mirror.cluster();
    return !run_.mirror.has_own_pods() && std::ranges::none_of(nodes_, [&](const ArenaNode& node) {
      const NodeId id = cluster.nodes().find(node.name);
      return id != kNoNode && cluster.nodes()[id].meta.labels->get(kArenaLabel) == arena_;
    });
  };
  if (!run_.api.wait(is_clear, run_.plan.options.timeout))
    throw Halt{Halt::Kind::Aborted, "the run's pods or its labels on nodes do not go when they are deleted"};
}

}  // namespace berth::verify
