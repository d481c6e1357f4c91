// Splits JSON text into its documents, and a List into its items, so that only one is in memory at a time.
#pragma once

#include <optional>

#include "input/bytes/text_stream.h"
#include "input/document_sink.h"

namespace berth::input {

// The rest of the text is not JSON, but may be YAML.
struct NotJson {
  int line = 1;
  // Why, if it began as JSON does.
  std::optional<Error> error;
};

// Reads JSON objects for as long as they last. Its own errors have a line but no file.
Result<std::optional<NotJson>> read_json(TextStream& text, const ReadOptions& options, DocumentSink& sink);

}  // namespace berth::input
