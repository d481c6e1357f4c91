// What the rules of an audit read. To add a finding, write its rule in a file of this folder, declare it
// here, and give it a row in the table of audit.cpp and in that of docs/audit.md.
#pragma once

#include "analysis/audit/audit.h"
#include "analysis/audit/blocking_budgets.h"
#include "analysis/audit/owners.h"
#include "analysis/audit/peers.h"
#include "analysis/missing_pods.h"

namespace berth::analysis {

struct Survey {
  const Setup& setup;
  Cluster& cluster;  // a rule changes it only within a transaction
  Schedulers& schedulers;
  const std::vector<PodPtr>& waiting;
  const Census& census;
  const Owners& owners;
  const Peers& peers;
  const Map<ObjectKey, BlockingBudget>& blocking_budgets;
  const std::vector<MissingPods>& missing_pods;
  std::vector<NotJudged>& not_judged;
};

// A rule leaves the code of its findings empty. For each node or finding it does no work that grows with the
// cluster's pods.
std::vector<Finding> find_pile_ups(const Survey& survey);
std::vector<Finding> find_pending_pods(const Survey& survey);
std::vector<Finding> find_broken_gangs(const Survey& survey);
std::vector<Finding> find_stalled_rollouts(const Survey& survey);
std::vector<Finding> find_refused_pods(const Survey& survey);
std::vector<Finding> find_starting_bursts(const Survey& survey);
std::vector<Finding> find_zone_losses(const Survey& survey);
std::vector<Finding> find_node_losses(const Survey& survey);
std::vector<Finding> find_blocking_budgets(const Survey& survey);
std::vector<Finding> find_replicas_on_one_node(const Survey& survey);
std::vector<Finding> find_replicas_in_one_zone(const Survey& survey);
std::vector<Finding> find_missing_requests(const Survey& survey);
std::vector<Finding> find_overcommitted_limits(const Survey& survey);
std::vector<Finding> find_stranded_capacity(const Survey& survey);

}  // namespace berth::analysis
