// Where the declarations of a file are and what they name, read from a text that may be broken.
//
// The parser needs a correct text. This reading never fails, and may be wrong about a file that
// uses keywords as names. So it guides the recovery from errors and an editor's hints, and decides
// nothing.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace settle {

// A token as it is written, valid or not. It points into the text.
struct Lexeme {
  std::string_view text;
  std::size_t begin = 0;
  bool is_word = false;
  bool starts_line = false;

  std::size_t end() const { return begin + text.size(); }
};

struct OutlineEntry {
  std::string_view keyword;  // without the words before it, such as `override`
  std::vector<Lexeme> lexemes;
  std::vector<Lexeme> names;  // an enum's constants follow its own name
  bool is_global = false;
  bool is_private = false;

  std::size_t begin() const { return lexemes.front().begin; }
  std::size_t end() const { return lexemes.back().end(); }
};

// The entries cover all but comments and blanks. What comes before the first keyword is an entry
// without one.
std::vector<OutlineEntry> outline_of(const std::shared_ptr<const Source>& source);

// The last entry that begins at or before the offset, or null.
const OutlineEntry* entry_at(const std::vector<OutlineEntry>& outline, std::size_t offset);

// How a lexeme changes the depth of brackets: 1, -1 or 0.
int nesting_of(const Lexeme& lexeme);

}  // namespace settle
