#include "analysis/fix_search.h"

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

std::string harm_text(std::span<const Manifest> manifests, std::span<const Standing> before,
                      std::span<const Standing> after) {
  std::string text;
  int64_t more_victims = 0;
  for (size_t i = 0; i < manifests.size(); ++i) {
    more_victims += std::ssize(after[i].victims) - std::ssize(before[i].victims);
    if (after[i].fails() && !before[i].fails())
      text += fmt::format("; {} then fails", subject_of(*manifests[i].object));
  }
  return more_victims > 0 ? fmt::format("; that evicts {}{}", counted(more_victims, "more pod"), text) : text;
}

}  // namespace

std::vector<Standing> FixSearch::standings_with(std::vector<Manifest> manifests, const Manifest& changed) {
  const size_t first = put_in(manifests, changed);
  const Play play(setup_, manifests);
  work_ += play.work();
  return standings_in(play, manifests, first);
}

std::optional<std::vector<Fix>> FixSearch::fixes(const std::vector<Manifest>& manifests, size_t index) {
  const Cluster& cluster = setup_.scene.cluster();
  std::vector<Standing> before;
  std::optional<Trouble> trouble;
  {
    const Play play(setup_, manifests);
    work_ += play.work();
    before = standings_in(play, manifests);
    trouble = trouble_of(cluster, manifests[index].object->meta.ns, before[index]);
  }
  if (!trouble) return std::vector<Fix>();
  bool gave_up = false;
  std::vector<Fix> fixes = smallest_fixes(cluster, manifests[index], *trouble, [&](const Manifest& changed) {
    gave_up = work_ > 2 * kMostWork;
    if (gave_up) return false;
    // A DaemonSet that matches no node has no pod to fail.
    const Standing standing = standings_with(manifests, changed)[index];
    return !standing.fails() && standing.scheduled + standing.unjudged > 0;
  });
  if (gave_up) return std::nullopt;
  for (Fix& fix : fixes) fix.summary += harm_text(manifests, before, standings_with(manifests, fix.patched));
  return fixes;
}

}  // namespace berth
