// Loads a configuration from text, through a real file.
#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "config/configuration.h"
#include "support/rooms.h"

namespace berth {

inline const std::string kHead =
    "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n";
inline const std::string kLimitsGate = "ResourceLimitsPriorityFunction=true";

// The file is called "f" in messages and origins.
inline tl::expected<Configuration, ConfigErrors> load_with_own_plugins(const std::string& text,
                                                                       ConfigFlags flags = {}) {
  const auto checkout = std::filesystem::current_path();
  const auto folder = std::filesystem::temp_directory_path() / ("berth-config-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  std::filesystem::current_path(folder);
  std::ofstream("f") << text;
  flags.config_file = "f";
  auto loaded = load_configuration(flags);
  std::filesystem::current_path(checkout);
  std::filesystem::remove_all(folder);
  return loaded;
}

inline tl::expected<Configuration, ConfigErrors> load_text(const std::string& text, ConfigFlags flags = {}) {
  flags.stock = true;
  return load_with_own_plugins(text, flags);
}

inline std::vector<std::string> texts_of(const std::vector<Error>& errors) {
  std::vector<std::string> texts;
  texts.reserve(errors.size());
  for (const Error& error : errors) texts.push_back(error.text());
  return texts;
}

inline std::vector<std::string> errors_of(const std::string& text, const ConfigFlags& flags = {}) {
  const auto loaded = load_text(text, flags);
  return loaded ? std::vector<std::string>() : texts_of(loaded.error());
}

inline Configuration valid(const std::string& text, const ConfigFlags& flags = {}) {
  auto loaded = load_text(text, flags);
  if (!loaded) throw std::invalid_argument(join(texts_of(loaded.error()), "\n"));
  return std::move(*loaded);
}

inline std::string filters_of(const Profile& profile) {
  std::vector<std::string> names;
  names.reserve(profile.filters.size());
  for (const auto& filter : profile.filters) names.push_back(filter.name);
  return join(names, " ");
}

inline std::string scorers_of(const Profile& profile) {
  std::vector<std::string> names;
  names.reserve(profile.scorers.size());
  for (const auto& scorer : profile.scorers)
    names.push_back(scorer.name + "=" + std::to_string(scorer.weight));
  return join(names, " ");
}

}  // namespace berth
