// YAML with the meaning that kubectl gives it: YAML 1.1's booleans and numbers, anchors, merge keys, and keys
// turned into strings.
#pragma once

#include "input/bytes/text_stream.h"
#include "input/document_sink.h"

namespace berth::input {

// Reads the rest of text, which starts on first_line. Its own errors have a line but no file.
Result<> read_yaml(TextStream& text, int first_line, const ReadOptions& options, DocumentSink& sink);

}  // namespace berth::input
