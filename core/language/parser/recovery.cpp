// How the parser goes on after a syntax error: at the next declaration of the outline.
#include <algorithm>
#include <string>
#include <vector>

#include "core/base/suggest.h"
#include "core/language/limits.h"
#include "core/language/parser/parser.h"

namespace settle {
namespace {

// Text that is left out, from `begin` on, may have been meant to declare the words before the `:`
// or `=` of its first line and of each unindented one. The first of them may be a misspelt keyword.
void lose_names(const OutlineEntry& entry, std::size_t begin, const Source& source, ErrorLog& log) {
  if (entry.begin() >= begin) {
    for (const Lexeme& name : entry.names) log.lose_name(name.text);
  }
  bool in_head = false;
  int parentheses = 0;
  for (const Lexeme& lexeme : entry.lexemes) {
    if (lexeme.begin < begin) continue;
    if (lexeme.begin == std::max(begin, entry.begin()) || source.text[lexeme.begin - 1] == '\n') {
      in_head = true;
      parentheses = 0;
      const std::string keyword = closest_name(lexeme.text, Cursor::declaration_words());
      if (!keyword.empty()) log.lose_name(keyword);
    } else if (lexeme.text == ":" || lexeme.text == ":=" || lexeme.text == "=") {
      in_head = false;
    }
    if (lexeme.text == "(" || lexeme.text == ")") parentheses += nesting_of(lexeme);
    if (in_head && lexeme.is_word && parentheses <= 0) log.lose_name(lexeme.text);
  }
}

}  // namespace

void Parser::recover(const Error& error, Start start, Start previous, ParsedFile& file) {
  if (!log_.collects() || nodes_ > language_limits::terms) throw Error(error);
  if (outline_.empty()) outline_ = outline_of(in_.source());
  const std::size_t reached = in_.position();
  in_.seek(start.token);
  const std::uint32_t offset = in_.peek().begin;
  // If what follows a declaration goes on with it, that one has not ended properly.
  const bool goes_on = !in_.at_line_start() || (in_.at(Token::Kind::invalid) && offset > 0 &&
                                                in_.source()->text[offset - 1] != '\n');
  if (error.span.begin == offset && goes_on) start = previous;

  const auto next = std::ranges::upper_bound(outline_, offset, {}, &OutlineEntry::begin);
  do {
    in_.advance();
  } while (!in_.at(Token::Kind::end) &&
           (next == outline_.end() || in_.peek().begin < next->begin()));
  const Error* lexical = in_.lexical_error(start.token, std::max(in_.position(), reached + 1));
  log_.add(lexical != nullptr ? *lexical : error);

  const Span skipped = in_.since(start.token);
  log_.lose_text(skipped);
  for (auto entry = next; entry != outline_.begin() && entry[-1].end() > skipped.begin; --entry)
    lose_names(entry[-1], skipped.begin, *in_.source(), log_);
  file.declarations.resize(start.declarations);
  nesting_ = 0;
  locals_ = nullptr;
}

}  // namespace settle
