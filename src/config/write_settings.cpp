#include "config/write_settings.h"

namespace berth::config {
namespace {

void write_if_set(JsonWriter& json, std::string_view key, const std::string& text) {
  if (!text.empty()) json.field(key, text);
}

void write_if_set(JsonWriter& json, std::string_view key, bool flag) {
  if (flag) json.field(key, flag);
}

void write_tls(JsonWriter& json, const ExtenderTls& tls) {
  if (tls == ExtenderTls()) return;
  json.key("tlsConfig").open_map();
  write_if_set(json, "insecure", tls.insecure);
  write_if_set(json, "serverName", tls.server_name);
  write_if_set(json, "certFile", tls.cert_file);
  write_if_set(json, "keyFile", tls.key_file);
  write_if_set(json, "caFile", tls.ca_file);
  write_if_set(json, "certData", tls.cert_data);
  write_if_set(json, "caData", tls.ca_data);
  json.close_map();
}

void write_extender(JsonWriter& json, const ExtenderSettings& extender) {
  json.open_map().field("urlPrefix", without_password(extender.url_prefix));
  write_if_set(json, "filterVerb", extender.filter_verb);
  write_if_set(json, "prioritizeVerb", extender.prioritize_verb);
  write_if_set(json, "preemptVerb", extender.preempt_verb);
  write_if_set(json, "bindVerb", extender.bind_verb);
  if (extender.weight != 0) json.field("weight", extender.weight);
  write_if_set(json, "enableHTTPS", extender.enable_https);
  write_tls(json, extender.tls);
  json.field("httpTimeout", format_duration(extender.http_timeout));
  write_if_set(json, "nodeCacheCapable", extender.node_cache_capable);
  write_if_set(json, "ignorable", extender.ignorable);
  if (!extender.managed_resources.empty()) {
    json.key("managedResources").open_list();
    for (const auto& [name, ignored] : extender.managed_resources) {
      json.open_map().field("name", name).field("ignoredByScheduler", ignored).close_map();
    }
    json.close_list();
  }
  json.close_map();
}

}  // namespace

void write_extenders(JsonWriter& json, const std::vector<ExtenderSettings>& extenders) {
  if (extenders.empty()) return;
  json.key("extenders").open_list();
  for (const ExtenderSettings& extender : extenders) write_extender(json, extender);
  json.close_list();
}

void write_live_settings(JsonWriter& json, const Configuration& config) {
  const ClientConnection& connection = config.client_connection;
  json.key("clientConnection").open_map();
  write_if_set(json, "kubeconfig", connection.kubeconfig);
  write_if_set(json, "acceptContentTypes", connection.accept_content_types);
  json.field("contentType", connection.content_type);
  if (connection.qps != 0) json.field("qps", connection.qps);
  if (connection.burst != 0) json.field("burst", connection.burst);
  json.close_map();

  const LeaderElectionSettings& election = config.leader_election;
  json.key("leaderElection").open_map().field("leaderElect", election.leader_elect);
  json.field("leaseDuration", format_duration(election.lease_duration));
  json.field("renewDeadline", format_duration(election.renew_deadline));
  json.field("retryPeriod", format_duration(election.retry_period));
  json.field("resourceNamespace", election.resource_namespace)
      .field("resourceName", election.resource_name)
      .close_map();

  json.field("podInitialBackoffSeconds", config.backoff.initial / std::chrono::seconds(1));
  json.field("podMaxBackoffSeconds", config.backoff.max / std::chrono::seconds(1));
  write_if_set(json, "delayCacheUntilActive", config.delay_cache_until_active);
}

}  // namespace berth::config
