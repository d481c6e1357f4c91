#include "live/extenders/consultation.h"

#include "base/log.h"
#include "cluster/cluster.h"

namespace berth::live {
namespace {

constexpr size_t kMostCandidates = 100;

Form form_of(const ExtenderSettings& extender) {
  return extender.node_cache_capable ? Form::Names : Form::Objects;
}

// As many nodes as kube-scheduler would look for.
size_t batch_size(int nodes, int percentage) {
  constexpr int kLeast = 100;
  const int64_t share = percentage > 0 ? percentage : std::max(5, 50 - nodes / 125);
  return std::max<int64_t>(kLeast, nodes * share / 100);
}

// An extender scores from 0 to 10. Nothing holds it to that, so the points are bounded only against overflow.
int64_t points(int64_t score, int64_t weight) {
  constexpr double kMost = 1e15;
  return static_cast<int64_t>(
      std::clamp(static_cast<double>(score) * static_cast<double>(weight) * 10, -kMost, kMost));
}

}  // namespace

Consultation::Consultation(Setting setting, PodPtr pod,
                           std::function<void(const Result<Decision>&)> on_decision)
    : setting_(std::move(setting)), pod_(std::move(pod)), on_decision_(std::move(on_decision)) {
  setting_.objects.trim(setting_.cluster);
  step_.set_soon();
}

template <class Callback>
auto Consultation::guarded(Callback callback) {
  return [alive = std::weak_ptr(alive_), callback](const auto& outcome) {
    if (!alive.expired()) callback(outcome);
  };
}

// The best nodes are offered first, and the next batch only if none of those is approved.
void Consultation::step() {
  std::vector<Symbol> approved;
  std::vector<Symbol> unasked;
  for (const Symbol& node : setting_.engine.rank(pod_)) {
    if (advice_.approved.contains(node)) approved.push_back(node);
    if (!asked_.contains(node)) unasked.push_back(node);
  }
  if (approved.empty() && !unasked.empty()) {
    const bool nominated = unasked.front() == pod_->status.nominated_node;
    const size_t most =
        nominated ? 1 : batch_size(setting_.cluster.nodes().count(), setting_.percentage_of_nodes);
    unasked.resize(std::min(most, unasked.size()));
    return filter(std::move(unasked));
  }
  if (approved.size() > 1 && !prioritized_) return prioritize(std::move(approved));
  Decision decision = setting_.engine.decide(pod_, advice_);
  if (decision.failure && !advice_.candidates && !decision.failure->preemption.candidates.empty()) {
    return preempt(std::move(decision.failure->preemption.candidates));
  }
  finish(decision);
}

std::vector<ObjectPtr> Consultation::present_nodes() {
  const NodeTable& table = setting_.cluster.nodes();
  std::erase_if(nodes_, [&table](const Symbol& node) { return table.find(node) == kNoNode; });
  std::vector<ObjectPtr> objects;
  objects.reserve(nodes_.size());
  for (const Symbol& node : nodes_) objects.push_back(table.object(table.find(node)));
  return objects;
}

void Consultation::filter(std::vector<Symbol> nodes) {
  nodes_ = std::move(nodes);
  prioritized_ = false;
  for (const Symbol& node : nodes_) asked_[node] = true;
  round_ = {.verb = &ExtenderSettings::filter_verb,
            .subjects = [this] { return present_nodes(); },
            .message = [this](Form form) { return nodes_message(*pod_, nodes_, form, setting_.objects); },
            .take =
                [this](const ExtenderSettings& extender, Value answer) {
                  return read_filter_answer(answer, nodes_, form_of(extender))
                      .map([this](const FilterAnswer& read) {
                        nodes_ = read.nodes;
                        advice_.objections.insert(advice_.objections.end(), read.objections.begin(),
                                                  read.objections.end());
                      });
                },
            .end =
                [this] {
                  for (const Symbol& node : nodes_) advice_.approved[node] = 0;
                }};
  ask(0);
}

void Consultation::prioritize(std::vector<Symbol> nodes) {
  nodes_ = std::move(nodes);
  round_ = {.verb = &ExtenderSettings::prioritize_verb,
            .subjects = [this] { return present_nodes(); },
            .message = [this](Form form) { return nodes_message(*pod_, nodes_, form, setting_.objects); },
            .take =
                [this](const ExtenderSettings& extender, Value answer) {
                  return read_priorities(answer).map([&](const Map<Symbol, int64_t>& scores) {
                    for (const auto& [node, score] : scores) {
                      if (int64_t* sum = lookup(advice_.approved, node))
                        *sum += points(score, extender.weight);
                    }
                  });
                },
            .end = [this] { prioritized_ = true; }};
  ask(0);
}

void Consultation::preempt(std::vector<Candidate> candidates) {
  candidates_ = std::move(candidates);
  candidates_.resize(std::min(candidates_.size(), kMostCandidates));
  round_ = {
      .verb = &ExtenderSettings::preempt_verb,
      .subjects =
          [this] {
            std::vector<ObjectPtr> victims;
            for (const Candidate& candidate : candidates_) {
              for (const Victim& victim : candidate.victims) victims.push_back(victim.pod);
            }
            return victims;
          },
      .message = [this](Form form) { return preempt_message(*pod_, candidates_, form, setting_.objects); },
      .take =
          [this](const ExtenderSettings& /*extender*/, Value answer) {
            return read_preempt_answer(answer, candidates_, setting_.cluster).map([this](const auto& read) {
              candidates_ = read;
            });
          },
      .end = [this] { advice_.candidates = candidates_; }};
  ask(0);
}

void Consultation::ask(size_t next) {
  const std::vector<Extender*>& extenders = setting_.extenders;
  while (next < extenders.size() && (extenders[next]->settings().*round_.verb).empty()) ++next;
  std::vector<ObjectPtr> objects = round_.subjects();
  if (next == extenders.size() || objects.empty()) {
    round_.end();
    return step_.set_soon();
  }
  if (form_of(extenders[next]->settings()) == Form::Names) objects.clear();
  objects.push_back(pod_);
  setting_.objects.fetch(objects, guarded([this, next](const Result<>& fetched) {
                           fetched ? send(next) : finish(fail(fetched.error()));
                         }));
}

void Consultation::send(size_t index) {
  Extender& extender = *setting_.extenders[index];
  extender.call(extender.settings().*round_.verb, round_.message(form_of(extender.settings())),
                guarded([this, index](const Extender::Answer& answer) { take(index, answer.body); }));
}

void Consultation::take(size_t index, const Result<Value>& answer) {
  const ExtenderSettings& extender = setting_.extenders[index]->settings();
  const Result<> taken = answer.and_then([&](Value body) { return round_.take(extender, body); });
  if (!taken && !extender.ignorable && round_.verb != &ExtenderSettings::prioritize_verb)
    return finish(fail(taken.error()));
  if (!taken) {
    log_warning(
        "Going on without an extender",
        {{"extender", extender.name()}, {"pod", pod_->meta.key().text()}, {"err", taken.error().cause}});
  }
  ask(index + 1);
}

// Through a copy, which outlives this.
void Consultation::finish(const Result<Decision>& decision) const {
  const auto callback = on_decision_;
  callback(decision);
}

}  // namespace berth::live
