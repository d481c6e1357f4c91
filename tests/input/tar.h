// Writes tar for the tests.
#pragma once

#include "support/rooms.h"

#include <fmt/core.h>

#include <numeric>
#include <string>

namespace berth {

constexpr size_t kTarBlock = 512;

inline std::string tar_entry(const std::string& name, const std::string& content) {
  std::string header(kTarBlock, '\0');
  const auto put = [&](size_t at, const std::string& text) { header.replace(at, text.size(), text); };
  put(0, name);
  put(124, fmt::format("{:011o}", content.size()));
  put(148, "        0");
  put(257, "ustar");
  put(263, "00");
  put(148, fmt::format("{:07o}", std::accumulate(header.begin(), header.end(), 0)));
  return header + content + std::string(-content.size() % kTarBlock, '\0');
}

inline std::string tar_end() {
  std::string zeros(2 * kTarBlock, '\0');
  return zeros;
}

}  // namespace berth
