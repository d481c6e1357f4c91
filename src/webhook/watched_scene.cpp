#include "webhook/watched_scene.h"

#include "base/log.h"

namespace berth {

WatchedScene::WatchedScene(Loop& loop, const Endpoint& api_server, AdmissionSettings settings)
    : scene_(std::move(settings)), connection_(loop.connect(api_server)) {
  for (const KindInfo& each : all_kinds()) {
    // What can only refuse a pod cannot make a refusal wrong.
    if (each.name.starts_with("Validating")) continue;
    WatchOptions options{
        .kind = each.kind,
        .optional = each.served == KindInfo::Served::Optional || each.kind == Kind::ResourceClaim,
        .seed = watchers_.size()};
    if (each.kind == Kind::Pod) options.field_selector = "status.phase!=Succeeded,status.phase!=Failed";
    WatchSink& sink = *this;
    watchers_.emplace_back(std::make_unique<Watcher>(loop, *connection_, options, sink))->catch_up();
  }
}

void WatchedScene::changed(const Decoded& decoded) {
  if (decoded.object->kind == Kind::Pod) return scene_.cluster().put(decoded.object);
  scene_.add(decoded.object);
}

void WatchedScene::deleted(Kind kind, const ObjectKey& key) { scene_.cluster().erase(kind, key); }

void WatchedScene::listed(Kind /*kind*/) {
  if (ready_ || !std::ranges::all_of(watchers_, &Watcher::is_caught_up)) return;
  ready_ = true;
  log_info("Caught up, and judging", {{"nodes", scene_.cluster().nodes().count()}});
}

}  // namespace berth
