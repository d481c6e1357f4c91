#include "config/settings.h"

#include "api/pod.h"

namespace berth {

std::string without_password(std::string url) {
  const size_t start = url.find("://");
  if (start == std::string::npos) return url;
  const size_t host = start + std::string_view("://").size();
  const size_t at = url.rfind('@', url.find('/', host));
  return at == std::string::npos || at < host ? url : url.erase(host, at + 1 - host);
}

std::string ExtenderSettings::name() const {
  return without_password(url_prefix.substr(0, url_prefix.find_last_not_of('/') + 1));
}

bool ExtenderSettings::manages(const PodSpec& spec) const {
  const auto names_one = [this](const Container& container) {
    return std::ranges::any_of(managed_resources, [&](const ManagedResource& resource) {
      return container.resources.requests.contains(resource.name) ||
             container.resources.limits.contains(resource.name);
    });
  };
  return managed_resources.empty() || std::ranges::any_of(spec.containers, names_one) ||
         std::ranges::any_of(spec.init_containers, names_one);
}

}  // namespace berth
