#include "live/serving/authorities.h"

#include "base/log.h"
#include "client/credentials.h"
#include "client/pem.h"
#include "input/json/json.h"

namespace berth::live {
namespace {

using namespace std::chrono_literals;

constexpr const char* kConfigMap =
    "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication";
constexpr Duration kTimeout = 5s;
constexpr Duration kRefreshEvery = 30s;
constexpr Duration kRetryEvery = 3s;

Result<std::string> read_authority(const std::string& file) {
  Result<std::string> pem = read_small_file(file);
  if (pem && !has_certificate(*pem)) return fail("holds no PEM certificate", {file});
  return pem;
}

// The ConfigMap holds lists as JSON text.
Result<std::vector<std::string>> decode_list(Value text) {
  std::vector<std::string> items;
  if (text.text().empty()) return items;
  JsonParser parser;
  const Result<Value> list = parser.parse(text.text());
  if (!list || !(list->is_list() || list->is_null()))
    return fail(std::string(text.key()) + " is not a JSON list");
  for (const Value item : *list) items.emplace_back(item.text());
  return items;
}

Result<FrontProxy> decode_front_proxy(Value data) {
  FrontProxy proxy{std::string(data["requestheader-client-ca-file"].text())};
  for (const auto& [key, list] : {std::pair{"requestheader-allowed-names", &proxy.allowed_names},
                                  {"requestheader-username-headers", &proxy.username_headers},
                                  {"requestheader-group-headers", &proxy.group_headers},
                                  {"requestheader-extra-headers-prefix", &proxy.extra_headers_prefix}}) {
    Result<std::vector<std::string>> items = decode_list(data[key]);
    if (!items) return fail(items.error());
    *list = std::move(*items);
  }
  return proxy;
}

}  // namespace

Authorities::Authorities(Loop& loop, const AuthenticationOptions& options)
    : options_(options), front_proxy_(options.front_proxy), next_lookup_(loop, [this] { look_up(); }) {
  const bool all_given = !options.client_ca_file.empty() && !options.requestheader_client_ca_file.empty();
  if (all_given || options.skip_lookup || !options.api_server) {
    lookup_.emplace();
    return;
  }
  connection_ = loop.connect(*options.api_server);
  look_up();
}

Result<> Authorities::read_files() {
  Result<> outcome;
  for (const auto& [file, authority] : {std::pair{&options_.client_ca_file, &client_},
                                        {&options_.requestheader_client_ca_file, &front_proxy_.authority}}) {
    if (file->empty()) continue;
    if (const Result<std::string> pem = read_authority(*file)) {
      *authority = *pem;
    } else {
      outcome = fail(pem.error());
    }
  }
  return outcome;
}

void Authorities::look_up() {
  const auto on_reply = [this](const Reply& reply) {
    const bool was_failing = lookup_ && !*lookup_;
    const Result<> adopted = adopt(reply);
    if (!adopted && !was_failing) {
      log_warning(
          "Cannot read the ConfigMap kube-system/extension-apiserver-authentication, so callers' "
          "certificates may go unrecognised; the Role extension-apiserver-authentication-reader allows it",
          {{"err", adopted.error().text()}});
    }
    lookup_ = adopted;
    next_lookup_.set_after(adopted || !reply.is_transient() ? kRefreshEvery : kRetryEvery);
  };
  connection_->send({.path = kConfigMap, .timeout = kTimeout}, on_reply, {});
}

Result<> Authorities::adopt(const Reply& reply) {
  if (!reply.ok() && reply.status != kStatusNotFound) return fail(reply.message());
  JsonParser parser;
  const Result<Value> root = reply.ok() ? parser.parse(reply.body) : Value();
  if (!root) return fail(root.error());
  const Value data = (*root)["data"];
  if (options_.client_ca_file.empty()) client_ = data["client-ca-file"].text();
  if (!options_.requestheader_client_ca_file.empty()) return {};
  // Settings that cannot be understood trust no proxy.
  const Result<FrontProxy> proxy = decode_front_proxy(data);
  front_proxy_ = proxy.value_or(FrontProxy());
  return proxy ? Result<>() : fail(proxy.error());
}

}  // namespace berth::live
