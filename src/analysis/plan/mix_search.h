// Looks for the cheapest mix that passes every test. The model makes guesses, and only the scheduler's trials
// decide. It stops after a given amount of work, so the same input gives the same mix.
#pragma once

#include <set>

#include "analysis/plan/mix_model.h"
#include "analysis/plan/mix_trades.h"
#include "analysis/plan/mix_trials.h"

namespace berth::analysis {

class MixSearch {
 public:
  MixSearch(const Inventory& inventory, MixTrials& trials, std::vector<MixTest> tests, Survive survive,
            int64_t most_work, Meter meter);

  // Each of these three may lower best().
  // Rounds the model's optima, for several choices of types, with as little to spare as passes.
  void guess();
  // Adds nodes until the mix passes, or until more do not help.
  void repair(Mix counts);
  // Trades nodes for others, until the work is spent or the best mix is within 1% of the bound.
  void improve();

  const std::optional<Mix>& best() const { return best_; }
  // If there is no best: the mix that came nearest, and how it failed.
  const std::optional<std::pair<Mix, MixOutcome>>& nearest() const { return nearest_; }
  // Of a cheaper mix than the best.
  const std::optional<MixOutcome>& nearest_miss() const { return nearest_miss_; }
  // Not empty if the search ended because their nodes must stay.
  const std::vector<Outcome>& unmovable() const { return unmovable_; }

 private:
  struct Recipe {
    const MixModel* model;
    std::vector<double> costs;
    double estimate = 0;
  };

  bool has_work_left(double share = 1) const;
  double best_cost() const;
  // Stops at the first test that fails, which is the first to be tried next time.
  MixOutcome test(const Mix& counts);
  std::vector<Recipe> recipes();
  void try_recipe(const Recipe& recipe, std::map<Mix, bool>& passed, std::optional<Mix>& cheapest);
  std::optional<Mix> with_more_for(Mix counts, const PodClass& pods, const Symbol& zone, double size,
                                   int32_t times) const;
  std::vector<Mix> repairs_of(const Mix& counts, const MixOutcome& outcome, size_t round,
                              int32_t times) const;
  std::optional<Mix> promising_neighbour(const Mix& counts, MixTrades& trades);

  const Inventory& inventory_;
  MixTrials& trials_;
  std::vector<MixTest> tests_;
  int64_t first_work_ = trials_.work();
  int64_t most_work_;
  int64_t trade_work_ = 0;
  int tests_run_ = 0;  // by the last test()
  Meter meter_;
  MixModel strict_;  // what breaks this cannot pass
  MixModel plain_;
  MixModel even_;
  std::vector<double> costs_;
  double bound_ = 0;
  double size_of_pods_ = 0;
  std::vector<size_t> favoured_;  // the choices that a trade may bring in
  Random random_{0};
  std::set<Mix> tried_;

  std::optional<Mix> best_;
  std::optional<std::pair<Mix, MixOutcome>> nearest_;
  std::optional<MixOutcome> nearest_miss_;
  std::vector<Outcome> unmovable_;
};

}  // namespace berth::analysis
