// How large a value is, roughly in words. Tenants choose the size of their pods, so caches are bounded by
// weight, and heavy pods are decided within a budget.
#pragma once

#include <boost/pfr/core.hpp>
#include <string_view>
#include <type_traits>

namespace berth::base {

// Takes what hash_of() takes. A class with weight() knows its own.
template <class T>
size_t weight_of(const T& value) {
  if constexpr (requires { value.weight(); }) {
    return value.weight();
  } else if constexpr (std::is_scalar_v<T> || requires { value.hash(); }) {
    return 1;
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return 1 + std::string_view(value).size() / 64;
  } else if constexpr (requires { value.has_value(); }) {
    return value.has_value() ? weight_of(*value) : 0;
  } else if constexpr (requires { value.second; }) {
    return weight_of(value.first) + weight_of(value.second);
  } else if constexpr (requires { value.begin(); }) {
    size_t sum = 0;
    for (const auto& item : value) sum += weight_of(item);
    return sum;
  } else {
    size_t sum = 1;
    boost::pfr::for_each_field(value, [&sum](const auto& field) { sum += weight_of(field); });
    return sum;
  }
}

}  // namespace berth::base
