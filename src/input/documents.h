// YAML or JSON, told apart by content, to documents. Errors name the file and the line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/bytes/text_stream.h"
#include "input/document_sink.h"

namespace berth::input {

// For small inputs: every document that is not empty, with lines. name stands for the file in errors.
Result<std::vector<Document>> parse_documents(std::string_view text, const std::string& name,
                                              DuplicateKeys duplicates = DuplicateKeys::KeepLast);
// The same for a file, which may be compressed, or "-".
Result<std::vector<Document>> read_documents(const std::string& path,
                                             DuplicateKeys duplicates = DuplicateKeys::KeepLast);

// For input of any size.
Result<> stream_documents(TextStream& text, const ReadOptions& options, DocumentSink& sink);

}  // namespace berth::input
