// The API server's rules for one value, which many kinds share. Each adds its faults to the place.
#pragma once

#include "admission/validation/place.h"
#include "api/quantity.h"

namespace berth::admission {

std::optional<Quantity> quantity_in(Value value);
bool is_ip_address(std::string_view text);
bool is_cidr(std::string_view text);
// "25%".
std::optional<int64_t> percent_in(Value value);

void expect_dns_label(const Place& place);
void expect_dns_subdomain(const Place& place);
void expect_qualified_name(const Place& place);
void expect_label_value(const Place& place);
void expect_labels(const Place& place);
void expect_annotations(const Place& place);
void expect_path_segment(const Place& place);
void expect_config_key(const Place& place, std::string_view key);
void expect_port_name(const Place& place);
// A number or a name.
void expect_port(const Place& place);
void expect_ip_address(const Place& place);
void expect_cidr(const Place& place);
void expect_no_backsteps(const Place& place);
void expect_descending_path(const Place& place);
// Descending, and not in the way of the kubelet's own "..data".
void expect_file_path(const Place& place);
void expect_count_or_percent(const Place& place);
// Of a map of quantities.
void expect_no_negative_amounts(const Place& place);
void expect_at_least(const Place& place, int64_t least);
void expect_between(const Place& place, int64_t least, int64_t most);
// choices have spaces between them.
void expect_one_of(const Place& place, std::string_view choices);
// Among the items of a list, or that field of each. Empty ones are passed over.
void expect_unique(const Place& list, std::string_view field = {});
// Refuses each of these fields that is set but the first, and counts them.
int count_alternatives(const Place& place, std::string_view fields, std::string_view refusal);

void expect_schedule(const Place& place);
void expect_time_zone(const Place& place);

// The text of time_zones.txt.
std::string_view time_zone_names();

}  // namespace berth::admission
