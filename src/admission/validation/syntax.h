// The API server's rules for names and labels. Each adds to faults what is wrong with the text at path.
#pragma once

#include "admission/faults.h"

namespace berth::admission {

void check_dns_label(Faults& faults, const FieldPath& path, std::string_view text);
void check_dns_1035_label(Faults& faults, const FieldPath& path, std::string_view text);
void check_dns_subdomain(Faults& faults, const FieldPath& path, std::string_view text);
// A label's key, or a resource's name.
void check_qualified_name(Faults& faults, const FieldPath& path, std::string_view text);
void check_label_value(Faults& faults, const FieldPath& path, std::string_view text);
void check_labels(Faults& faults, const FieldPath& path, const Labels& labels);

}  // namespace berth::admission
