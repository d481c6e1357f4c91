#include "live/serving/authenticator.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/log.h"
#include "base/text.h"
#include "server/certificates.h"

namespace berth::live {
namespace {

constexpr const char* kAnonymous = "system:anonymous";
constexpr const char* kAuthenticated = "system:authenticated";
constexpr const char* kUnauthenticated = "system:unauthenticated";

bool has(const std::vector<std::string>& list, std::string_view item) {
  return std::ranges::count(list, item) != 0;
}

Caller authenticated(Caller caller) {
  if (caller.name != kAnonymous && !has(caller.groups, kAuthenticated) &&
      !has(caller.groups, kUnauthenticated)) {
    caller.groups.emplace_back(kAuthenticated);
  }
  return caller;
}

std::vector<std::string> header_values(const HttpRequest& request, const std::vector<std::string>& names) {
  std::vector<std::string> found;
  for (const std::string& name : names) {
    for (std::string& value : values_of(request.headers, lower_case(name))) {
      if (!value.empty()) found.push_back(std::move(value));
    }
  }
  return found;
}

Result<std::optional<Caller>> by_front_proxy(const HttpRequest& request, const FrontProxy& proxy) {
  const Result<Subject> subject = verify_client(request.certificates, proxy.authority);
  if (!subject) return fail(subject.error());
  if (!proxy.allowed_names.empty() && !has(proxy.allowed_names, subject->common_name)) {
    return fail("the certificate of " + subject->common_name + " is not that of an allowed front proxy");
  }
  const std::vector<std::string> names = header_values(request, proxy.username_headers);
  if (names.empty()) return std::nullopt;
  Caller caller{names.front(), header_values(request, proxy.group_headers)};
  for (const std::string& prefix : proxy.extra_headers_prefix) {
    for (const auto& [name, value] : request.headers) {
      if (!name.starts_with(lower_case(prefix))) continue;
      const std::string key = name.substr(prefix.size());
      caller.extra[percent_decode(key).value_or(key)].push_back(value);
    }
  }
  return caller;
}

// Empty if there is none.
std::string bearer_token(const HttpRequest& request) {
  const std::vector<std::string> headers = values_of(request.headers, "authorization");
  if (headers.empty()) return {};
  const std::vector<std::string_view> words = split(headers.front(), ' ');
  return words.size() >= 2 && lower_case(words[0]) == "bearer" ? std::string(words[1]) : "";
}

std::string token_review(std::string_view token) {
  JsonWriter json;
  json.open_map().field("apiVersion", "authentication.k8s.io/v1").field("kind", "TokenReview");
  return json.key("spec").open_map().field("token", token).close_map().close_map().take();
}

}  // namespace

Authenticator::Authenticator(Loop& loop, const AuthenticationOptions& options, Authorities& authorities)
    : authorities_(authorities) {
  if (!options.api_server) return;
  tokens_.emplace(loop, *options.api_server,
                  ReviewKind{"/apis/authentication.k8s.io/v1/tokenreviews", "authenticated",
                             options.token_ttl, options.token_ttl});
}

void Authenticator::identify(const HttpRequest& request, OnCaller on_caller) {
  const Result<std::optional<Caller>> holder = by_certificate(request);
  if (holder && *holder) return on_caller(authenticated(**holder));

  const std::string token = bearer_token(request);
  if (token.empty() || !tokens_) {
    return on_caller(holder ? Result<Caller>(Caller{kAnonymous, {kUnauthenticated}}) : fail(holder.error()));
  }
  tokens_->ask(token_review(token), [done = std::move(on_caller)](const Result<Review>& review) {
    if (!review) return done(fail("cannot review the token: " + review.error().text()));
    if (!review->passed || review->caller.name.empty()) return done(fail("invalid bearer token"));
    done(authenticated(review->caller));
  });
}

Result<std::optional<Caller>> Authenticator::by_certificate(const HttpRequest& request) {
  if (request.certificates.empty()) return std::nullopt;
  if (const Result<> read = authorities_.read_files(); !read && log_enabled(2)) {
    log_warning("Keeping an old certificate authority", {{"err", read.error().text()}});
  }
  Result<std::optional<Caller>> proxied = std::nullopt;
  if (!authorities_.front_proxy().authority.empty())
    proxied = by_front_proxy(request, authorities_.front_proxy());
  if ((proxied && *proxied) || authorities_.client().empty()) return proxied;

  const Result<Subject> subject = verify_client(request.certificates, authorities_.client());
  if (!subject) return fail(subject.error());
  if (subject->common_name.empty()) return fail("the client's certificate has no common name");
  return Caller{subject->common_name, subject->organizations};
}

}  // namespace berth::live
