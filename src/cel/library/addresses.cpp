// IP addresses and CIDR ranges.
#include <arpa/inet.h>
#include <fmt/core.h>

#include <array>

#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

// An address is a range whose prefix is all of it.
struct Network : Opaque {
  __uint128_t bits = 0;
  int width = 0;  // 32 or 128
  int prefix = 0;

  __uint128_t leading(int count) const { return count == 0 ? 0 : bits >> (width - count); }
  bool is_v4() const { return width == 32; }
  bool is_v4_mapped() const { return !is_v4() && leading(96) == 0xffff; }
  bool is_loopback() const { return is_v4() ? leading(8) == 127 : bits == 1; }
  bool is_multicast() const { return is_v4() ? leading(4) == 0xe : leading(8) == 0xff; }
  bool is_link_local_unicast() const { return is_v4() ? leading(16) == 0xa9fe : leading(10) == 0xfe80 >> 6; }
  bool is_link_local_multicast() const {
    return is_v4() ? leading(24) == 0xe00000 : (leading(16) & 0xff0f) == 0xff02;
  }
  bool is_unspecified() const { return bits == 0; }
  bool is_global_unicast() const {
    return !is_unspecified() && !(is_v4() && bits == 0xffffffff) && !is_loopback() && !is_multicast() &&
           !is_link_local_unicast();
  }

  std::optional<bool> equals(const Opaque& opaque, Meter& /*meter*/) const override {
    const auto& other = static_cast<const Network&>(opaque);
    return bits == other.bits && width == other.width && prefix == other.prefix;
  }
};

std::optional<Network> parse_address(std::string_view text) {
  constexpr size_t kLongestAddress = 45;
  if (text.size() > kLongestAddress || text.find('\0') != std::string_view::npos) return std::nullopt;
  Network address;
  address.width = address.prefix = text.find(':') == std::string_view::npos ? 32 : 128;
  std::array<uint8_t, 16> bytes{};
  if (inet_pton(address.is_v4() ? AF_INET : AF_INET6, std::string(text).c_str(), bytes.data()) != 1)
    return std::nullopt;
  for (int i = 0; i < address.width / 8; ++i) address.bits = address.bits << 8 | bytes[i];
  return address;
}

// RFC 5952. inet_ntop would write the end of some addresses with dots.
std::string address_text(const Network& address) {
  const auto field = [&](int size, int index) {
    return static_cast<unsigned>(address.leading(size * (index + 1))) & ((1U << size) - 1);
  };
  if (address.is_v4()) return fmt::format("{}.{}.{}.{}", field(8, 0), field(8, 1), field(8, 2), field(8, 3));
  int gap = -1;
  int gap_size = 1;
  for (int i = 0, run = 0; i < 8; ++i) {
    run = field(16, i) == 0 ? run + 1 : 0;
    if (run <= gap_size) continue;
    gap_size = run;
    gap = i + 1 - run;
  }
  std::string text;
  for (int i = 0; i < 8; i += i == gap ? gap_size : 1)
    text +=
        i == gap ? "::" : fmt::format("{}{:x}", text.empty() || text.ends_with(':') ? "" : ":", field(16, i));
  return text;
}

std::string unparsed_address(std::string_view text) {
  return fmt::format("ParseAddr({}): unable to parse IP", go_quoted(text));
}

std::string mapped_address(std::string_view text) {
  return fmt::format("IPv4-mapped IPv6 address {} is not allowed", go_quoted(text));
}

Val ip_from(std::string_view text, Meter& meter) {
  meter.work(2 * kStepsPerVisit * (8 + text.size()));
  std::string_view bare = text;
  const std::optional<std::string_view> zone = cut_after(bare, '%');
  const std::optional<Network> address = parse_address(bare);
  if (!address || (zone && (zone->empty() || address->is_v4())))
    return Val::error(fmt::format("IP Address {} parse error during conversion from string: {}",
                                  go_quoted(text), unparsed_address(text)));
  if (zone) return Val::error(fmt::format("IP address {} with zone value is not allowed", go_quoted(text)));
  return address->is_v4_mapped() ? Val::error(mapped_address(text)) : Val::holding(Type::Ip, *address);
}

Val cidr_from(std::string_view text, Meter& meter) {
  constexpr std::string_view kFailed = "network address parse error during conversion from string: ";
  meter.work(2 * kStepsPerVisit * (8 + text.size()));
  const auto refuse = [&](std::string_view cause) {
    return Val::error(fmt::format("{0}{0}netip.ParsePrefix({1}): {2}", kFailed, go_quoted(text), cause));
  };
  const size_t slash = text.rfind('/');
  if (slash == std::string_view::npos) return refuse("no '/'");
  std::optional<Network> network = parse_address(text.substr(0, slash));
  if (!network) return refuse(unparsed_address(text.substr(0, slash)));
  const std::string_view digits = text.substr(slash + 1);
  const std::optional<uint64_t> prefix = parse_natural(digits);
  if (!prefix || (digits.size() > 1 && digits[0] == '0'))
    return refuse("bad bits after slash: " + go_quoted(digits));
  if (std::cmp_greater(*prefix, network->width)) return refuse("prefix length out of range");
  if (network->is_v4_mapped()) return Val::error(std::string(kFailed) + mapped_address(text));
  network->prefix = static_cast<int>(*prefix);
  return Val::holding(Type::Cidr, *network);
}

template <Val (*kParse)(std::string_view, Meter&)>
Val to_network(Call& call) {
  call.costs_passes(1);
  return kParse(call[0].text(), call.meter());
}

template <Val (*kParse)(std::string_view, Meter&)>
Val is_network(Call& call) {
  return Val::of_bool(!to_network<kParse>(call).is_error());
}

Val is_canonical(Call& call) {
  call.costs_passes(2);
  const Val address = ip_from(call[0].text(), call.meter());
  return address.is_error() ? address : Val::of_bool(address_text(address.held<Network>()) == call[0].text());
}

Val network_to_string(Call& call) {
  call.meter().work(32 * kStepsPerVisit);
  const auto& network = call[0].held<Network>();
  return Val::of_string(address_text(network) +
                        (call[0].type() == Type::Cidr ? fmt::format("/{}", network.prefix) : ""));
}

template <bool (Network::*kIs)() const>
Val address_is(Call& call) {
  return Val::of_bool((call[0].held<Network>().*kIs)());
}

Val family(Call& call) { return Val::of_int(call[0].held<Network>().is_v4() ? 4 : 6); }
Val prefix_length(Call& call) { return Val::of_int(call[0].held<Network>().prefix); }

Val address_of_cidr(Call& call) {
  Network address = call[0].held<Network>();
  address.prefix = address.width;
  return Val::holding(Type::Ip, address);
}

Val masked(Call& call) {
  Network network = call[0].held<Network>();
  network.bits =
      network.prefix == 0 ? 0 : network.leading(network.prefix) << (network.width - network.prefix);
  return Val::holding(Type::Cidr, network);
}

Val cidr_contains(Call& call) {
  const auto& outer = call[0].held<Network>();
  const bool of_ip = call.name() == "containsIP";
  const bool is_text = call[1].type() == Type::String;
  const uint64_t bytes = (outer.prefix + 7) / 8;
  call.costs(pass_cost(2 * bytes) + (of_ip ? 0 : pass_cost(bytes) + 1) +
             (is_text ? pass_cost(call[1].text().size()) : 0));
  const Val other = is_text ? (of_ip ? ip_from : cidr_from)(call[1].text(), call.meter()) : call[1];
  // Kubernetes loses the cause of a bad address.
  if (other.is_error()) return of_ip ? no_such_overload() : other;
  const auto& inner = other.held<Network>();
  return Val::of_bool(inner.width == outer.width && inner.prefix >= outer.prefix &&
                      inner.leading(outer.prefix) == outer.leading(outer.prefix));
}

}  // namespace

Overloads address_functions() {
  using enum Val::Type;
  return {
      {"ip", kGlobal, {String}, to_network<ip_from>},
      {"isIP", kGlobal, {String}, is_network<ip_from>},
      {"ip.isCanonical", kGlobal, {String}, is_canonical},
      {"string", kGlobal, {Ip}, network_to_string},
      {"family", kMember, {Ip}, family},
      {"isUnspecified", kMember, {Ip}, address_is<&Network::is_unspecified>},
      {"isLoopback", kMember, {Ip}, address_is<&Network::is_loopback>},
      {"isLinkLocalMulticast", kMember, {Ip}, address_is<&Network::is_link_local_multicast>},
      {"isLinkLocalUnicast", kMember, {Ip}, address_is<&Network::is_link_local_unicast>},
      {"isGlobalUnicast", kMember, {Ip}, address_is<&Network::is_global_unicast>},
      {"cidr", kGlobal, {String}, to_network<cidr_from>},
      {"isCIDR", kGlobal, {String}, is_network<cidr_from>},
      {"string", kGlobal, {Cidr}, network_to_string},
      {"containsIP", kMember, {Cidr, String}, cidr_contains},
      {"containsIP", kMember, {Cidr, Ip}, cidr_contains},
      {"containsCIDR", kMember, {Cidr, String}, cidr_contains},
      {"containsCIDR", kMember, {Cidr, Cidr}, cidr_contains},
      {"ip", kMember, {Cidr}, address_of_cidr},
      {"masked", kMember, {Cidr}, masked},
      {"prefixLength", kMember, {Cidr}, prefix_length},
  };
}

}  // namespace berth::cel
