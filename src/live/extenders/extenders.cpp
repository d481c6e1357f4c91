#include "live/extenders/extenders.h"

namespace berth::live {

Extenders::Extenders(Loop& loop, const Endpoint& api_server, const std::vector<ExtenderAccess>& extenders) {
  for (const ExtenderAccess& access : extenders) all_.push_back(std::make_unique<Extender>(loop, access));
  if (!all_.empty()) objects_ = std::make_unique<WholeObjects>(loop.connect(api_server));
}

std::vector<Extender*> Extenders::deciding(const Pod& pod) const {
  std::vector<Extender*> chosen;
  for (const auto& extender : all_) {
    if (extender->settings().decides() && extender->settings().manages(*pod.spec))
      chosen.push_back(extender.get());
  }
  return chosen;
}

Extender* Extenders::binding(const Pod& pod) const {
  for (const auto& extender : all_) {
    if (!extender->settings().bind_verb.empty() && extender->settings().manages(*pod.spec))
      return extender.get();
  }
  return nullptr;
}

}  // namespace berth::live
