#include "live/serving/authorizer.h"

#include <algorithm>

#include "api/json_fields.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace berth::live {
namespace {

// A pattern may leave out the leading slash.
bool path_matches(std::string_view pattern, std::string_view path) {
  if (!pattern.starts_with('/')) path.remove_prefix(1);
  if (!pattern.ends_with('*')) return path == pattern;
  pattern.remove_suffix(1);
  return path.starts_with(pattern);
}

std::string access_review(const Caller& caller, std::string_view verb, std::string_view path) {
  JsonWriter json;
  json.open_map().field("apiVersion", "authorization.k8s.io/v1").field("kind", "SubjectAccessReview");
  json.key("spec").open_map().field("user", caller.name).field("uid", caller.uid);
  write_list(json, "groups", caller.groups);
  json.key("extra").open_map();
  for (const auto& [key, values] : caller.extra) write_list(json, key, values);
  json.close_map();
  json.key("nonResourceAttributes").open_map().field("verb", verb).field("path", path).close_map();
  return json.close_map().close_map().take();
}

}  // namespace

Authorizer::Authorizer(Loop& loop, const AuthorizationOptions& options)
    : open_paths_(options.always_allow_paths) {
  if (!options.api_server) return;
  reviews_.emplace(loop, *options.api_server,
                   ReviewKind{"/apis/authorization.k8s.io/v1/subjectaccessreviews", "allowed",
                              options.authorized_ttl, options.unauthorized_ttl});
}

void Authorizer::decide(const Caller& caller, std::string_view verb, std::string_view path,
                        OnDecision on_decision) {
  const auto opens = [path](const std::string& pattern) { return path_matches(pattern, path); };
  if (std::ranges::any_of(open_paths_, opens) || std::ranges::count(caller.groups, "system:masters") != 0) {
    return on_decision(true);
  }
  if (!reviews_) return on_decision(false);
  reviews_->ask(access_review(caller, verb, path),
                [done = std::move(on_decision)](const Result<Review>& review) {
                  done(review.map([](const Review& answer) { return answer.passed; }));
                });
}

Result<> check_path_patterns(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (const size_t star = pattern.find('*'); star != std::string::npos && star + 1 != pattern.size()) {
      return fail("an always-allowed path may have a * only at its end: " + printable(pattern));
    }
  }
  return {};
}

}  // namespace berth::live
