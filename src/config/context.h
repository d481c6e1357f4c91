// What every reader of a configuration file needs.
#pragma once

#include "api/decode/fields.h"
#include "config/findings.h"
#include "config/gates.h"
#include "plugins/registry.h"

namespace berth::config {

struct ConfigContext {
  const Features& features;
  bool stock;
  ConfigFindings& findings;
  std::string file;

  ConfigContext of_file(std::string other) const { return {features, stock, findings, std::move(other)}; }
  // Of a field of f, or of f itself if that is absent.
  Source source(const Fields& f, std::string_view name = {}) const;
  void warn(const Fields& f, std::string_view name, std::string cause) const {
    findings.warn(std::move(cause), source(f, name));
  }
  // Reads a tree strictly, and notes its problems as errors of this file.
  void read_strictly(Value root, FunctionRef<void(Fields&)> read) const;

  // Whether --stock leaves the plugin in.
  bool offers(const PluginInfo& plugin) const { return plugin.stock || !stock; }
  // Notes an error that names the flag to add, if the plugin's gate is off. name is what the user called it.
  void check_gate(const PluginInfo& plugin, std::string_view name, const Source& source) const;
};

}  // namespace berth::config
