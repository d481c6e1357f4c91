// URLs, as Go's net/url reads them. That is looser than RFC 3986 (a path may hold spaces, a query anything),
// so a library that follows the RFC gives other answers.
#include <arpa/inet.h>
#include <fmt/core.h>

#include <map>
#include <tuple>

#include "base/text.h"
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

struct ParsedUrl : Opaque {
  std::string scheme;
  std::string host;  // with any port
  std::string path;  // escaped
  std::string query;
  std::string others;  // the user, an opaque part and the fragment, which only == sees

  size_t size() const { return scheme.size() + host.size() + path.size() + query.size() + others.size(); }

  std::optional<bool> equals(const Opaque& opaque, Meter& meter) const override {
    const auto& other = static_cast<const ParsedUrl&>(opaque);
    meter.work(size());
    return std::tie(scheme, host, path, query, others) ==
           std::tie(other.scheme, other.host, other.path, other.query, other.others);
  }
};

bool is_unreserved_or(char c, std::string_view more) {
  return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.' || c == '~' ||
         more.find(c) != std::string_view::npos;
}

bool is_all_unreserved_or(std::string_view text, std::string_view more) {
  return std::ranges::all_of(text, [&](char c) { return is_unreserved_or(c, more); });
}

enum class UrlPart : uint8_t { Host, Query, Other };

Result<std::string> url_unescaped(std::string_view text, UrlPart part) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c != '%') {
      if (part == UrlPart::Host && (c & 0x80) == 0 && !is_unreserved_or(c, "!$&'()*+,;=:[]<>\""))
        return fail(fmt::format("invalid character {} in host name", go_quoted(text.substr(i, 1))));
      plain += part == UrlPart::Query && c == '+' ? ' ' : c;
      continue;
    }
    const std::string_view escape = text.substr(i, 3);
    const std::optional<uint64_t> code =
        escape.size() == 3 ? parse_natural(escape.substr(1), 16) : std::nullopt;
    if (!code || (part == UrlPart::Host && *code < 0x80 && *code != '%'))
      return fail("invalid URL escape " + go_quoted(escape));
    plain += static_cast<char>(*code);
    i += 2;
  }
  return plain;
}

Result<std::string> parse_host(std::string_view host) {
  const bool has_brackets = host.starts_with('[');
  if (!has_brackets && host.find('[') != std::string_view::npos) return fail("invalid IP-literal");
  const size_t bracket = host.rfind(']');
  if (has_brackets && bracket == std::string_view::npos) return fail("missing ']' in host");
  const std::string_view port =
      host.substr(has_brackets ? bracket + 1 : std::min(host.rfind(':'), host.size()));
  if (!port.empty() && (port[0] != ':' || !is_all_digits(port.substr(1))))
    return fail(fmt::format("invalid port {} after host", go_quoted(port)));
  Result<std::string> plain = url_unescaped(host, UrlPart::Host);
  if (!plain || !has_brackets) return plain;
  in6_addr address{};
  if (inet_pton(AF_INET6, plain->substr(1, plain->find_first_of("%]") - 1).c_str(), &address) != 1)
    return fail("invalid IP-literal");
  return plain;
}

Result<> parse_authority(std::string_view authority, ParsedUrl& url) {
  const size_t at = authority.rfind('@');
  const Result<std::string> host = parse_host(authority.substr(at + 1));
  if (!host) return fail(host.error());
  url.host = *host;
  const std::string_view user = authority.substr(0, at + 1);
  if (!is_all_unreserved_or(user, ":!$&'()*+,;=%@")) return fail("net/url: invalid userinfo");
  const Result<std::string> plain = url_unescaped(user, UrlPart::Other);
  if (!plain) return fail(plain.error());
  url.others += *plain;
  return {};
}

Result<> parse_path(std::string_view path, ParsedUrl& url) {
  const Result<std::string> plain = url_unescaped(path, UrlPart::Other);
  if (!plain) return fail(plain.error());
  if (is_all_unreserved_or(path, "!$&'()*+,;=:@[]%/")) {
    url.path = path;
    return {};
  }
  for (const char c : *plain)
    url.path += is_unreserved_or(c, "$&+,/:;=@") ? std::string(1, c)
                                                 : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  return {};
}

// In a request's line there is no fragment, and "//" without a scheme starts a path.
Result<> parse_url(std::string_view text, bool is_request, ParsedUrl& url) {
  const Result<std::string> fragment =
      url_unescaped(is_request ? "" : cut_after(text, '#').value_or(""), UrlPart::Other);
  if (!fragment) return fail(fragment.error());
  if (!fragment->empty()) url.others = "#" + *fragment;
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }))
    return fail("net/url: invalid control character in URL");
  if (text.empty()) return fail("empty url");
  if (text == "*") return parse_path(text, url);
  if (text.starts_with(':')) return fail("missing protocol scheme");
  const auto* end = std::ranges::find_if_not(
      text, [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.'; });
  if (is_letter(text[0]) && end != text.end() && *end == ':') {
    url.scheme = lower_case({text.begin(), end});
    text.remove_prefix(url.scheme.size() + 1);
  }
  url.query = cut_after(text, '?').value_or("");
  if (!text.starts_with('/')) {
    if (url.scheme.empty()) return fail("invalid URI for request");
    url.others += text;
    return {};
  }
  if (text.starts_with("//") && (!url.scheme.empty() || (!is_request && !text.starts_with("///")))) {
    const size_t slash = std::min(text.find('/', 2), text.size());
    if (Result<> parsed = parse_authority(text.substr(2, slash - 2), url); !parsed) return parsed;
    text.remove_prefix(slash);
  }
  return parse_path(text, url);
}

std::string url_error(std::string_view text, const Error& error) {
  return fmt::format("parse {}: {}", go_quoted(text), error.cause);
}

Val to_url(Call& call) {
  constexpr std::string_view kFailed = "URL parse error during conversion from string: ";
  call.costs_passes(1);
  const std::string_view text = call[0].text();
  call.meter().work(4 * kStepsPerVisit * (8 + text.size()));
  if (const std::optional<std::string> fault = request_uri_fault(text))
    return Val::error(std::string(kFailed) + *fault);
  ParsedUrl url;
  if (const Result<> parsed = parse_url(text, false, url); !parsed)
    return Val::error(std::string(kFailed) + url_error(text, parsed.error()));
  return Val::holding(Type::Url, std::move(url));
}

Val is_url(Call& call) {
  call.meter().work(2 * kStepsPerVisit * (8 + call[0].text().size()));
  return Val::of_bool(!request_uri_fault(call[0].text()));
}

template <std::string ParsedUrl::* kPart>
Val url_part(Call& call) {
  return call[0].part(call[0].held<ParsedUrl>().*kPart);
}

Val hostname_or_port(Call& call) {
  std::string_view host = call[0].held<ParsedUrl>().host;
  call.meter().work(host.size());
  std::string_view port;
  if (const size_t colon = host.rfind(':');
      colon != std::string_view::npos && is_all_digits(host.substr(colon + 1))) {
    port = host.substr(colon + 1);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return call[0].part(call.name() == "getPort" ? port : host);
}

// What is malformed is left out.
Val url_query(Call& call) {
  const std::string& query = call[0].held<ParsedUrl>().query;
  call.meter().work(16 * kStepsPerVisit * (1 + query.size()));
  std::map<std::string, std::vector<Val>> values;
  for (std::string_view pair : split(query, '&')) {
    if (pair.empty() || pair.find(';') != std::string_view::npos) continue;
    const Result<std::string> value = url_unescaped(cut_after(pair, '=').value_or(""), UrlPart::Query);
    const Result<std::string> key = url_unescaped(pair, UrlPart::Query);
    if (key && value) values[*key].push_back(Val::of_string(*value));
  }
  std::vector<std::pair<std::string, Val>> members;
  for (auto& [key, list] : values) members.emplace_back(key, Val::of_list(std::move(list)));
  return Val::of_map(std::move(members));
}

}  // namespace

std::optional<std::string> request_uri_fault(std::string_view text) {
  ParsedUrl url;
  const Result<> parsed = parse_url(text, true, url);
  return parsed ? std::nullopt : std::optional(url_error(text, parsed.error()));
}

Overloads url_functions() {
  using enum Val::Type;
  return {
      {"url", kGlobal, {String}, to_url},
      {"isURL", kGlobal, {String}, is_url},
      {"getScheme", kMember, {Url}, url_part<&ParsedUrl::scheme>},
      {"getHost", kMember, {Url}, url_part<&ParsedUrl::host>},
      {"getEscapedPath", kMember, {Url}, url_part<&ParsedUrl::path>},
      {"getHostname", kMember, {Url}, hostname_or_port},
      {"getPort", kMember, {Url}, hostname_or_port},
      {"getQuery", kMember, {Url}, url_query},
  };
}

}  // namespace berth::cel
