#include "config/context.h"

#include <fmt/core.h>

namespace berth {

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
  if (plugin.gate.empty() || gates.is_on(plugin.gate)) return;
  findings.refuse(fmt::format("{} needs the feature gate {}; add --feature-gates={}=true", name, plugin.gate,
                              plugin.gate),
                  source);
}

}  // namespace berth
