#include "analysis/manifest.h"

#include "api/decode.h"
#include "base/format.h"
#include "input/objects.h"

namespace berth {
namespace {

std::shared_ptr<const NewPod> unstored(Pod pod, Value tree) {
  pod.meta.uid.clear();
  pod.status = {};
  return std::make_shared<NewPod>(new_pod(pod, tree));
}

}  // namespace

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

Manifest manifest_of(const InputObject& input) {
  Manifest manifest{input.object, input.source};
  if (input.object->kind == Kind::Pod && input.object->meta.uid.empty())
    manifest.new_pod = std::make_shared<NewPod>(new_pod(*as<Pod>(input.object), input.tree));
  return manifest;
}

Result<Manifest> manifest_of(Kind kind, DocumentPtr document, const Symbol& default_namespace) {
  const Decoded decoded = decode_object(kind, document->root(), default_namespace.view());
  if (decoded.problem) return fail(*decoded.problem);
  Manifest manifest{.object = decoded.object, .document = std::move(document)};
  if (kind == Kind::Pod) manifest.new_pod = unstored(*as<Pod>(decoded.object), manifest.document->root());
  return manifest;
}

std::string subject_of(const Object& object) {
  return fmt::format("{}/{}", info(object.kind).name, object.meta.key().text());
}

}  // namespace berth
