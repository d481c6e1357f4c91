// Semantic versions, as semver.org 2.0.0 has them.
#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

struct Version : Opaque {
  std::array<uint64_t, 3> numbers{};
  std::string prerelease;

  std::weak_ordering compare(const Version& other, Meter& meter) const {
    if (numbers != other.numbers) return numbers <=> other.numbers;
    if (prerelease.empty() || other.prerelease.empty())
      return prerelease.empty() <=> other.prerelease.empty();
    meter.work(kStepsPerVisit * (prerelease.size() + other.prerelease.size()));
    // Numbers come before words. They have no leading zeros, so the longer is the larger.
    const auto rank = [](std::string_view part) {
      return std::pair(is_all_digits(part) ? part.size() : std::string_view::npos, part);
    };
    const std::vector<std::string_view> mine = split(prerelease, '.');
    const std::vector<std::string_view> theirs = split(other.prerelease, '.');
    return std::lexicographical_compare_three_way(
        mine.begin(), mine.end(), theirs.begin(), theirs.end(),
        [&](std::string_view a, std::string_view b) { return rank(a) <=> rank(b); });
  }

  std::optional<bool> equals(const Opaque& other, Meter& meter) const override {
    return std::is_eq(compare(static_cast<const Version&>(other), meter));
  }
};

bool is_identifier(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_letter(c) || is_digit(c) || c == '-'; });
}

// The first two pieces between dots, and all the rest.
std::vector<std::string_view> version_parts(std::string_view text) {
  std::vector<std::string_view> parts = {text};
  while (parts.size() < 3) {
    const std::optional<std::string_view> rest = cut_after(parts.back(), '.');
    if (!rest) break;
    parts.push_back(*rest);
  }
  return parts;
}

Result<uint64_t> version_number(std::string_view digits, std::string_view name) {
  if (!is_all_digits(digits))
    return fail(
        fmt::format("Invalid character(s) found in {} number {}", lower_case(name), go_quoted(digits)));
  if (digits.size() > 1 && digits[0] == '0')
    return fail(fmt::format("{}{} must not contain leading zeroes {}", name,
                            name.starts_with("Numeric") ? "" : " number", go_quoted(digits)));
  if (const std::optional<uint64_t> number = parse_natural(digits)) return *number;
  return fail(fmt::format("strconv.ParseUint: parsing {}: {}", go_quoted(digits),
                          digits.empty() ? "invalid syntax" : "value out of range"));
}

Result<> check_labels(std::optional<std::string_view> labels, bool is_prerelease) {
  if (!labels) return {};
  for (const std::string_view label : labels->empty() ? std::vector{*labels} : split(*labels, '.')) {
    if (label.empty()) return fail(is_prerelease ? "Prerelease is empty" : "Build meta data is empty");
    if (!is_identifier(label))
      return fail(fmt::format("Invalid character(s) found in {} {}",
                              is_prerelease ? "prerelease" : "build meta data", go_quoted(label)));
    if (!is_prerelease || !is_all_digits(label)) continue;
    if (const auto number = version_number(label, "Numeric PreRelease version"); !number)
      return fail(number.error());
  }
  return {};
}

// Drops a "v" and leading zeros, and adds what is missing.
Val loose_semver(std::string_view text) {
  std::vector<std::string> parts;
  for (std::string_view part : version_parts(text.substr(text.starts_with('v') ? 1 : 0))) {
    const bool is_long = part.size() > 1;
    if (is_long) part.remove_prefix(std::min(part.find_first_not_of('0'), part.size()));
    parts.push_back((is_long && (part.empty() || !is_digit(part[0])) ? "0" : "") + std::string(part));
  }
  if (parts.size() < 3 && parts.back().find_first_of("+-") != std::string::npos)
    return Val::error("short version cannot contain PreRelease/Build meta data");
  parts.resize(3, "0");
  return Val::of_semver(join(parts, "."));
}

Val to_semver(Call& call) {
  call.costs_passes(1);
  call.meter().work(kStepsPerVisit * (16 + call[0].text().size()));
  return call.size() == 2 && call[1].integer() != 0 ? loose_semver(call[0].text())
                                                    : Val::of_semver(call[0].text());
}

Val is_semver(Call& call) { return Val::of_bool(!to_semver(call).is_error()); }

template <size_t kPosition>
Val version_part(Call& call) {
  return Val::of_int(static_cast<int64_t>(call[0].held<Version>().numbers[kPosition]));
}

Val compare_versions(Call& call) {
  return comparison_result(call, call[0].held<Version>().compare(call[1].held<Version>(), call.meter()));
}

}  // namespace

Val Val::of_semver(std::string_view text) {
  constexpr auto kNames = std::to_array<std::string_view>({"Major", "Minor", "Patch"});
  if (text.empty()) return error("Version string empty");
  std::vector<std::string_view> parts = version_parts(text);
  if (parts.size() != 3) return error("No Major.Minor.Patch elements found");
  const std::optional<std::string_view> build = cut_after(parts[2], '+');
  const std::optional<std::string_view> prerelease = cut_after(parts[2], '-');
  Version version;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Result<uint64_t> number = version_number(parts[i], kNames[i]);
    if (!number) return error(number.error().cause);
    version.numbers[i] = *number;
  }
  for (const Result<>& checked : {check_labels(prerelease, true), check_labels(build, false)}) {
    if (!checked) return error(checked.error().cause);
  }
  version.prerelease = prerelease.value_or("");
  return holding(Type::Semver, std::move(version));
}

Overloads semver_functions() {
  using enum Val::Type;
  return {
      {"semver", kGlobal, {String}, to_semver},
      {"semver", kGlobal, {String, Bool}, to_semver},
      {"isSemver", kGlobal, {String}, is_semver},
      {"isSemver", kGlobal, {String, Bool}, is_semver},
      {"major", kMember, {Semver}, version_part<0>},
      {"minor", kMember, {Semver}, version_part<1>},
      {"patch", kMember, {Semver}, version_part<2>},
      {"compareTo", kMember, {Semver, Semver}, compare_versions},
      {"isLessThan", kMember, {Semver, Semver}, compare_versions},
      {"isGreaterThan", kMember, {Semver, Semver}, compare_versions},
  };
}

}  // namespace berth::cel
