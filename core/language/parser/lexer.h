// Cuts a source text into tokens. No word is reserved: the parser tells keywords by their place.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/error.h"

namespace settle {

struct Token {
  enum class Kind { word, symbol, integer, decimal, text, invalid, end };

  Kind kind = Kind::end;
  std::string text;  // a printed sign has the text of what it stands for, such as "and"
  std::int64_t number = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::size_t partner = 0;       // of an opening bracket: the position of the token that closes it
  std::int64_t denominator = 1;  // a decimal is number / denominator, in lowest terms
};

struct Tokens {
  std::vector<Token> all;
  std::vector<Error> errors;  // as they were found. The `number` of an invalid token is its own
};

// The tokens, with one of kind `end` last. A string with holes comes as a text, the tokens of the
// first hole between `{` and `}`, the next text, and so on. Brackets are known to match.
//
// Throws the first Error, unless it `goes_on`. Then what is wrong becomes an invalid token, as does
// a bracket that is not closed as it should be.
Tokens tokenize(const std::shared_ptr<const Source>& source, bool goes_on);

}  // namespace settle
