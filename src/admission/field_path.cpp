#include "admission/field_path.h"

namespace berth::admission {

std::string FieldPath::text() const {
  std::string text = parent_ != nullptr ? parent_->text() : "";
  if (is_key_) return text + "[" + std::string(name_) + "]";
  if (parent_ != nullptr && !name_.empty()) text += '.';
  text += name_;
  if (index_) text += "[" + std::to_string(*index_) + "]";
  return text;
}

}  // namespace berth::admission
