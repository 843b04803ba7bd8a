// The parser's position in the tokens, and its error messages for an unexpected token.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/parser/lexer.h"
#include "core/language/protocol.h"

namespace settle {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
// Whether the word can follow an operand, and so continues an expression or a claim.
bool is_infix(std::string_view word);

class Cursor {
 public:
  Cursor(const Source& source, bool goes_on);  // as in tokenize()

  const std::shared_ptr<const Source>& source() const { return source_; }
  std::size_t position() const { return position_; }
  void seek(std::size_t position) { position_ = position; }
  const Token& peek(std::size_t ahead = 0) const;
  const Token& advance();

  // Whether that token is the word or the symbol.
  bool at(std::string_view text, std::size_t ahead = 0) const;
  bool at(Token::Kind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool accept(std::string_view text);
  void expect(std::string_view text, std::string hint = {});
  Named expect_name(std::string_view what);
  std::vector<Named> expect_names(std::string_view what);  // with commas between them

  // Of the invalid tokens in [first, last), the error that the lexer found first, or null.
  const Error* lexical_error(std::size_t first, std::size_t last) const;

  bool at_line_start() const;
  bool at_declaration(std::size_t ahead = 0) const;
  bool at_operand(std::size_t ahead = 0) const;
  bool at_new_name(std::size_t ahead) const;  // a word that does not go on with an expression
  // How far ahead the token after the bracket that opens `ahead` tokens on is.
  std::size_t past_bracket(std::size_t ahead) const { return peek(ahead).partner + 1 - position_; }
  // Whether the file gives the name to a definition, statement, parameter, global or constant.
  bool declares(std::string_view name) const { return callable(name) || constants_.contains(name); }
  // The same, for a name that `(`, `[` or `-` may follow.
  bool callable(std::string_view name) const { return callables_.contains(name); }

  // How far ahead `text` stands directly inside the bracket that opens `ahead` tokens on.
  std::optional<std::size_t> find_inside(std::string_view text, std::size_t ahead = 0) const;

  Span here() const;
  Span since(std::size_t first) const;  // up to the last token taken

  // Throws an Error at the next token. If no hint is given, one is made from common mistakes and
  // from `words`, the keywords that are valid here.
  [[noreturn]] void expected(std::string_view what, const std::vector<std::string>& words = {},
                             std::string hint = {}) const;

  static const std::vector<std::string>& declaration_words();

 private:
  void collect_names();
  bool at_contextual_keyword(std::size_t ahead) const;

  std::string usual_slip() const;

  std::shared_ptr<const Source> source_;
  std::vector<Token> tokens_;
  std::vector<Error> lexical_errors_;
  std::size_t position_ = 0;
  std::set<std::string, std::less<>> callables_;
  std::set<std::string, std::less<>> constants_;
};

}  // namespace settle
