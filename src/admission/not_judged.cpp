#include "admission/not_judged.h"

#include "api/other_object.h"
#include "base/format.h"

#include <algorithm>

namespace berth::admission {

std::string subject_of(Kind kind, const ObjectKey& key) {
  return fmt::format("{}/{}", info(kind).name, key.text());
}

std::string subject_of(const Object& object) {
  return fmt::format("{}/{}", kind_name(object), shown_key(object).text());
}

int64_t count_unjudged(const std::vector<NotJudged>& all) {
  return std::ranges::count(all, false, &NotJudged::is_inferred);
}

void add_new(std::vector<NotJudged>& all, const std::vector<NotJudged>& more) {
  for (const NotJudged& item : more) {
    if (std::ranges::count(all, item) == 0) all.push_back(item);
  }
}

}  // namespace berth::admission
