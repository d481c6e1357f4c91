// One attempt at one scenario. Each expectation creates a pod, has the engine confirm its premise before,
// during and after, judges the binding or the refusal, and keeps the evidence. Any function may throw Halt.
#pragma once

#include "base/function_ref.h"
#include "verify/halt.h"
#include "verify/node_picker.h"
#include "verify/prediction.h"
#include "verify/workspace.h"

namespace berth::verify {

// What all attempts of a run share.
struct RunParts {
  const VerifyPlan& plan;
  ApiSession& api;
  ClusterMirror& mirror;
  Workspace& workspace;
  NodePicker& picker;
  Random& random;
};

struct ArenaNode {
  Symbol name;
  std::string side;
  int64_t free_cpu = 0;  // when it was taken
};

// What must be true of the cluster, as it is shown, for the pod's fate to mean anything.
using Premise = std::function<Complaint(const PodPtr&)>;

// A pod that is ready to be created any number of times.
struct Probe {
  TestPod definition;
  PodPtr admitted;  // by a dry run
  std::string expected;
  Premise premise;
  // If given, a refusal for this cause is final. Any other leaves the scheduler a while to think again.
  std::string cause;
};

struct Landing {
  PodPtr pod;
  Symbol node;  // empty if it was not bound
  std::string refusal;
  // How the premise broke while the pod waited.
  Complaint disturbance;

  // "was bound to a", "was refused: ...".
  std::string text() const;
};

class Harness {
 public:
  Harness(const RunParts& run, const VerifyScenario& scenario, int retries);

  // A scenario starts with one of these. They mark the nodes, and return once the scheduler has seen that.
  const std::vector<ArenaNode>& take(const NodesWanted& wanted);
  ArenaNode take_one(NodeExtra extra = NodeExtra::None) { return take({.extra = extra}).front(); }
  std::pair<ArenaNode, ArenaNode> take_two(NodeExtra extra = NodeExtra::None);

  // What to ask for, so that admission leaves a pod with so much.
  PodSize size_for(PodSize admitted);
  int64_t share_of_free_cpu(const ArenaNode& node, int64_t percent);

  // Has the scheduler put the pod on the node, where it is a premise of all that follows.
  PodPtr place(TestPod pod, const ArenaNode& node);
  // The node is the only one that fits. The pod is then deleted, as is the next one's.
  void expect_bound(const TestPod& pod, const ArenaNode& node);
  // The scheduler must give the cause, for as many nodes as the pod selects.
  void expect_refused(const TestPod& pod, std::string_view cause);
  // The scheduler leaves it alone until its gates are removed, and then binds it.
  void expect_gated(const TestPod& pod, const ArenaNode& node);
  // It takes the place of one pod that was placed, and spares another.
  void expect_preemption(const TestPod& pod, const PodPtr& victim, const PodPtr& spared);

  // The node has room for it, but it names a PodGroup that does not exist.
  void expect_no_lone_member(const TestPod& pod, const ArenaNode& node);
  // Just so many of these fit the node. None of a gang of one more is bound, and all of a gang of so many
  // are. It does nothing if the cluster serves no PodGroups.
  void expect_all_or_none(const TestPod& pod, int fitting, const ArenaNode& node);

  // The steps that those are made of, and trials too.
  Probe prepare(const TestPod& pod, std::string expected = {}, Premise premise = {});
  void await_premise(const Probe& probe);
  Landing submit(const Probe& probe);
  void remove(const PodPtr& pod);
  // The scheduler is wrong, unless the premise broke at any time since it was seen to know the nodes.
  [[noreturn]] void blame(const Probe& probe, const Landing& landing);

  // Deletes the pods and takes the marks off the nodes.
  void tear_down();

  const RunParts& run() const { return run_; }
  const std::vector<ArenaNode>& nodes() const { return nodes_; }
  PodSize least() const { return least_; }
  Predictor& predictor() { return predictor_; }
  ScenarioEvidence& evidence() { return evidence_; }

 private:
  void survey_nodes(NodePicker::Obstacle obstacle);
  void await_scheduler(const ArenaNode& node);
  std::vector<Symbol> nodes_selected_by(const TestPod& pod) const;

  Probe prepare_to_bind(const TestPod& pod, const ArenaNode& node);
  Probe prepare_member(const TestPod& pod, const GangName& gang, const ArenaNode& node, std::string expected,
                       int fitting, bool more_fit);
  void expect_none_bound(const Probe& probe, int count, FunctionRef<void()> send_control);
  PodPtr create(const Probe& probe);
  Landing follow(const Probe& probe, const PodPtr& pod, ClusterMirror::Mark since);
  void await_verdict(const Probe& probe, const PodPtr& pod, ClusterMirror::Mark since);
  Complaint disturbance_since(ClusterMirror::Mark since, const Probe& probe, const PodPtr& pod);
  void record(const Probe& probe, const Landing& landing);
  void judge(const Probe& probe, const Landing& landing, bool is_right);

  const RunParts& run_;
  const VerifyScenario& scenario_;
  const int retries_;
  const std::string pod_prefix_;
  const ClusterMirror::Mark start_;
  Predictor predictor_;
  PodSize least_;
  // The value of kArenaLabel, once nodes are taken.
  std::string arena_;
  std::vector<ArenaNode> nodes_;
  std::vector<Symbol> placed_;
  int pods_made_ = 0;
  // Of the pod that was created last, as things stood just before.
  std::vector<NodeVerdict> explanation_;
  ScenarioEvidence evidence_;
};

}  // namespace berth::verify
