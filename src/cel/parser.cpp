#include "cel/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cel/go_text.h"
#include "cel/lexer.h"

namespace berth::cel {
namespace {

// cel-go's limits.
constexpr size_t kLongestExpression = 100'000;
constexpr int kDeepestNesting = 250;
// It counts only some nodes towards that depth. This bounds the stack.
constexpr int kTallestTree = 500;

// The higher binds tighter; 0 is no such operator.
int precedence_of(const Token& token) {
  if (token.kind != Token::Kind::Symbol) return 0;
  const std::string_view text = token.text;
  if (text == "*" || text == "/" || text == "%") return 5;
  if (text == "+" || text == "-") return 4;
  if (text[0] == '<' || text[0] == '>' || text == "==" || text == "!=" || text == "in") return 3;
  if (text == "&&") return 2;
  return text == "||" ? 1 : 0;
}

// Each function leaves its tree in a parameter, which keeps the frames of the recursion small.
class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(tokenize(text)) {}

  void whole(Expr& out) {
    expression(out);
    if (peek().kind != Token::Kind::End) refuse("<EOF>");
  }

 private:
  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  bool sees(std::string_view symbol, size_t ahead = 0) const {
    return peek(ahead).kind == Token::Kind::Symbol && peek(ahead).text == symbol;
  }
  bool sees_number(size_t ahead) const {
    return peek(ahead).kind == Token::Kind::Integer || peek(ahead).kind == Token::Kind::Real;
  }

  bool take(std::string_view symbol) {
    const bool found = sees(symbol);
    if (found) ++at_;
    return found;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) refuse(fmt::format("'{}'", symbol));
  }

  std::string_view take_name() {
    if (peek().kind != Token::Kind::Name) refuse("IDENTIFIER");
    return tokens_[at_++].text;
  }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw CompileError{peek().offset, fmt::format("Syntax error: mismatched input '{}' expecting {}",
                                                  peek().text, expected)};
  }

  // Makes expr the first operand of a new node, which takes its place.
  static void wrap(Expr& expr, Op op, size_t offset) {
    Expr outer{.op = op, .offset = static_cast<uint32_t>(offset)};
    outer.operands.push_back(std::move(expr));
    expr = std::move(outer);
  }

  // Call it when a node has all its operands.
  static void measure(Expr& expr, bool is_chained) {
    for (const Expr& operand : expr.operands) {
      expr.height = std::max<uint16_t>(expr.height, operand.height + 1);
      expr.chain = std::max<uint16_t>(expr.chain, operand.chain + (is_chained ? 1 : 0));
    }
    if (expr.chain > kDeepestNesting || expr.height > kTallestTree)
      throw CompileError{expr.offset, "max recursion depth exceeded"};
  }

  void expression(Expr& out) {
    if (++depth_ > kDeepestNesting)
      throw CompileError{peek().offset,
                         fmt::format("expression recursion limit exceeded: {}", kDeepestNesting)};
    binary(out, 1);
    if (const size_t offset = peek().offset; take("?")) {
      wrap(out, Op::Conditional, offset);
      binary(out.operands.emplace_back(), 1);
      expect(":");
      expression(out.operands.emplace_back());
      measure(out, true);
    }
    --depth_;
  }

  void binary(Expr& out, int least_precedence) {
    unary(out);
    while (precedence_of(peek()) >= least_precedence) {
      const Token& symbol = tokens_[at_++];
      const int precedence = precedence_of(symbol);
      const bool is_logical = precedence <= 2;
      wrap(out, !is_logical ? Op::Call : symbol.text == "&&" ? Op::And : Op::Or, symbol.offset);
      if (!is_logical) out.name = symbol.text == "in" ? "@in" : fmt::format("_{}_", symbol.text);
      // A chain of && or of || is one node, however long.
      do {
        binary(out.operands.emplace_back(), precedence + 1);
      } while (is_logical && take(symbol.text));
      measure(out, !is_logical);
    }
  }

  void unary(Expr& out) {
    const Token& first = peek();
    bool is_odd = false;
    if (sees("!") || (sees("-") && !sees_number(1))) {
      while (take(first.text)) is_odd = !is_odd;
    }
    primary(out);
    while (sees(".") || sees("[")) suffix(out);
    if (!is_odd) return;
    wrap(out, Op::Call, first.offset);
    out.name = first.text == "!" ? "!_" : "-_";
    measure(out, false);
  }

  void suffix(Expr& out) {
    const Token& opening = tokens_[at_++];
    wrap(out, opening.text == "[" ? Op::Index : Op::Select, opening.offset);
    out.is_optional = take("?");
    if (out.op == Op::Index) {
      expression(out.operands.emplace_back());
      expect("]");
    } else {
      out.name = take_name();
      if (!out.is_optional && sees("(")) {
        out.has_receiver = true;
        arguments(out);
      }
    }
    measure(out, true);
  }

  void arguments(Expr& call) {
    call.op = Op::Call;
    call.offset = static_cast<uint32_t>(peek().offset);
    expect("(");
    if (take(")")) return;
    do {
      expression(call.operands.emplace_back());
    } while (take(","));
    expect(")");
  }

  void primary(Expr& out) {
    out.offset = static_cast<uint32_t>(peek().offset);
    if (take("(")) {
      expression(out);
      return expect(")");
    }
    if (take("[")) {
      entries(out, Op::List, "]");
    } else if (take("{")) {
      entries(out, Op::Map, "}");
    } else if (take(".") || peek().kind == Token::Kind::Name) {
      named(out);
    } else {
      out.constant = literal();
    }
    measure(out, false);
  }

  Val literal() {
    if (peek().kind == Token::Kind::Literal) return tokens_[at_++].literal;
    const size_t offset = peek().offset;
    const bool is_negative = sees_number(1) && take("-");
    if (!sees_number(0))
      refuse(
          "{'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, "
          "BYTES, "
          "IDENTIFIER}");
    const Token& token = tokens_[at_++];
    if (token.kind == Token::Kind::Real) {
      const std::optional<double> number = parse_double(token.text);
      if (!number) throw CompileError{offset, "invalid double literal"};
      return Val::of_double(is_negative ? -*number : *number);
    }
    const auto size =
        token.text.starts_with("0x") ? parse_natural(token.text.substr(2), 16) : parse_natural(token.text);
    if (!size || *size > (uint64_t{1} << 63) - (is_negative ? 0 : 1))
      throw CompileError{offset, "invalid int literal"};
    return Val::of_int(static_cast<int64_t>(is_negative ? 0 - *size : *size));
  }

  // A variable, a call, or Type.name{...}.
  void named(Expr& out) {
    out.name = take_name();
    size_t ahead = 0;
    while (sees(".", ahead) && peek(ahead + 1).kind == Token::Kind::Name) ahead += 2;
    if (sees("{", ahead)) {
      for (; ahead > 0; --ahead) out.name += tokens_[at_++].text;
      out.offset = static_cast<uint32_t>(tokens_[at_++].offset);
      return entries(out, Op::Struct, "}");
    }
    if (is_reserved_word(out.name)) throw CompileError{out.offset, "reserved identifier: " + out.name};
    out.op = Op::Name;
    if (sees("(")) arguments(out);
  }

  void entries(Expr& out, Op op, std::string_view closing) {
    out.op = op;
    if (sees(closing, 1)) take(",");
    while (!sees(closing)) {
      const bool is_optional = take("?");
      if (op == Op::Map) expression(out.operands.emplace_back());
      if (op == Op::Struct) out.operands.emplace_back().constant = Val::of_string(std::string(take_name()));
      if (op != Op::List) expect(":");
      expression(out.operands.emplace_back());
      out.operands.back().is_optional_entry = is_optional;
      if (!take(",")) break;
    }
    expect(closing);
  }

  std::vector<Token> tokens_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

Expr parse_expression(std::string_view text) {
  // Malformed bytes count too.
  if (const size_t size = std::max(count_code_points(text), text.size() / 4); size > kLongestExpression)
    throw CompileError{0, fmt::format("expression code point size exceeds limit: size: {}, limit {}", size,
                                      kLongestExpression)};
  Expr root;
  Parser(text).whole(root);
  return root;
}

}  // namespace berth::cel
