// One pod's decision, made with the extenders that manage it. The cluster goes on changing while they answer,
// so the engine is asked afresh after each round, and the decision holds at the moment it is given. For the
// loop's thread.
#pragma once

#include "engine/engine.h"
#include "live/extenders/extender.h"
#include "live/extenders/messages.h"

namespace berth::live {

class Consultation {
 public:
  struct Setting {
    Loop& loop;
    const Cluster& cluster;
    Engine& engine;
    WholeObjects& objects;
    // In the order in which they are called.
    std::vector<Extender*> extenders;
    int percentage_of_nodes = 0;
  };

  // Calls back once, from the loop, unless it is destroyed first. The callback may destroy it.
  Consultation(Setting setting, PodPtr pod, std::function<void(const Result<Decision>&)> on_decision);

  const Pod& pod() const { return *pod_; }

 private:
  // One verb, put to each extender that has it, in turn.
  struct Round {
    std::string ExtenderSettings::* verb;
    // What the next extender is asked about; the round ends early if that is nothing.
    std::function<std::vector<ObjectPtr>()> subjects;
    std::function<std::string(Form)> message;
    std::function<Result<>(const ExtenderSettings&, Value)> take;
    std::function<void()> end;
  };

  void step();
  void filter(std::vector<Symbol> nodes);
  void prioritize(std::vector<Symbol> nodes);
  void preempt(std::vector<Candidate> candidates);
  std::vector<ObjectPtr> present_nodes();
  void ask(size_t next);
  void send(size_t index);
  void take(size_t index, const Result<Value>& answer);
  void finish(const Result<Decision>& decision) const;
  // Wraps a callback so that it does nothing once this is gone.
  template <class Callback>
  auto guarded(Callback callback);

  const Setting setting_;
  const PodPtr pod_;
  const std::function<void(const Result<Decision>&)> on_decision_;
  const std::shared_ptr<bool> alive_ = std::make_shared<bool>();
  Advice advice_;
  Map<Symbol, bool> asked_;
  bool prioritized_ = false;
  Round round_{};
  std::vector<Symbol> nodes_;
  std::vector<Candidate> candidates_;
  Timer step_{setting_.loop, [this] { step(); }};
};

}  // namespace berth::live
