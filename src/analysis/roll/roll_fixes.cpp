#include "analysis/roll/roll_fixes.h"

#include <algorithm>

#include "api/names.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::analysis {
namespace {

// In evictions, with so many for each node.
constexpr int64_t kMostRollWork = 700'000;
constexpr int64_t kRollWorkForANode = 30;

class RollFixer {
 public:
  RollFixer(const RollStart& start, const RollTerms& terms) : start_(start), terms_(terms) {
    for (const PodPtr& pod : start.waiting) waited_.insert(pod->meta.key());
  }

  std::optional<std::vector<RollFix>> find(const Roll& failed) {
    if (succeeds(failed)) return fixes_;
    const bool lacks_room = !has_room(failed);
    if (lacks_room) {
      try_gentler_steps();
      try_taking(true, false);
    }
    if (!failed.what_if.blockages.empty()) try_taking(false, true);
    if (lacks_room && terms_.type) try_other_types();
    if (fixes_.empty()) try_taking(true, true);
    return fixes_.empty() && is_spent() ? std::nullopt : std::optional(fixes_);
  }

 private:
  // The roll is not to blame for the pods that were Pending before it.
  bool has_room(const Roll& roll) const {
    return std::ranges::all_of(roll.what_if.simulation.pods, [&](const Outcome& each) {
      return !each.node.empty() || waited_.contains(each.pod->meta.key());
    });
  }
  bool succeeds(const Roll& roll) const { return roll.finished() && has_room(roll); }
  bool is_spent() const { return work_ > kMostRollWork; }

  std::optional<RollRun> run(const RollTerms& terms) {
    if (is_spent()) return std::nullopt;
    RollRun result = run_roll(start_, terms);
    for (const RollStep& step : result.roll.steps)
      work_ += step.evicted + kRollWorkForANode * std::ssize(step.added);
    return result;
  }

  bool prove(const RollTerms& terms, RollFix fix) {
    const std::optional<RollRun> result = run(terms);
    if (!result || !succeeds(result->roll)) return false;
    fixes_.push_back(std::move(fix));
    return true;
  }

  void try_gentler_steps() {
    if (terms_.surge == 1 && terms_.max_unavailable == 0) return;
    RollTerms gentler = terms_;
    gentler.surge = 1;
    gentler.max_unavailable = 0;
    prove(gentler, {"add each node before its old one goes, one at a time: --surge 1 --max-unavailable 0"});
  }

  void try_other_types() {
    constexpr int kMostTypes = 4;
    RollTerms other = terms_;
    int tried = 0;
    for (const NodeType& type : types_for(start_.setup.snapshot, start_.nodes, false)) {
      if (type.name == terms_.type->name || size_of(type.allocatable) < size_of(terms_.type->allocatable))
        continue;
      other.type = type;
      if (prove(other, {fmt::format("roll to a larger type: --to {}", type.name)})) return;
      if (++tried == kMostTypes) break;
    }
    other.type.reset();
    prove(other, {"keep each node's type: leave out --to"});
  }

  // One roll takes what it needs as it goes. The next has that from the start, and may turn out to need more.
  void try_taking(bool nodes, bool budgets) {
    constexpr int kMostRounds = 4;
    RollTerms terms = terms_;
    terms.takes_nodes = nodes;
    terms.takes_budgets = budgets;
    for (int round = 0; round < kMostRounds; ++round) {
      const std::optional<RollRun> result = run(terms);
      if (!result || !succeeds(result->roll)) return;
      const bool took_nothing =
          result->needed.extra.size() == terms.extra.size() && result->needed.budgets == terms.budgets;
      terms = result->needed;
      if (!took_nothing) continue;
      if (round > 0) fixes_.push_back(fix_of(without_needless_nodes(terms)));
      return;
    }
  }

  RollTerms without_needless_nodes(RollTerms terms) {
    constexpr size_t kMostTried = 8;
    terms.takes_nodes = terms.takes_budgets = false;
    for (size_t i = terms.extra.size();
         terms.extra.size() > 1 && terms.extra.size() <= kMostTried && i-- > 0;) {
      RollTerms fewer = terms;
      fewer.extra.erase(fewer.extra.begin() + static_cast<ptrdiff_t>(i));
      if (const std::optional<RollRun> result = run(fewer); result && succeeds(result->roll))
        terms = std::move(fewer);
    }
    return terms;
  }

  static RollFix fix_of(const RollTerms& terms) {
    RollFix fix;
    std::vector<std::string> parts;
    std::map<std::tuple<Symbol, Symbol, Symbol>, int64_t> counts;
    for (const Offering& each : terms.extra) ++counts[{each.pool, each.type, each.zone}];
    const auto phrase = [](std::string_view words, const Symbol& name) {
      return name.empty() ? "" : fmt::format(" {} {}", words, name);
    };
    for (const auto& [key, count] : counts) {
      const auto& [pool, type, zone] = key;
      parts.push_back(fmt::format("first add {}{}{}{}", counted(count, "more node"), phrase("of type", type),
                                  phrase("to pool", pool), phrase("in zone", zone)));
    }
    for (const auto& [key, count] : terms.budgets) {
      parts.push_back(
          count == 0 ? fmt::format("delete PodDisruptionBudget {} for the time of the roll", key.text())
                     : fmt::format("give PodDisruptionBudget {} a maxUnavailable of {}", key.text(), count));
      // A file may hold names that no API server would take, and a command is made to be pasted.
      if (count > 0 && is_dns_subdomain(key.name.view()) && is_dns_label(key.ns.view()))
        fix.commands.push_back(fmt::format(
            R"(kubectl patch pdb {} -n {} --type=merge -p '{{"spec":{{"minAvailable":null,"maxUnavailable":{}}}}}')",
            key.name, key.ns, count));
    }
    fix.summary = join(parts, "; and ");
    return fix;
  }

  const RollStart& start_;
  const RollTerms& terms_;
  Set<ObjectKey> waited_;
  std::vector<RollFix> fixes_;
  int64_t work_ = 0;
};

}  // namespace

std::optional<std::vector<RollFix>> roll_fixes(const RollStart& start, const RollTerms& terms,
                                               const Roll& failed) {
  return RollFixer(start, terms).find(failed);
}

}  // namespace berth::analysis
