// OpenShift Templates to the objects that `oc process` makes of them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "input/objects.h"
#include "load/room.h"

namespace berth::load {

bool is_template(const InputObject& input);

class TemplateExpander {
 public:
  // Each is NAME=VALUE, as given to -p. Errors never quote a value.
  static Result<TemplateExpander> with_parameters(std::span<const std::string> assignments);

  // Visits each object of the Template as read_objects() would, with the lines that it has in the Template.
  // Generated values are the same in every run.
  Result<> expand(const InputObject& input, std::string_view default_namespace, ObjectVisitor visitor);
  // Fails if a parameter was given that none of the expanded Templates declares.
  Result<> check_all_used() const;

 private:
  struct Given {
    std::string name;
    std::string value;
    bool used = false;
  };

  std::vector<Given> given_;
};

}  // namespace berth::load
