// What any mix must have, as inequalities over its counts. It takes pods and nodes to be cut up at will, so
// its optimum is a lower bound, and a first guess.
//
// For each set of choices that some pods are confined to, and for each resource, the set's nodes must have as
// much as all the pods that are confined to it ask.
#pragma once

#include <map>

#include "analysis/plan/inventory.h"
#include "analysis/plan/linear_program.h"

namespace berth::analysis {

class MixModel {
 public:
  // What it heeds. All of these make a bound that holds.
  struct Terms {
    Survive survive = Survive::Nothing;
    bool spread = true;
    bool anti_affinity = true;
    bool daemons = true;
    bool pod_slots = true;
    bool pool_minimums = true;
    bool staying_nodes = true;

    // These do not, and are for guesses.
    bool picks_zones = false;  // for a spread of fewer pods than zones
    bool even_zones = false;   // every pod is taken to be spread
    double waste = 0;          // of each node, in pods of the larger sort
  };

  MixModel(const Inventory& inventory, const Terms& terms);

  // With each choice at that cost, and with the pods' amounts times scale. Nothing if the bounds allow none.
  std::optional<std::vector<double>> optimum(std::span<const double> costs, double scale = 1) const;
  // A whole mix near that.
  std::optional<Mix> rounded_optimum(std::span<const double> costs, double scale) const;

  bool is_below_maximums(const Mix& counts) const;
  // The least ratio of what the mix has to what the pods ask. 0 if it breaks any other rule.
  double margin(const Mix& counts) const;

 private:
  // Scaled so that `least` is 1, or for a maximum -1.
  struct Row : Inequality {
    bool is_of_amounts = false;
    double wanted(double scale) const { return is_of_amounts ? scale : least; }
  };
  struct Need {
    Bitset choices;
    std::vector<double> amounts;
    double nodes = 0;
  };
  using Needs = std::map<std::vector<uint64_t>, Need>;

  Bitset in_zone(Bitset choices, const Symbol& zone, bool is_in) const;
  static void add_need(Needs& needs, Bitset choices, const PodClass& pods, double count, double nodes);
  Needs needs_at_rest() const;
  Needs needs_without(const Symbol& zone) const;
  void measure_room();
  void add_rows(const Needs& needs, bool spares_a_node);
  void add_row(std::vector<double> factors, double least, bool is_of_amounts = false);
  void add_pool_rows(const NodePool& pool);
  std::vector<double> sums(const Mix& counts) const;
  std::optional<size_t> best_addition(const Mix& counts, std::span<const double> costs, double scale) const;

  const Inventory& inventory_;
  Terms terms_;
  Mix least_;
  std::vector<std::vector<double>> room_;  // by choice and resource
  std::vector<Row> rows_;
};

}  // namespace berth::analysis
