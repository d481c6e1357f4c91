#include "records/decision_record.h"

#include <algorithm>

#include "engine/engine.h"

namespace berth::records {
namespace {

constexpr size_t kRecordedNodes = 3;
// An extender can give each node a reason of its own.
constexpr size_t kRecordedReasons = 16;
constexpr size_t kRecordedVictims = 16;
constexpr size_t kRecordedBytes = 2048;

Symbol shortened(std::string_view text) {
  return text.size() <= kRecordedBytes ? Symbol(text)
                                       : Symbol(std::string(text.substr(0, kRecordedBytes)) + "...");
}

DecisionRecord record_about(Time time, const Pod& pod) {
  return {.time = time, .pod = pod.meta.key(), .uid = pod.meta.uid, .profile = pod.spec->scheduler_name};
}

std::vector<DecisionRecord::Rejected> commonest(const Tally& tally) {
  std::vector<Tally::Entry> entries = tally.entries();
  std::ranges::stable_sort(entries, std::greater(), &Tally::Entry::nodes);
  entries.resize(std::min(entries.size(), kRecordedReasons));
  std::vector<DecisionRecord::Rejected> kept;
  kept.reserve(entries.size());
  for (const auto& [plugin, reason, nodes] : entries) {
    kept.push_back({Symbol(plugin), Symbol(reason.code->name), Symbol(reason.code->message),
                    shortened(reason.subject.view()), nodes});
  }
  return kept;
}

void note_placement(DecisionRecord& record, const Reasoning& reasoning) {
  record.rejections = commonest(reasoning.rejections);
  record.best.reserve(reasoning.best.size());
  const auto is_same = [](const PluginScore& part, const DecisionRecord::Score& kept) {
    return part.score == kept.score && part.weight == kept.weight && kept.plugin == part.plugin;
  };
  for (const ScoredNode& each : reasoning.best) {
    if (!record.best.empty() && std::ranges::equal(each.scores, *record.best.back().scores, is_same)) {
      record.best.push_back({each.node, record.best.back().scores});
      continue;
    }
    std::vector<DecisionRecord::Score> scores;
    scores.reserve(each.scores.size());
    for (const PluginScore& part : each.scores)
      scores.push_back({Symbol(part.plugin), part.score, part.weight});
    record.best.push_back({each.node, Interned(std::move(scores))});
  }
}

void note_failure(DecisionRecord& record, const Failure& failure) {
  record.outcome = DecisionRecord::Outcome::Unschedulable;
  record.rejections = commonest(failure.rejections);
  record.preempted_node = failure.preemption.node;
  record.victim_count = static_cast<int>(failure.preemption.victims.size());
  for (const Victim& victim : failure.preemption.victims) {
    if (record.victims.size() < kRecordedVictims) record.victims.push_back(victim.pod->meta.key());
  }
}

}  // namespace

std::string DecisionRecord::Rejected::message() const {
  const ReasonCode words{code.view(), pattern.view()};
  return subject ? Reason{&words, *subject}.message() : pattern.str();
}

int64_t DecisionRecord::Scored::total() const {
  int64_t sum = 0;
  for (const Score& part : *scores) sum += part.score * part.weight;
  return sum;
}

DecisionRecord record_member(Time time, const Decision& decision, int nodes) {
  DecisionRecord record = record_about(time, *decision.placement.pod);
  record.node = decision.placement.node;
  record.message = shortened(decision.message());
  record.nodes = nodes;
  record.feasible = decision.feasible;
  record.tied = decision.tied;
  record.by_nomination = decision.by_nomination;
  if (decision.failure) {
    note_failure(record, *decision.failure);
  } else {
    record.outcome = DecisionRecord::Outcome::Placed;
  }
  return record;
}

DecisionRecord record_decision(Time time, Engine& engine, const Decision& decision, int nodes) {
  DecisionRecord record = record_member(time, decision, nodes);
  if (!decision.failure) note_placement(record, engine.reasoning(kRecordedNodes));
  return record;
}

DecisionRecord record_error(Time time, const Pod& pod, std::string_view error) {
  DecisionRecord record = record_about(time, pod);
  record.message = shortened(error);
  return record;
}

}  // namespace berth::records
