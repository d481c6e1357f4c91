#include "analysis/fixes/fix_search.h"

#include "base/format.h"
#include "base/text.h"

namespace berth {
namespace {

std::optional<Trouble> trouble_of(const Cluster& cluster, const Symbol& ns, const Standing& standing) {
  if (!standing.fails()) return std::nullopt;
  Trouble trouble = trouble_in(cluster, ns, standing.refusal);
  trouble.pending_message = standing.pending_message;
  trouble.replicas = standing.replicas;
  trouble.has_old_pods = standing.old_pods > 0;
  return trouble;
}

// Returns how far that moves the others: a quota that the apply does not bring goes first.
size_t put_in(std::vector<Manifest>& manifests, const Manifest& changed) {
  const auto same = std::ranges::find_if(manifests, [&](const Manifest& each) {
    return each.object->kind == changed.object->kind && each.object->meta.key() == changed.object->meta.key();
  });
  if (same != manifests.end()) {
    *same = changed;
    return 0;
  }
  manifests.insert(manifests.begin(), changed);
  return 1;
}

std::vector<Standing> standings_in(const Play& play, std::span<const Manifest> manifests, size_t first = 0) {
  std::vector<Standing> standings;
  for (size_t index = first; index < manifests.size(); ++index)
    standings.push_back(manifests[index].makes_pods() ? standing_of(play.progress(index)) : Standing());
  return standings;
}

// A DaemonSet that matches no node has no pod to fail.
bool is_fixed(const Standing& standing) {
  return !standing.fails() && standing.scheduled + standing.unjudged > 0;
}

std::string harm_text(std::span<const Manifest> manifests, std::span<const Standing> before,
                      std::span<const Standing> after) {
  std::string text;
  int64_t more_victims = 0;
  int64_t more_lost = 0;
  for (size_t i = 0; i < manifests.size(); ++i) {
    more_victims += std::ssize(after[i].victims) - std::ssize(before[i].victims);
    more_lost += std::ssize(after[i].lost_victims) - std::ssize(before[i].lost_victims);
    if (after[i].fails() && !before[i].fails())
      text += fmt::format("; {} then fails", subject_of(*manifests[i].object));
  }
  if (more_lost > 0) text = fmt::format("; it deletes {} for good{}", counted(more_lost, "pod"), text);
  return more_victims > 0 ? fmt::format("; that evicts {}{}", counted(more_victims, "more pod"), text) : text;
}

// How many ordinary pods more than one it takes to do the work of this one.
int64_t excess_of(const Interned<PodSpec>& spec) {
  constexpr int64_t kOrdinaryWeight = 64;
  return std::max<int64_t>(static_cast<int64_t>(spec.weight()) / kOrdinaryWeight - 2, 0);
}

}  // namespace

// A play counts each pod as one. A large pod costs more each time that it is made, and once more for the
// nodes that its lists are held against.
void FixSearch::pay_for(const Play& play, std::span<const Manifest> manifests) {
  const int64_t cold_start = 1 + setup_.scene.cluster().nodes().count() / 10;
  if (!backlog_excess_) {
    backlog_excess_ = 0;
    for (const PodPtr& pod :
         setup_.backlog == Backlog::Competes ? setup_.scene.waiting() : std::vector<PodPtr>())
      *backlog_excess_ += excess_of(pod->spec);
  }
  budget_.spend(play.work() + *backlog_excess_ * cold_start);
  for (size_t index = 0; index < manifests.size(); ++index) {
    if (!manifests[index].makes_pods()) continue;
    const ObjectPtr& object = manifests[index].object;
    const Interned<PodSpec> spec =
        object->kind == Kind::Pod ? as<Pod>(object)->spec : as<Workload>(object)->pod.spec;
    budget_.spend(excess_of(spec) * (cold_start + std::ssize(play.progress(index).current)));
  }
}

std::vector<Standing> FixSearch::standings_with(std::vector<Manifest> manifests, const Manifest& changed) {
  const size_t first = put_in(manifests, changed);
  const Play play(setup_, manifests);
  pay_for(play, manifests);
  return standings_in(play, manifests, first);
}

std::vector<Fix> FixSearch::likely_fixes(const std::vector<Manifest>& manifests, size_t index,
                                         const Trouble& trouble) {
  const Play earlier(setup_, std::span(manifests).first(index));
  pay_for(earlier, std::span(manifests).first(index));
  return smallest_fixes(setup_.scene.cluster(), manifests[index], trouble, budget_,
                        [&](const Manifest& changed) {
                          std::vector<Manifest> rest = {manifests[index]};
                          const size_t position = put_in(rest, changed);
                          const Play play(setup_, rest, earlier);
                          pay_for(play, rest);
                          return is_fixed(standing_of(play.progress(position)));
                        });
}

std::optional<std::vector<Fix>> FixSearch::fixes(const std::vector<Manifest>& manifests, size_t index) {
  try {
    return search(manifests, index);
  } catch (const OutOfSteps&) {
    budget_.exhaust();
    return std::nullopt;
  }
}

std::optional<std::vector<Fix>> FixSearch::search(const std::vector<Manifest>& manifests, size_t index) {
  const Cluster& cluster = setup_.scene.cluster();
  std::vector<Standing> before;
  std::optional<Trouble> trouble;
  bool is_long = false;
  {
    const Play play(setup_, manifests);
    pay_for(play, manifests);
    is_long = manifests.size() > 1 && play.work() >= kLongPlay;
    before = standings_in(play, manifests);
    trouble = trouble_of(cluster, manifests[index].object->meta.ns, before[index]);
  }
  if (!trouble) return std::vector<Fix>();

  const auto prove = [&](std::vector<Fix>& fixes) {
    return std::ranges::all_of(fixes, [&](Fix& fix) {
      const std::vector<Standing> after = standings_with(manifests, fix.patched);
      fix.summary += harm_text(manifests, before, after);
      if (const int64_t pods = claims_lost_by_scaling(cluster, *fix.patched.object) -
                               claims_lost_by_scaling(cluster, *manifests[index].object);
          pods > 0)
        fix.summary += fmt::format("; that deletes the claims of {}, with their data", counted(pods, "pod"));
      return is_fixed(after[index]);
    });
  };
  std::vector<Fix> fixes = is_long ? likely_fixes(manifests, index, *trouble) : std::vector<Fix>();
  if (!fixes.empty() && !has_given_up() && prove(fixes)) return fixes;
  fixes = smallest_fixes(cluster, manifests[index], *trouble, budget_, [&](const Manifest& changed) {
    return is_fixed(standings_with(manifests, changed)[index]);
  });
  if (has_given_up() || !prove(fixes)) return std::nullopt;
  return fixes;
}

}  // namespace berth
