#include "config/read_settings.h"

#include <fmt/core.h>

#include <set>

#include "api/names.h"

namespace berth::config {
namespace {

using std::chrono::seconds;

void read_base64(Fields& f, std::string_view name, std::string& out) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
  f(name, out);
  std::erase_if(out, [](char c) { return c == '\n' || c == '\r'; });
  f.require(out.size() % 4 == 0 && out.find_first_not_of(kAlphabet) == std::string::npos, name,
            "must be base64");
}

ExtenderTls read_tls(Fields& f) {
  ExtenderTls tls;
  f("insecure", tls.insecure);
  f("serverName", tls.server_name);
  f("certFile", tls.cert_file);
  f("keyFile", tls.key_file);
  f("caFile", tls.ca_file);
  read_base64(f, "certData", tls.cert_data);
  read_base64(f, "keyData", tls.key_data);
  read_base64(f, "caData", tls.ca_data);
  f.require(!tls.insecure || (tls.ca_file.empty() && tls.ca_data.empty()), "insecure",
            "cannot be combined with a certificate authority");
  return tls;
}

// Zero asks for the default.
void read_duration(Fields& f, std::string_view name, Duration& out) {
  Duration given{};
  f(name, given);
  f.require(given >= Duration::zero(), name, "must be greater than zero");
  if (given > Duration::zero()) out = given;
}

void read_text(Fields& f, std::string_view name, std::string& out) {
  std::string given;
  f(name, given);
  if (!given.empty()) out = given;
}

void read_timeout(Fields& f, TimeoutUnit unit, Duration& out) {
  if (unit == TimeoutUnit::Text) return read_duration(f, "httpTimeout", out);
  int64_t nanoseconds = 0;
  f("httpTimeout", nanoseconds);
  f.require(nanoseconds >= 0, "httpTimeout", "must be greater than zero");
  if (nanoseconds > 0) out = std::chrono::ceil<Duration>(std::chrono::nanoseconds(nanoseconds));
}

std::vector<ManagedResource> read_managed_resources(Fields& f, std::set<std::string>& managed) {
  std::vector<ManagedResource> resources;
  f.each("managedResources", 0, [&](Fields& item) {
    ManagedResource& resource = resources.emplace_back();
    item("name", resource.name);
    item("ignoredByScheduler", resource.ignored_by_scheduler);
    item.require(is_qualified_name(resource.name) && resource::is_extended(Symbol(resource.name)), "name",
                 "must be an extended resource, such as example.com/gpu");
    item.require(managed.insert(resource.name).second, "name", "is managed twice");
  });
  return resources;
}

ExtenderSettings read_extender(Fields& f, TimeoutUnit unit) {
  ExtenderSettings extender;
  f("urlPrefix", extender.url_prefix);
  f("filterVerb", extender.filter_verb);
  f("prioritizeVerb", extender.prioritize_verb);
  f("preemptVerb", extender.preempt_verb);
  f("bindVerb", extender.bind_verb);
  f("weight", extender.weight);
  f("enableHTTPS", extender.enable_https);
  f.in("tlsConfig", 0, [&](Fields& tls) { extender.tls = read_tls(tls); });
  read_timeout(f, unit, extender.http_timeout);
  f("nodeCacheCapable", extender.node_cache_capable);
  f("ignorable", extender.ignorable);
  const bool is_called = !extender.filter_verb.empty() || !extender.prioritize_verb.empty() ||
                         !extender.preempt_verb.empty() || !extender.bind_verb.empty();
  f.require(
      !is_called || extender.url_prefix.starts_with("http://") || extender.url_prefix.starts_with("https://"),
      "urlPrefix", "must start with http:// or https://");
  f.require(extender.prioritize_verb.empty() || extender.weight > 0, "weight",
            "must be positive when there is a prioritizeVerb");
  return extender;
}

}  // namespace

void describe(Fields& f, ClientConnection& connection) {
  f("kubeconfig", connection.kubeconfig);
  f("acceptContentTypes", connection.accept_content_types);
  read_text(f, "contentType", connection.content_type);
  f("qps", connection.qps);
  f("burst", connection.burst);
  f.require(connection.burst >= 0, "burst", "must be non-negative");
}

void describe(Fields& f, LeaderElectionSettings& election) {
  f("leaderElect", election.leader_elect);
  read_duration(f, "leaseDuration", election.lease_duration);
  read_duration(f, "renewDeadline", election.renew_deadline);
  read_duration(f, "retryPeriod", election.retry_period);
  read_text(f, "resourceName", election.resource_name);
  read_text(f, "resourceNamespace", election.resource_namespace);
  if (!election.leader_elect) return;
  f.require(election.lease_duration > election.renew_deadline, "leaseDuration",
            fmt::format("must be greater than renewDeadline, which is {}",
                        format_duration(election.renew_deadline)));
  f.require(election.renew_deadline - election.retry_period > election.retry_period / 5, "renewDeadline",
            fmt::format("must be greater than 1.2 times retryPeriod, which is {}",
                        format_duration(election.retry_period)));
}

BackoffSettings read_backoff(Fields& f) {
  const BackoffSettings defaults;
  auto initial = static_cast<int32_t>(defaults.initial / seconds(1));
  auto max = static_cast<int32_t>(defaults.max / seconds(1));
  f("podInitialBackoffSeconds", initial);
  f("podMaxBackoffSeconds", max);
  f.require(initial > 0, "podInitialBackoffSeconds", "must be greater than 0");
  f.require(max >= initial, "podMaxBackoffSeconds",
            fmt::format("must be at least podInitialBackoffSeconds, which is {}", initial));
  return {seconds(initial), seconds(max)};
}

std::vector<ExtenderSettings> read_extenders(Fields& f, TimeoutUnit unit) {
  std::vector<ExtenderSettings> extenders;
  std::set<std::string> managed;
  int binders = 0;
  f.each("extenders", 0, [&](Fields& item) {
    ExtenderSettings& extender = extenders.emplace_back(read_extender(item, unit));
    extender.managed_resources = read_managed_resources(item, managed);
    item.require(extender.bind_verb.empty() || ++binders == 1, "bindVerb",
                 "only one extender can implement bind");
  });
  return extenders;
}

}  // namespace berth::config
