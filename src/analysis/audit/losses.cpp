// Nodes and zones whose pods the rest of the cluster could not take.
#include "analysis/audit/easy_pods.h"
#include "analysis/audit/loss_trials.h"
#include "analysis/audit/survey.h"
#include "base/format.h"
#include "base/text.h"
#include "simulation/displacement.h"

namespace berth::analysis {
namespace {

struct FailureDomain {
  std::string subject;
  std::vector<NodeId> nodes;
  Symbol zone;  // if it is one
};

Finding loss_finding(const Cluster& cluster, const FailureDomain& domain, const Loss& loss) {
  Finding finding{
      .subject = domain.subject,
      .message = fmt::format("its loss would leave {} Pending, and place {} again",
                             counted(std::ssize(loss.pending), "pod"), loss.replaced),
      .remedy =
          "Add room elsewhere, or loosen what ties these pods down. berth simulate --lose shows each pod.",
      .weight = static_cast<double>(loss.pending.size())};
  for (const Outcome& outcome : loss.pending) finding.pods.push_back(outcome.pod);
  const Outcome& first = loss.pending.front();
  finding.evidence = {owners_text(cluster, finding.pods),
                      fmt::format("{}: {}", first.pod->meta.key().text(), first.message)};
  if (!domain.zone.empty()) finding.workloads = count_by_owner(cluster, finding.pods);
  if (first.pools) std::ranges::copy(first.pools->reasons, std::back_inserter(finding.evidence));
  if (!loss.new_nodes.empty()) finding.evidence.push_back("that is with " + added_text(loss.new_nodes));
  finding.new_nodes = loss.new_nodes;
  for (const LostPod::Cause cause : {LostPod::Cause::NoController, LostPod::Cause::JobFails}) {
    const int64_t pods = std::ranges::count(loss.lost, cause, &LostPod::cause);
    if (pods == 0) continue;
    finding.evidence.push_back(
        fmt::format("{} {} would be gone too", counted(pods, "pod"),
                    cause == LostPod::Cause::JobFails ? "whose Job then fails" : "with no controller"));
  }
  return finding;
}

Finding scale_up_finding(const Cluster& cluster, const FailureDomain& domain, const Loss& at_once,
                         const Loss& in_the_end) {
  Finding finding = loss_finding(cluster, domain, at_once);
  finding.severity = Severity::Info;
  finding.message =
      fmt::format("its loss needs {}, for which {} would wait", added_text(in_the_end.new_nodes),
                  counted(std::ssize(at_once.pending), "pod"));
  finding.remedy =
      "If these pods cannot wait for a node to start, keep that much room spare. berth plan --survive says "
      "how much.";
  finding.new_nodes = in_the_end.new_nodes;
  return finding;
}

// Much quicker than a whole trial, since only the pods that are not easy are placed. Each of those must have
// had so many nodes to choose from that the easy ones could not have crowded it out.
bool is_surely_survived(Cluster& cluster, std::span<const NodeId> nodes, EasyPods& easy_pods,
                        LossTrials& trials) {
  std::vector<PodPtr> replaced;
  for (const NodeId node : nodes) {
    for (const PodInfo* each : cluster.nodes().pods(node)) {
      if (replacement_policy(*each->pod) == ReplacementPolicy::AnyNode) replaced.push_back(each->pod);
    }
  }
  const int64_t spoilt = std::ssize(replaced) + std::ssize(nodes);
  if (spoilt >= cluster.nodes().count()) return false;
  const size_t hard =
      std::erase_if(replaced, [&](const PodPtr& pod) { return !easy_pods.fits_despite(pod, spoilt); });
  if (hard == 0) return true;
  if (replaced.empty()) return false;
  const Cluster::Transaction transaction(cluster);
  for (const PodPtr& pod : replaced) cluster.erase(Kind::Pod, pod->meta.key());
  return trials.lose(nodes).least_choice > spoilt;
}

std::vector<Finding> try_losses(const Survey& survey, std::string_view task,
                                std::span<const FailureDomain> domains) {
  LossTrials trials(survey.cluster, survey.setup.profiles, survey.setup.seed);
  EasyPods easy_pods(survey.setup);
  std::vector<Finding> findings;
  Symbol lost_zone;
  Autoscaler autoscaler(
      survey.setup.snapshot, trials.schedulers(),
      {.is_available = [&](const Offering& each) { return lost_zone.empty() || each.zone != lost_zone; }});
  for (const FailureDomain& domain : domains) {
    survey.setup.meter(task, &domain - domains.data(), std::ssize(domains));
    if (is_surely_survived(survey.cluster, domain.nodes, easy_pods, trials)) continue;
    const Loss loss = trials.lose(domain.nodes);
    if (loss.pending.empty()) continue;
    lost_zone = domain.zone;
    const Loss grown = autoscaler.has_pools() ? trials.lose(domain.nodes, &autoscaler) : loss;
    add_new(survey.not_judged, grown.not_judged);
    if (!grown.pending.empty()) {
      findings.push_back(loss_finding(survey.cluster, domain, grown));
    } else if (!grown.new_nodes.empty()) {
      findings.push_back(scale_up_finding(survey.cluster, domain, loss, grown));
    }
  }
  add_new(survey.not_judged, autoscaler.not_judged());
  return findings;
}

}  // namespace

std::vector<Finding> find_node_losses(const Survey& survey) {
  std::vector<FailureDomain> domains;
  for (const Footprint& node : survey.census.nodes)
    domains.push_back({fmt::format("Node/{}", node.name), {survey.cluster.nodes().find(node.name)}});
  return try_losses(survey, "Losing each node", domains);
}

// Nobody expects a cluster in one zone to outlast that zone.
std::vector<Finding> find_zone_losses(const Survey& survey) {
  if (survey.census.named_zones() < 2) return {};
  Map<Symbol, std::vector<NodeId>> members;
  for (const Footprint& node : survey.census.nodes)
    members[node.zone].push_back(survey.cluster.nodes().find(node.name));
  std::vector<FailureDomain> domains;
  for (const Footprint& zone : survey.census.zones) {
    if (!zone.name.empty())
      domains.push_back({fmt::format("Zone/{}", zone.name), std::move(members[zone.name]), zone.name});
  }
  return try_losses(survey, "Losing each zone", domains);
}

}  // namespace berth::analysis
