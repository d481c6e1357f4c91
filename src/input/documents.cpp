#include "input/documents.h"

#include "input/json/json_stream.h"
#include "input/yaml/yaml.h"

namespace berth::input {
namespace {

class Collector : public DocumentSink {
 public:
  Result<> document(Value root, int /*line*/) override {
    documents_.emplace_back().copy(root, {});
    return {};
  }
  std::vector<Document> take() { return std::move(documents_); }

 private:
  std::vector<Document> documents_;
};

Result<std::vector<Document>> collect(TextStream& text, DuplicateKeys duplicates) {
  Collector collector;
  if (auto read = stream_documents(text, {.duplicates = duplicates}, collector); !read)
    return fail(read.error());
  return collector.take();
}

// As for kubectl, what is not JSON gets a second chance as YAML, which allows comments and trailing commas.
Result<> read_either(TextStream& text, const ReadOptions& options, DocumentSink& sink) {
  const Result<std::optional<NotJson>> json = read_json(text, options, sink);
  if (!json) return fail(json.error());
  const std::optional<NotJson>& rest = *json;
  if (!rest) return {};
  Result<> yaml = read_yaml(text, rest->line, options, sink);
  if (!yaml && rest->error && yaml.error().of_syntax) return fail(*rest->error);
  return yaml;
}

}  // namespace

Result<std::vector<Document>> parse_documents(std::string_view text, const std::string& name,
                                              DuplicateKeys duplicates) {
  TextStream stream(text, name);
  return collect(stream, duplicates);
}

Result<std::vector<Document>> read_documents(const std::string& path, DuplicateKeys duplicates) {
  Result<TextStream> stream = TextStream::open(path);
  if (!stream) return fail(stream.error());
  return collect(*stream, duplicates);
}

Result<> stream_documents(TextStream& text, const ReadOptions& options, DocumentSink& sink) {
  Result<> read = read_either(text, options, sink);
  if (!read && read.error().source.file.empty()) read.error().source.file = text.name();
  return read;
}

}  // namespace berth::input
