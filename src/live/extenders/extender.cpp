#include "live/extenders/extender.h"

#include <fmt/core.h>

#include "base/base64.h"
#include "client/credentials.h"
#include "client/server_json.h"
#include "client/url.h"

namespace berth::live {
namespace {

constexpr int kStatusOk = 200;

Result<std::string> pem_from(const std::string& data, const std::string& file) {
  if (!data.empty()) return decode_base64(data).value_or("");
  return file.empty() ? std::string() : read_small_file(file);
}

Result<Endpoint> endpoint_of(const ExtenderSettings& settings) {
  const ExtenderTls& tls = settings.tls;
  const Result<Url> url = parse_url(settings.url_prefix);
  const Result<std::string> authority = pem_from(tls.ca_data, tls.ca_file);
  if (!url || !authority) return fail(url ? authority.error() : url.error());
  Endpoint endpoint{.server = url->text(),
                    .authority = *authority,
                    .insecure = tls.insecure || (settings.enable_https && authority->empty()),
                    .tls_server_name = tls.server_name,
                    .proxy = proxy_from_environment(*url, process_environment)};
  if (tls.cert_data.empty() && tls.cert_file.empty()) return endpoint;
  Login login{.certificate_file = tls.cert_data.empty() ? tls.cert_file : "",
              .key_file = tls.key_data.empty() ? tls.key_file : ""};
  login.fixed.certificate = decode_base64(tls.cert_data).value_or("");
  login.fixed.key = decode_base64(tls.key_data).value_or("");
  const auto credentials = Credentials::open(std::move(login));
  if (!credentials) return fail(credentials.error());
  endpoint.credentials = *credentials;
  return endpoint;
}

}  // namespace

Result<ExtenderAccess> open_extender(const ExtenderSettings& settings) {
  Result<Endpoint> endpoint = endpoint_of(settings);
  if (!endpoint) return fail(fmt::format("extender {}: {}", settings.name(), endpoint.error().text()));
  return ExtenderAccess{settings, std::move(*endpoint)};
}

Extender::Extender(Loop& loop, const ExtenderAccess& access)
    : loop_(loop), settings_(access.settings), connection_(loop.connect(access.endpoint)) {}

// A request's own timeout restarts with each byte, so a timer bounds the whole call.
void Extender::call(const std::string& verb, std::string body, std::function<void(const Answer&)> on_answer,
                    Instant send_by) {
  const uint64_t number = ++calls_;
  const auto finish = [this, number, verb, done = std::move(on_answer)](const Reply& reply) {
    deadlines_.erase(number);
    done(answer_of(verb, reply));
  };
  const CallId id = connection_->send({.method = Method::Post,
                                       .path = "/" + verb,
                                       .body = std::move(body),
                                       .timeout = settings_.http_timeout,
                                       .send_by = send_by},
                                      finish, {});
  const auto give_up = [this, id, finish] {
    connection_->cancel(id);
    finish({.failure = "no answer within " + format_duration(settings_.http_timeout)});
  };
  deadlines_.try_emplace(number, loop_, give_up).first->second.set_after(settings_.http_timeout);
}

Extender::Answer Extender::answer_of(const std::string& verb, const Reply& reply) const {
  const std::string failed = fmt::format("failed {0} with extender at URL {1}/{0}", verb, settings_.name());
  if (reply.status == 0) return {fail(failed + ": " + reply.failure), !reply.had_no_effect()};
  if (reply.status != kStatusOk)
    return {fail(fmt::format("{}, code {}", failed, reply.status)), !reply.had_no_effect()};
  const Result<Value> body = parse_server_json(reply.body);
  if (!body) return {fail(failed + ": its answer is not JSON: " + body.error().cause), true};
  return {body};
}

}  // namespace berth::live
