#include "analysis/fix_search.h"

#include "analysis/standing.h"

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

}  // namespace

std::vector<Fix> FixSearch::fixes(const std::vector<Manifest>& manifests, size_t index) {
  const Cluster& cluster = setup_.scene.cluster();
  const std::optional<Trouble> trouble = [&] {
    const Play play(setup_, manifests);
    work_ += play.work();
    return trouble_of(cluster, manifests[index].object->meta.ns, standing_of(play.progress(index)));
  }();
  if (!trouble) return {};
  return smallest_fixes(cluster, manifests[index], *trouble, [&](const Manifest& changed) {
    std::vector<Manifest> tried = manifests;
    const size_t position = index + put_in(tried, changed);
    const Play play(setup_, tried);
    work_ += play.work();
    // A DaemonSet that matches no node has no pod to fail.
    const Standing standing = standing_of(play.progress(position));
    return !standing.fails() && standing.scheduled + standing.unjudged > 0;
  });
}

}  // namespace berth
