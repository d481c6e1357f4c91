// What is wrong with an object, gathered and worded as the API server does.
#pragma once

#include <string>
#include <vector>

#include "admission/field_path.h"
#include "admission/refusal.h"
#include "base/map.h"

namespace berth::admission {

class Faults {
 public:
  void add(std::string fault);
  // value is JSON already.
  void invalid(const FieldPath& path, std::string_view value, std::string_view detail);
  void required(const FieldPath& path, std::string_view detail = {});
  void explain(std::string sentence);
  void blame(const Symbol& container) { containers_.push_back(container); }
  bool empty() const { return faults_.list.empty(); }
  const std::vector<std::string>& list() const { return faults_.list; }

  // `Pod "web" is invalid: ...` and `pods "web" is forbidden: ...`. Nothing if there is no fault.
  std::optional<Refusal> as_invalid(Kind kind, std::string_view name) const;
  std::optional<Refusal> as_invalid(std::string_view kind, std::string_view group,
                                    std::string_view name) const;
  std::optional<Refusal> as_forbidden(Refusal::Cause cause, Kind kind, std::string_view name) const;
  std::optional<Refusal> as_forbidden(Refusal::Cause cause, const Object& object,
                                      std::string_view name) const;

 private:
  std::string text() const;

  // In the order given, each once.
  struct Lines {
    std::vector<std::string> list;
    Set<std::string> seen;

    void add(std::string line);
  };

  Lines faults_;
  Lines explanation_;
  std::vector<Symbol> containers_;
};

Refusal forbidden(Refusal::Cause cause, Kind kind, std::string_view name, std::string_view reason);
Refusal forbidden(Refusal::Cause cause, const Object& object, std::string_view name, std::string_view reason);

// In double quotes, with escapes such as \n and \u200b, as the API server's are.
std::string in_quotes(std::string_view text);
// "deployments.apps", "pods".
std::string resource_name(Kind kind);

}  // namespace berth::admission
