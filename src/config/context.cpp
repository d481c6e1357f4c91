#include "config/context.h"

#include <fmt/core.h>

namespace berth::config {

Source ConfigContext::source(const Fields& f, std::string_view name) const {
  const int line = f.self().tree[name].line();
  return {file, line != 0 ? line : f.self().tree.line()};
}

void ConfigContext::read_strictly(Value root, FunctionRef<void(Fields&)> read) const {
  Problems problems{.strict = true};
  {
    const Field field = root_field(root, problems);
    Fields fields(field);
    read(fields);
  }
  for (Error& problem : problems.found)
    findings.refuse(std::move(problem.cause), {file, problem.source.line});
}

void ConfigContext::check_gate(const PluginInfo& plugin, std::string_view name, const Source& source) const {
  if (!plugin.needs || features.has(*plugin.needs)) return;
  findings.refuse(fmt::format("{0} needs the feature gate {1}; add --feature-gates={1}=true", name,
                              gate_of(*plugin.needs)),
                  source);
}

}  // namespace berth::config
