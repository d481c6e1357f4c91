#include "admission/validation/value_rules.h"

#include <arpa/inet.h>

#include "admission/validation/syntax.h"
#include "api/names.h"
#include "base/format.h"
#include "base/text.h"

namespace berth::admission {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kAlphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

bool consists_of(std::string_view text, std::string_view some, std::string_view more = {}) {
  return std::ranges::all_of(text, [&](char c) {
    return some.find(c) != std::string_view::npos || more.find(c) != std::string_view::npos;
  });
}

std::optional<int64_t> digits_in(std::string_view text) {
  return consists_of(text, kDigits) ? parse_integer(text) : std::nullopt;
}

}  // namespace

std::optional<Quantity> quantity_in(Value value) {
  if (value.kind() != Value::Kind::String && value.kind() != Value::Kind::Number) return std::nullopt;
  const Result<Quantity> amount = Quantity::parse(trim(value.text()));
  return amount ? std::optional(*amount) : std::nullopt;
}

bool is_ip_address(std::string_view text) {
  in6_addr address{};
  if (text.find(':') != std::string_view::npos)
    return inet_pton(AF_INET6, std::string(text).c_str(), &address) == 1;
  // The API server still takes leading zeros, which inet_pton does not.
  const std::vector<std::string_view> parts = split(text, '.');
  return parts.size() == 4 && std::ranges::all_of(parts, [](std::string_view part) {
           return digits_in(part).value_or(256) < 256;
         });
}

bool is_cidr(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  return parts.size() == 2 && is_ip_address(parts[0]) &&
         digits_in(parts[1]).value_or(129) <= (parts[0].find(':') == std::string_view::npos ? 32 : 128);
}

std::optional<int64_t> percent_in(Value value) {
  const std::string_view text = value.text();
  return text.ends_with('%') ? digits_in(text.substr(0, text.size() - 1)) : std::nullopt;
}

void expect_dns_label(const Place& place) { place.check(check_dns_label, place.text()); }
void expect_dns_subdomain(const Place& place) { place.check(check_dns_subdomain, place.text()); }
void expect_qualified_name(const Place& place) { place.check(check_qualified_name, place.text()); }
void expect_label_value(const Place& place) { place.check(check_label_value, place.text()); }

void expect_labels(const Place& place) {
  for (const Value label : place.value()) {
    place.check(check_qualified_name, label.key());
    place.check(check_label_value, label.text());
  }
}

void expect_annotations(const Place& place) {
  constexpr size_t kMostBytes = 262144;
  size_t bytes = 0;
  for (const Value each : place.value()) {
    if (!is_qualified_name(lower_case(each.key()))) place.check(check_qualified_name, each.key());
    bytes += each.key().size() + each.text().size();
  }
  if (bytes > kMostBytes) place.fault("Too long", "may not be more than 262144 bytes");
}

void expect_path_segment(const Place& place) {
  if (place.text() == "." || place.text() == "..")
    place.invalid(fmt::format("may not be '{}'", place.text()));
  for (const char c : {'/', '%'}) {
    if (place.text().find(c) != std::string_view::npos) place.invalid(fmt::format("may not contain '{}'", c));
  }
}

void expect_config_key(const Place& place, std::string_view key) {
  const auto refuse = [&](std::string_view detail) { place.invalid(in_quotes(key), detail); };
  if (key.size() > 253) refuse("must be no more than 253 characters");
  if (key.empty() || !consists_of(key, kAlphanumerics, "-_."))
    refuse(
        "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or "
        "'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')");
  if (key == ".") refuse("must not be '.'");
  if (key.starts_with("..")) refuse(key == ".." ? "must not be '..'" : "must not start with '..'");
}

void expect_port_name(const Place& place) {
  constexpr std::string_view kLetters = kAlphanumerics.substr(0, 26);
  const std::string_view name = place.text();
  if (name.size() > 15) place.invalid("must be no more than 15 characters");
  if (!consists_of(name, kLetters, "0123456789-"))
    place.invalid("must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)");
  if (name.find_first_of(kLetters) == std::string_view::npos)
    place.invalid("must contain at least one letter (a-z)");
  if (name.find("--") != std::string_view::npos) place.invalid("must not contain consecutive hyphens");
  if (name.starts_with('-') || name.ends_with('-')) place.invalid("must not begin or end with a hyphen");
}

void expect_port(const Place& place) {
  if (place.value().kind() == Value::Kind::String) return expect_port_name(place);
  expect_between(place, 1, 65535);
}

void expect_ip_address(const Place& place) {
  if (!is_ip_address(place.text()))
    place.invalid("must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)");
}

void expect_cidr(const Place& place) {
  if (!is_cidr(trim(place.text())))
    place.invalid("must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
}

void expect_no_backsteps(const Place& place) {
  if (std::ranges::count(split(place.text(), '/'), "..") > 0) place.invalid("must not contain '..'");
}

void expect_descending_path(const Place& place) {
  if (place.text().starts_with('/')) place.invalid("must be a relative path");
  expect_no_backsteps(place);
}

void expect_file_path(const Place& place) {
  expect_descending_path(place);
  if (place.text().starts_with("..") && !place.text().starts_with("../"))
    place.invalid("must not start with '..'");
}

void expect_count_or_percent(const Place& place) {
  if (place.value().kind() != Value::Kind::String) return expect_at_least(place, 0);
  if (!percent_in(place.value()))
    place.invalid(
        "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', "
        "regex "
        "used for validation is '[0-9]+%')");
  if (percent_in(place.value()).value_or(0) > 100) place.invalid("must not be greater than 100%");
}

void expect_no_negative_amounts(const Place& place) {
  for (const Value each : place.value()) {
    if (quantity_in(each).value_or(Quantity()).is_negative())
      place.entry(each.key(), each).invalid(in_quotes(each.text()), "must be greater than or equal to 0");
  }
}

void expect_at_least(const Place& place, int64_t least) {
  if (place.number() < least)
    place.invalid(std::to_string(place.number()), fmt::format("must be greater than or equal to {}", least));
}

void expect_between(const Place& place, int64_t least, int64_t most) {
  if (place.number() < least || place.number() > most)
    place.invalid(std::to_string(place.number()),
                  fmt::format("must be between {} and {}, inclusive", least, most));
}

void expect_one_of(const Place& place, std::string_view choices) {
  if (!is_listed(place.text(), choices)) place.unsupported(split(choices, ' '));
}

void expect_unique(const Place& list, std::string_view field) {
  if (list.size() < 2) return;
  Set<std::string_view> seen;
  for (const Place& item : list.items()) {
    const Place each = field.empty() ? item : item[field];
    if (!each.empty() && !seen.insert(each.text()).second) each.duplicate();
  }
}

int count_alternatives(const Place& place, std::string_view fields, std::string_view refusal) {
  int count = 0;
  for (const std::string_view field : split(fields, ' ')) {
    if (!place.value()[field].is_null() && ++count > 1 && !refusal.empty()) place[field].forbidden(refusal);
  }
  return count;
}

}  // namespace berth::admission
