#include "server/message.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "base/text.h"

namespace berth::server {
namespace {

// What comes before and after the first separator.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::optional<std::string> decode_query_part(std::string_view part) {
  std::string spaced(part);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decode(spaced);
}

}  // namespace

std::vector<std::string> values_of(const std::vector<HttpField>& fields, std::string_view name) {
  std::vector<std::string> values;
  for (const HttpField& field : fields) {
    if (field.name == name) values.push_back(field.value);
  }
  return values;
}

std::optional<std::string> percent_decode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<uint8_t>(text[i]);
    if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      if (digits.size() != 2 || std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.end()) {
        return std::nullopt;
      }
      i += digits.size();
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

std::optional<HttpTarget> parse_target(std::string_view target) {
  const auto [raw_path, query] = cut(target, '?');
  const std::optional<std::string> path = percent_decode(raw_path);
  if (!path || !raw_path.starts_with('/')) return std::nullopt;
  HttpTarget parsed{*path};
  for (const std::string_view parameter : split(query, '&')) {
    const auto [raw_name, raw_value] = cut(parameter, '=');
    const std::optional<std::string> name = decode_query_part(raw_name);
    const std::optional<std::string> value = decode_query_part(raw_value);
    if (!name || !value) return std::nullopt;
    parsed.query.push_back({*name, *value});
  }
  return parsed;
}

}  // namespace berth::server
