// An expression's text, to tokens.
#pragma once

#include "cel/val.h"

namespace berth::cel {

// Thrown while compiling, and caught before it leaves the room.
struct CompileError {
  size_t offset;
  std::string message;
};

struct Token {
  // A number's value depends on the sign before it, so it is left to the parser.
  enum class Kind : uint8_t { End, Name, Symbol, Integer, Real, Literal };

  Kind kind = Kind::End;
  std::string_view text;
  size_t offset = 0;
  Val literal;
};

// The last one is End.
std::vector<Token> tokenize(std::string_view text);

bool is_reserved_word(std::string_view name);

}  // namespace berth::cel
