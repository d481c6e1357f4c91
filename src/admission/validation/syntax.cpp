#include "admission/validation/syntax.h"

#include "api/text_rules.h"

namespace berth::admission {
namespace {

void add_text_faults(Faults& faults, const FieldPath& path, std::string_view text, const TextFaults& found) {
  for (const std::string& fault : found) faults.invalid(path, in_quotes(text), fault);
}

}  // namespace

void check_dns_label(Faults& faults, const FieldPath& path, std::string_view text) {
  add_text_faults(faults, path, text, dns_label_faults(text));
}

void check_dns_1035_label(Faults& faults, const FieldPath& path, std::string_view text) {
  add_text_faults(faults, path, text, dns_1035_label_faults(text));
}

void check_dns_subdomain(Faults& faults, const FieldPath& path, std::string_view text) {
  add_text_faults(faults, path, text, dns_subdomain_faults(text));
}

void check_qualified_name(Faults& faults, const FieldPath& path, std::string_view text) {
  add_text_faults(faults, path, text, qualified_name_faults(text));
}

void check_label_value(Faults& faults, const FieldPath& path, std::string_view text) {
  add_text_faults(faults, path, text, label_value_faults(text));
}

void check_labels(Faults& faults, const FieldPath& path, const Labels& labels) {
  for (const auto& [key, value] : labels) {
    check_qualified_name(faults, path, key.view());
    check_label_value(faults, path, value.view());
  }
}

}  // namespace berth::admission
