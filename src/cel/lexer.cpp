#include "cel/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cel/go_text.h"

namespace berth::cel {
namespace {

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  Token next() {
    skip_space();
    start_ = at_;
    if (at_ == text_.size()) return {Token::Kind::End, "<EOF>", at_};
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return number();
    const bool is_bytes = take_any("bB");
    const bool is_raw = take_any("rR");
    if (peek() == '"' || peek() == '\'') return quoted(is_bytes, is_raw);
    at_ = start_;
    if (is_letter(peek()) || peek() == '_') return word();
    for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||"}) {
      if (take(pair)) return token(Token::Kind::Symbol);
    }
    if (take_any("<>[]{}().,-!?:+*/%")) return token(Token::Kind::Symbol);
    if (peek() == '`') throw CompileError{at_, "unsupported syntax: '`'"};
    // Half of an operator is told by the character after it.
    take_any("=&|");
    refuse();
  }

 private:
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  bool take(std::string_view wanted) {
    const bool found = text_.substr(at_).starts_with(wanted);
    if (found) at_ += wanted.size();
    return found;
  }

  bool take_any(std::string_view characters) {
    const bool found = characters.find(peek()) != std::string_view::npos;
    if (found) ++at_;
    return found;
  }

  void take_while(bool (*is_wanted)(char)) {
    while (is_wanted(peek())) ++at_;
  }

  void skip_space() {
    while (true) {
      if (take("//")) at_ = std::min(text_.find('\n', at_), text_.size());
      if (!take_any(" \t\r\n\f")) return;
    }
  }

  Token token(Token::Kind kind, Val literal = {}) const {
    return {kind, text_.substr(start_, at_ - start_), start_, std::move(literal)};
  }

  [[noreturn]] void refuse() const {
    const size_t end = at_ + first_code_point(text_.substr(at_)).size();
    throw CompileError{start_, fmt::format("Syntax error: token recognition error at: '{}'",
                                           text_.substr(start_, end - start_))};
  }

  Token word() {
    take_while([](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
    const std::string_view name = text_.substr(start_, at_ - start_);
    if (name == "true" || name == "false") return token(Token::Kind::Literal, Val::of_bool(name == "true"));
    if (name == "null") return token(Token::Kind::Literal);
    return token(name == "in" ? Token::Kind::Symbol : Token::Kind::Name);
  }

  Token number() {
    const bool is_hex = is_hex_digit(peek(2)) && take("0x");
    const size_t first_digit = at_;
    take_while(is_hex ? is_hex_digit : is_digit);
    const size_t whole_end = at_;
    if (take_any("uU")) {
      const auto value = parse_natural(text_.substr(first_digit, whole_end - first_digit), is_hex ? 16 : 10);
      if (!value) throw CompileError{start_, "invalid uint literal"};
      return token(Token::Kind::Literal, Val::of_uint(*value));
    }
    if (is_hex) return token(Token::Kind::Integer);
    if (is_digit(peek(1)) && take(".")) take_while(is_digit);
    const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if (is_digit(peek(1 + sign)) && take_any("eE")) {
      at_ += sign;
      take_while(is_digit);
    }
    return token(at_ == whole_end ? Token::Kind::Integer : Token::Kind::Real);
  }

  Token quoted(bool is_bytes, bool is_raw) {
    const std::string triple(3, peek());
    const std::string_view quote = text_.substr(at_, text_.substr(at_).starts_with(triple) ? 3 : 1);
    at_ += quote.size();
    std::string content;
    while (!take(quote)) {
      if (at_ == text_.size() || (quote.size() == 1 && (peek() == '\n' || peek() == '\r'))) refuse();
      if (take("\r\n") || take("\r")) {
        content += '\n';
      } else if (!is_raw && take("\\")) {
        unescape(content, is_bytes);
      } else {
        content += text_[at_++];
      }
    }
    return token(Token::Kind::Literal,
                 Val::of_text(is_bytes ? Val::Type::Bytes : Val::Type::String, std::move(content)));
  }

  void unescape(std::string& content, bool is_bytes) {
    constexpr std::string_view kLetters = "abfnrtv\"'\\?`";
    const char letter = peek();
    if (take_any(kLetters)) {
      content += "\a\b\f\n\r\t\v\"'\\?`"[kLetters.find(letter)];
      return;
    }
    const bool is_octal = letter >= '0' && letter <= '3';
    if (!is_octal && !take_any("xXuU")) refuse();
    const size_t size = is_octal ? 3 : letter == 'u' ? 4 : letter == 'U' ? 8 : 2;
    for (size_t i = 0; i < size; ++i) {
      if (!take_any(is_octal ? "01234567" : "0123456789abcdefABCDEF")) refuse();
    }
    const uint64_t code = *parse_natural(text_.substr(at_ - size, size), is_octal ? 8 : 16);
    if (is_bytes && size > 3) throw CompileError{start_, "unable to unescape string"};
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
      throw CompileError{start_, "invalid unicode code point"};
    if (is_bytes) {
      content += static_cast<char>(code);
    } else {
      append_code_point(content, static_cast<char32_t>(code));
    }
  }

  std::string_view text_;
  size_t start_ = 0;
  size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  Lexer lexer(text);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::End);
  return tokens;
}

bool is_reserved_word(std::string_view name) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"as",       "break",   "const",  "continue", "else", "false", "for",
       "function", "if",      "import", "in",       "let",  "loop",  "namespace",
       "null",     "package", "return", "true",     "var",  "void",  "while"});
  return std::ranges::binary_search(kWords, name);
}

}  // namespace berth::cel
