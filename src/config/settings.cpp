#include "config/settings.h"

#include <curl/curl.h>

#include <memory>

#include "api/core/pod.h"

namespace berth::config {

std::string without_password(std::string url) {
  if (url.find('@') == std::string::npos) return url;
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  char* bare = nullptr;
  curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME | CURLU_PATH_AS_IS);
  curl_url_set(parsed.get(), CURLUPART_USER, nullptr, 0);
  curl_url_set(parsed.get(), CURLUPART_PASSWORD, nullptr, 0);
  curl_url_get(parsed.get(), CURLUPART_URL, &bare, 0);
  const std::unique_ptr<char, void (*)(void*)> owned(bare, curl_free);
  // In text that is no URL, any part could be the password.
  return owned ? owned.get() : "(not a valid URL)";
}

std::string ExtenderSettings::name() const {
  const std::string url = without_password(url_prefix);
  return url.substr(0, url.find_last_not_of('/') + 1);
}

bool ExtenderSettings::manages(const PodSpec& spec) const {
  const auto names_one = [this](const Container& container) {
    return std::ranges::any_of(managed_resources, [&](const ManagedResource& resource) {
      return container.resources.requests.contains(resource.name) ||
             container.resources.limits.contains(resource.name);
    });
  };
  return managed_resources.empty() || any_container(spec, names_one);
}

}  // namespace berth::config
