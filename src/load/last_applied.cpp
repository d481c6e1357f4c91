#include "load/last_applied.h"

#include "input/documents.h"
#include "simulation/apply/server_side_merge.h"

namespace berth::load {

DocumentPtr last_applied(Value stored) {
  const std::string_view text = stored["metadata"]["annotations"][kLastAppliedAnnotation].text();
  if (!text.starts_with('{')) return nullptr;
  const Result<std::vector<Document>> parsed = parse_documents(text, {});
  return parsed && !parsed->empty() ? copy_document(parsed->front().root()) : nullptr;
}

}  // namespace berth::load
