// format.dns1123Label() and the like, and their validate().
#include <array>

#include "api/text_rules.h"
#include "cel/go_text.h"
#include "cel/library/overload.h"

namespace berth::cel {
namespace {

struct FormatRule {
  std::string_view function;
  TextFaults (*faults)(std::string_view);
  uint64_t pattern_size;  // for its cost
};

template <TextFaults (*kFaults)(std::string_view)>
TextFaults prefix_faults(std::string_view text) {
  return kFaults(as_name_prefix(text));
}

TextFaults unless(bool holds, std::string_view fault) {
  return holds ? TextFaults{} : TextFaults{std::string(fault)};
}

TextFaults uri_faults(std::string_view text) {
  const std::optional<std::string> fault = request_uri_fault(text);
  return unless(!fault, fault.value_or(""));
}

TextFaults uuid_faults(std::string_view text) {
  return unless(is_uuid(text), "does not match the UUID format");
}
TextFaults byte_faults(std::string_view text) { return unless(is_strict_base64(text), "invalid base64"); }
TextFaults date_faults(std::string_view text) { return unless(is_date(text), "invalid date"); }
TextFaults datetime_faults(std::string_view text) { return unless(is_date_time(text), "invalid datetime"); }

constexpr std::string_view kFormatNamespace = "format.";
constexpr auto kFormatRules = std::to_array<FormatRule>({
    {"format.dns1123Label", dns_label_faults, 30},
    {"format.dns1123LabelPrefix", prefix_faults<dns_label_faults>, 30},
    {"format.dns1123Subdomain", dns_subdomain_faults, 60},
    {"format.dns1123SubdomainPrefix", prefix_faults<dns_subdomain_faults>, 60},
    {"format.dns1035Label", dns_1035_label_faults, 30},
    {"format.dns1035LabelPrefix", prefix_faults<dns_1035_label_faults>, 30},
    {"format.qualifiedName", qualified_name_faults, 60},
    {"format.labelValue", label_value_faults, 40},
    {"format.uri", uri_faults, 1103},
    {"format.uuid", uuid_faults, 70},
    {"format.byte", byte_faults, 84},
    {"format.date", date_faults, 71},
    {"format.datetime", datetime_faults, 71},
});

struct NamedFormat : Opaque {
  const FormatRule* rule = nullptr;

  std::optional<bool> equals(const Opaque& other, Meter& /*meter*/) const override {
    return rule == static_cast<const NamedFormat&>(other).rule;
  }
};

std::optional<Val> format_called(std::string_view name) {
  NamedFormat format;
  format.rule = std::ranges::find(kFormatRules, name, [](const FormatRule& rule) {
    return rule.function.substr(kFormatNamespace.size());
  });
  return format.rule == kFormatRules.end() ? std::nullopt : std::optional(Val::holding(Type::Format, format));
}

Val fixed_format(Call& call) { return *format_called(call.name().substr(kFormatNamespace.size())); }
Val named_format(Call& call) { return Val::of_optional(format_called(call[0].text())); }

Val validate(Call& call) {
  const FormatRule& rule = *call[0].held<NamedFormat>().rule;
  call.costs(match_cost(count_code_points(call[1].text()), rule.pattern_size));
  std::vector<Val> messages;
  for (std::string& fault : rule.faults(call[1].text())) {
    call.meter().work(fault.size());
    messages.push_back(Val::of_string(std::move(fault)));
  }
  return Val::of_optional(messages.empty() ? std::nullopt : std::optional(Val::of_list(std::move(messages))));
}

}  // namespace

Overloads named_format_functions() {
  Overloads all = {
      {"format.named", kGlobal, {Type::String}, named_format},
      {"validate", kMember, {Type::Format, Type::String}, validate},
  };
  for (const FormatRule& rule : kFormatRules) all.push_back({rule.function, kGlobal, {}, fixed_format});
  return all;
}

}  // namespace berth::cel
