#pragma once

#include <map>

#include "base/error.h"
#include "load/room.h"

namespace berth::input {
struct InputObject;
}  // namespace berth::input

namespace berth::load {

// The Helm template that each object of -f came from.
class RenderedFrom {
 public:
  void note(const InputObject& input);
  // For a line of an object that was noted. Empty if it has no template.
  std::string_view operator()(const Source& source) const;

 private:
  std::map<std::pair<std::string, int>, std::string> from_line_;
};

}  // namespace berth::load
