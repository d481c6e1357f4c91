#include "load/admission_config.h"

#include "base/format.h"
#include "input/documents.h"

namespace berth::load {

Result<AdmissionSettings> load_admission_settings(const std::string& path, std::string_view version) {
  Result<AdmissionSettings> settings = read_admission_settings({}, version);
  if (path.empty() || !settings) return settings;
  const Result<std::vector<Document>> documents = read_documents(path);
  if (!documents) return fail(documents.error());
  if (documents->size() != 1)
    return fail(fmt::format("expected one document, found {}", documents->size()), {path});
  settings = read_admission_settings(documents->front().root(), version);
  if (!settings) settings.error().source.file = path;
  return settings;
}

}  // namespace berth::load
