// The rules of Services, Ingresses and NetworkPolicies that look at several fields.
#include "admission/validation/syntax.h"
#include "admission/validation/type_rules.h"
#include "admission/validation/value_rules.h"
#include "base/format.h"
#include "base/members.h"
#include "base/text.h"

namespace berth::admission {
namespace {

void check_service_ports(const Place& ports, std::string_view type, Value stored) {
  Set<std::string_view> stored_node_ports;
  for (const Value port : stored["ports"]) stored_node_ports.insert(port["nodePort"].text());
  Set<std::pair<std::string_view, int64_t>> numbers;
  Set<std::pair<std::string_view, int64_t>> node_ports;
  const std::vector<Place> all = ports.items();
  for (const Place& port : all) {
    const std::string_view protocol = port["protocol"].text_or("TCP");
    const Place target = port["targetPort"];
    const Place node_port = port["nodePort"];
    if (all.size() > 1 && port["name"].empty()) port["name"].required();
    if (!target.empty() && target.number(1) != 0) expect_port(target);
    if (!numbers.emplace(protocol, port["port"].number()).second) port.duplicate();
    if (node_port.number() == 0) continue;
    if (type == "ClusterIP" && !stored_node_ports.contains(node_port.text()))
      node_port.forbidden("may not be used when `type` is 'ClusterIP'");
    if (!node_ports.emplace(protocol, node_port.number()).second) node_port.duplicate();
  }
}

void check_external_ip(const Place& address) {
  const std::string_view text = address.text();
  if (is_listed(text, "0.0.0.0 ::")) address.invalid(fmt::format("may not be unspecified ({})", text));
  if (text.starts_with("127.") || text == "::1")
    address.invalid("may not be in the loopback range (127.0.0.0/8, ::1/128)");
  if (text.starts_with("169.254.") || text.starts_with("fe80:"))
    address.invalid("may not be in the link-local range (169.254.0.0/16, fe80::/10)");
}

void service_rules(const Place& spec, Value stored_service) {
  const Value stored = stored_service["spec"];
  // When the type changes, the API server clears what only the old type may have, unless that changes too.
  const auto is_new = [&](std::string_view field) {
    return !spec[field].empty() && !same_value(spec.value()[field], stored[field]);
  };
  const std::string_view type = spec["type"].text_or("ClusterIP");
  const Place address = spec["clusterIPs"].item(0, spec.value()["clusterIP"]);
  const bool is_headless = address.text_or(stored["clusterIP"].text()) == "None";
  if (spec["ports"].empty() && !is_headless && type != "ExternalName") spec["ports"].required();
  if (is_headless && is_listed(type, "LoadBalancer NodePort"))
    address.invalid(R"("None")", fmt::format("may not be set to 'None' for {} services", type));
  if (!address.empty() && !is_headless) expect_ip_address(address);
  if (type == "ExternalName") {
    for (const std::string_view field : {"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"}) {
      if (is_new(field))
        spec[field == "clusterIP" ? "clusterIPs" : field].forbidden(
            "may not be set for ExternalName services");
    }
    const Place name = spec["externalName"];
    const std::string_view host = name.text().substr(0, name.text().size() - name.text().ends_with('.'));
    host.empty() ? name.required() : name.check(check_dns_subdomain, host);
  }
  check_service_ports(spec["ports"], type, stored);
  std::ranges::for_each(spec["externalIPs"].items(), check_external_ip);
  if (const Place timeout = spec["sessionAffinityConfig"]["clientIP"]["timeoutSeconds"];
      spec["sessionAffinity"].text() == "ClientIP" && (timeout.number(1) <= 0 || timeout.number() > 86400))
    timeout.invalid("must be greater than 0 and less than 86400");

  const Place ranges = spec.field("LoadBalancerSourceRanges", spec.value()["loadBalancerSourceRanges"]);
  std::ranges::for_each(ranges.items(), expect_cidr);
  if (type != "LoadBalancer") {
    constexpr std::string_view kOnlyBalancers = "may only be used when `type` is 'LoadBalancer'";
    if (!ranges.empty()) ranges.forbidden(kOnlyBalancers);
    for (const std::string_view field : {"allocateLoadBalancerNodePorts", "loadBalancerClass"}) {
      if (is_new(field)) spec[field].forbidden(kOnlyBalancers);
    }
  }
  const bool is_external =
      is_listed(type, "LoadBalancer NodePort") || (type == "ClusterIP" && !spec["externalIPs"].empty());
  if (!is_external && is_new("externalTrafficPolicy"))
    spec["externalTrafficPolicy"].invalid("may only be set for externally-accessible services");
  if (is_new("healthCheckNodePort") && spec["healthCheckNodePort"].number() != 0 &&
      (type != "LoadBalancer" || spec["externalTrafficPolicy"].text() != "Local"))
    spec["healthCheckNodePort"].invalid(
        "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'");
}

void expect_ingress_host(const Place& host) {
  host.check(check_dns_subdomain, host.text().substr(host.text().starts_with("*.") ? 2 : 0));
}

void ingress_rules(const Place& spec, Value /*stored*/) {
  if (spec["rules"].empty() && !spec["defaultBackend"].is_set())
    spec.invalid("{...}", "either `defaultBackend` or `rules` must be specified");
  for (const Place& rule : spec["rules"].items()) {
    if (is_ip_address(rule["host"].text())) rule["host"].invalid("must be a DNS name, not an IP address");
    if (!rule["host"].empty()) expect_ingress_host(rule["host"]);
  }
  for (const Place& tls : spec["tls"].items()) {
    std::ranges::for_each(tls["hosts"].items(), expect_ingress_host);
    if (!tls["secretName"].empty()) expect_dns_subdomain(tls["secretName"]);
  }
}

void ingress_path_rules(const Place& rule, Value /*stored*/) {
  const Place path = rule["path"];
  const bool is_plain = is_listed(rule["pathType"].text(), "Exact Prefix");
  if ((is_plain || !path.empty()) && !path.text().starts_with('/')) path.invalid("must be an absolute path");
  if (!is_plain) return;
  for (const std::string_view part : {"//", "/./", "/../", "%2f", "%2F"}) {
    if (path.text().find(part) != std::string_view::npos)
      path.invalid(fmt::format("must not contain '{}'", part));
  }
  for (const std::string_view part : {"/..", "/."}) {
    if (path.text().ends_with(part)) path.invalid(fmt::format("cannot end with '{}'", part));
  }
}

void backend_rules(const Place& backend, Value /*stored*/) {
  const int count = count_alternatives(backend, "resource service", {});
  if (count != 1)
    backend.invalid(R"("")", count == 0 ? "resource or service backend is required"
                                        : "cannot set both resource and service backends");
  if (!backend["service"].is_set()) return;
  const Place port = backend["service"]["port"];
  const bool has_number = port["number"].number() != 0;
  if (has_number && !port["name"].empty())
    backend.invalid(R"("")", "cannot set both port name & port number");
  if (!has_number && port["name"].empty()) backend.required("port name or number is required");
  if (has_number) expect_port(port["number"]);
}

void policy_port_rules(const Place& port, Value /*stored*/) {
  const Place end = port["endPort"];
  if (!end.is_set()) return;
  if (!port["port"].is_set()) end.invalid("may not be specified when `port` is not specified");
  if (port["port"].value().kind() == Value::Kind::String)
    end.invalid("may not be specified when `port` is non-numeric");
  if (end.number() < port["port"].number()) end.invalid("must be greater than or equal to `port`");
}

void peer_rules(const Place& peer, Value /*stored*/) {
  const int count = count_alternatives(peer, "podSelector namespaceSelector ipBlock", {});
  if (count == 0) peer.required("must specify a peer");
  if (count > 1 && peer["ipBlock"].is_set()) peer.forbidden("may not specify both ipBlock and another peer");
}

}  // namespace

std::span<const TypeRule> network_rules() {
  static constexpr auto kRules = std::to_array<TypeRule>({
      {"core.v1.ServiceSpec", service_rules},
      {"networking.v1.HTTPIngressPath", ingress_path_rules},
      {"networking.v1.IngressBackend", backend_rules},
      {"networking.v1.IngressSpec", ingress_rules},
      {"networking.v1.NetworkPolicyPeer", peer_rules},
      {"networking.v1.NetworkPolicyPort", policy_port_rules},
  });
  return kRules;
}

}  // namespace berth::admission
