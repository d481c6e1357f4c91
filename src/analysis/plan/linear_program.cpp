#include "analysis/plan/linear_program.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

namespace berth::analysis {
namespace {

constexpr double kTolerance = 1e-9;

// Each row gives one basic variable as its constant plus its factors times the others, which are zero. The
// last row gives the cost, and its factors stay positive or zero. So once no constant is negative, that is
// the optimum.
class Tableau {
 public:
  Tableau(std::span<const double> costs, std::span<const Inequality> rows)
      : outside_(costs.size()), basic_(rows.size()) {
    std::iota(outside_.begin(), outside_.end(), 0);
    std::iota(basic_.begin(), basic_.end(), costs.size());
    for (const Inequality& row : rows) {
      assert(row.factors.size() == costs.size());
      rows_.push_back({row.factors, -row.least});
    }
    rows_.push_back({{costs.begin(), costs.end()}});
  }

  std::optional<std::vector<double>> solve() {
    // The first rule is quick, and could go round in circles. Bland's cannot, but for rounding.
    const size_t patience = 10 * basic_.size() + 100;
    for (size_t step = 0; step < 20 * patience; ++step) {
      const std::optional<size_t> row = leaving_row(step > patience);
      if (!row) return values();
      const std::optional<size_t> column = entering_column(rows_[*row]);
      if (!column) break;
      pivot(*row, *column);
    }
    return std::nullopt;
  }

 private:
  struct Row {
    std::vector<double> factors;
    double constant = 0;
  };

  std::optional<size_t> leaving_row(bool by_index) const {
    std::optional<size_t> best;
    for (size_t row = 0; row < basic_.size(); ++row) {
      if (rows_[row].constant >= -kTolerance) continue;
      if (!best || (by_index ? basic_[row] < basic_[*best] : rows_[row].constant < rows_[*best].constant))
        best = row;
    }
    return best;
  }

  std::optional<size_t> entering_column(const Row& row) const {
    std::optional<size_t> best;
    std::pair<double, size_t> least;
    for (size_t column = 0; column < outside_.size(); ++column) {
      if (row.factors[column] <= kTolerance) continue;
      const std::pair ratio(std::max(rows_.back().factors[column], 0.0) / row.factors[column],
                            outside_[column]);
      if (best && ratio >= least) continue;
      best = column;
      least = ratio;
    }
    return best;
  }

  void pivot(size_t row, size_t column) {
    Row& solved = rows_[row];
    const double divisor = std::exchange(solved.factors[column], -1);
    for (double& factor : solved.factors) factor /= -divisor;
    solved.constant /= -divisor;
    for (Row& other : rows_) {
      if (&other == &solved || other.factors[column] == 0) continue;
      const double times = std::exchange(other.factors[column], 0);
      for (size_t i = 0; i < other.factors.size(); ++i) other.factors[i] += times * solved.factors[i];
      other.constant += times * solved.constant;
    }
    std::swap(basic_[row], outside_[column]);
  }

  std::vector<double> values() const {
    std::vector<double> all(outside_.size());
    for (size_t row = 0; row < basic_.size(); ++row) {
      if (basic_[row] < all.size()) all[basic_[row]] = std::max(rows_[row].constant, 0.0);
    }
    return all;
  }

  // The given variables come first, and then each row's slack.
  std::vector<size_t> outside_;
  std::vector<size_t> basic_;
  std::vector<Row> rows_;
};

}  // namespace

std::optional<std::vector<double>> minimize(std::span<const double> costs, std::span<const Inequality> rows) {
  return Tableau(costs, rows).solve();
}

}  // namespace berth::analysis
