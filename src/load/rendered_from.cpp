#include "load/rendered_from.h"

#include "input/objects.h"

namespace berth::load {

void RenderedFrom::note(const InputObject& input) {
  if ((*this)(input.source) != input.rendered_from)
    from_line_[{input.source.file, input.source.line}] = input.rendered_from;
}

std::string_view RenderedFrom::operator()(const Source& source) const {
  if (from_line_.empty()) return {};
  const auto after = from_line_.upper_bound({source.file, source.line});
  if (after == from_line_.begin() || std::prev(after)->first.first != source.file) return {};
  return std::prev(after)->second;
}

}  // namespace berth::load
