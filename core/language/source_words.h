// What a syntax tree does not keep of its text: the names of its locals, and its words. Both are
// read back from the tokens of the source.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/language/parser/lexer.h"
#include "core/language/protocol.h"

namespace settle {

class SourceWords {
 public:
  // Those in the parentheses after the name of a definition, a statement or an interaction.
  std::vector<std::string> arguments_of(const Named& declared);
  // The name that a quantifier binds. It is empty if the linker has made the quantifier.
  std::string local_of(const Expr& quantifier);
  // The word after the first one of the span, as in `let v`, `for x` or `receive m`.
  std::string second_word(const Span& span);
  // A name for a process that is not among those taken, and stands nowhere in that source.
  std::string fresh_name(const Span& near, const std::vector<std::string>& taken);

  // The expression on one line and without its comments. It has parentheses if it binds more
  // loosely than that precedence::Level.
  std::string one_line(const Expr& expr, int least_level);

 private:
  std::span<const Token> tokens_of(const Span& span);  // of its whole source
  std::span<const Token> tokens_from(const Span& span);

  std::map<std::shared_ptr<const Source>, std::vector<Token>> tokens_;
};

}  // namespace settle
