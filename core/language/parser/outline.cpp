#include "core/language/parser/outline.h"

#include <algorithm>
#include <initializer_list>
#include <span>

#include "core/language/parser/cursor.h"

namespace settle {
namespace {

using Lexemes = std::span<const Lexeme>;

bool is_any(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::string_view first_character(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && (text[0] & 0x80) != 0 && (text[length] & 0xC0) == 0x80) ++length;
  return text.substr(0, length);
}

// The length of the name or number that the text begins with. Its letters are those of the lexer.
std::size_t word_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const std::string_view character = first_character(text.substr(length));
    const auto c = static_cast<unsigned char>(character[0]);
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    const bool accented = (c >= 0xC3 && c <= 0xC5) || (c >= 0xCE && c <= 0xD1);
    if (is_any(character, {"×", "÷"}) || !(plain || accented || is_any(character, {"_", "'", "ℓ"})))
      break;
    length += character.size();
  }
  return length;
}

// The text begins with the quote or the brace before a piece of a string. The piece ends with its
// closing quote, with the brace of a hole, or with its line.
std::size_t piece_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\n' || text[at] == '\r') return at;
    if (text[at] == '"' || text[at] == '{') return at + 1;
    if (text[at] == '\\' && at + 1 < text.size() && text[at + 1] != '\n') ++at;
  }
  return text.size();
}

std::vector<Lexeme> lexemes_of(std::string_view text) {
  std::vector<Lexeme> lexemes;
  bool starts_line = true;
  int braces = 0;  // those that are open in the hole of a string, its own included
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::string_view next = first_character(rest);
    if (next == "#") next = rest.substr(0, rest.find_first_of("\r\n"));
    if (next == "\n" || next == "\r") {
      starts_line = true;
      braces = 0;
    } else if (next[0] != '#' && !is_any(next, {" ", "\t", "\f", "\uFEFF", "\u00A0", "\u2009"})) {
      const std::size_t word = word_length(rest);
      if (word > 0) {
        next = rest.substr(0, word);
      } else if (next == "\"" || (next == "}" && braces == 1)) {
        next = rest.substr(0, piece_length(rest));
        braces = next.ends_with('{') ? 1 : 0;
      } else if (braces > 0 && is_any(next, {"{", "}"})) {
        braces += next == "{" ? 1 : -1;
      }
      lexemes.push_back({next, at, word > 0 && (next[0] < '0' || next[0] > '9'), starts_line});
      starts_line = false;
    }
    at += next.size();
  }
  return lexemes;
}

bool is_keyword(const Lexeme& lexeme) {
  return std::ranges::count(Cursor::declaration_words(), lexeme.text) > 0;
}

bool starts_declaration(Lexemes lexemes, std::size_t at) {
  const Lexeme& word = lexemes[at];
  if (!word.is_word || !is_keyword(word)) return false;
  const bool continues =
      at > 0 && is_any(lexemes[at - 1].text,
                       {".", "compose", "by", "globally", "from", "and", "or", "not", "implies"});
  if (continues && !word.starts_line) return false;
  const Lexeme next = at + 1 < lexemes.size() ? lexemes[at + 1] : Lexeme{.starts_line = true};
  if (is_any(word.text, {"initial", "legitimate"})) return is_any(next.text, {":", "almost"});
  if (next.starts_line) return word.starts_line;
  if (word.text == "require" || next.text.starts_with('"')) return true;
  if (next.text == "(")
    return is_any(word.text, {"action", "environment", "interaction", "recursive"});
  // These three are common names too.
  if (is_any(word.text, {"faults", "channel", "interaction"}) && !word.starts_line)
    return at + 2 < lexemes.size() && is_any(lexemes[at + 2].text, {":", "("});
  return next.is_word && !is_any(next.text, {"and", "or", "implies", "in", "mod", "then", "else"});
}

// What follows the parentheses that the lexemes begin with, if they do.
Lexemes after_parentheses(Lexemes lexemes) {
  if (lexemes.empty() || lexemes[0].text != "(") return lexemes;
  int depth = 0;
  for (std::size_t i = 0; i < lexemes.size() && !lexemes[i].starts_line; ++i) {
    if ((depth += nesting_of(lexemes[i])) == 0) return lexemes.subspan(i + 1);
  }
  return lexemes;
}

// Reads the keywords that the lexemes begin with, and gives what follows them.
Lexemes read_keywords(Lexemes lexemes, OutlineEntry& entry) {
  while (true) {
    entry.keyword = lexemes[0].text;
    entry.is_global |= entry.keyword == "global";
    entry.is_private |= entry.keyword == "private";
    lexemes = lexemes.subspan(1);
    if (entry.keyword == "recursive") lexemes = after_parentheses(lexemes);
    const bool goes_on =
        is_any(entry.keyword, {"override", "private", "global", "ghost", "fair", "recursive"});
    if (!goes_on || lexemes.empty() || !is_keyword(lexemes[0])) return lexemes;
  }
}

// `rest` follows the keyword.
std::vector<Lexeme> names_in(std::string_view keyword, Lexemes rest) {
  if (is_any(keyword,
             {"topology", "daemon", "faults", "require", "initial", "legitimate", "compose"}))
    return {};
  std::vector<Lexeme> names;
  for (rest = after_parentheses(rest); !rest.empty(); rest = rest.subspan(1)) {
    if (!rest[0].is_word && keyword != "import") break;
    names.push_back(rest[0]);
    rest = after_parentheses(rest.subspan(1));
    if (rest.empty() || !(rest[0].text == "," || (rest[0].text == "{" && keyword == "enum"))) break;
  }
  return names;
}

}  // namespace

int nesting_of(const Lexeme& lexeme) {
  return is_any(lexeme.text, {"(", "[", "{"}) ? 1 : is_any(lexeme.text, {")", "]", "}"}) ? -1 : 0;
}

std::vector<OutlineEntry> outline_of(std::string_view text) {
  const std::vector<Lexeme> all = lexemes_of(text);
  std::vector<OutlineEntry> outline;
  for (std::size_t first = 0, last = 0; first < all.size(); first = last) {
    OutlineEntry& entry = outline.emplace_back();
    const bool declares = starts_declaration(all, first);
    const std::size_t body =
        declares ? all.size() - read_keywords(Lexemes(all).subspan(first), entry).size() : first;
    for (last = body; last < all.size() && !starts_declaration(all, last);) ++last;
    const Lexemes own = Lexemes(all).subspan(first, last - first);
    entry.lexemes.assign(own.begin(), own.end());
    if (declares) entry.names = names_in(entry.keyword, own.subspan(body - first));
    if (entry.keyword == "legitimate") entry.names = {all[body - 1]};
  }
  return outline;
}

const OutlineEntry* entry_at(const std::vector<OutlineEntry>& outline, std::size_t offset) {
  const auto after = std::ranges::upper_bound(outline, offset, {}, &OutlineEntry::begin);
  return after == outline.begin() ? nullptr : &after[-1];
}

}  // namespace settle
