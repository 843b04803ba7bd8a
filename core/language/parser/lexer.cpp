#include "core/language/parser/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <string_view>
#include <utility>

#include "core/language/limits.h"

namespace settle {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// A spelling comes before those that are its prefixes.
constexpr std::string_view symbols[] = {":=", "->", "==", "!=", "<=", ">=", "..", "(", ")",
                                        "[",  "]",  "{",  "}",  ",",  ":",  ";",  ".", "?",
                                        "+",  "-",  "*",  "/",  "<",  ">",  "=",  "^"};

constexpr Spelling signs[] = {
    {"∀", "forall"}, {"∃", "exists"},  {"∈", "in"},      {"∉", "not in"}, {"∧", "and"}, {"∨", "or"},
    {"¬", "not"},    {"⇒", "implies"}, {"⟹", "implies"}, {"≠", "!="},     {"≤", "<="},  {"≥", ">="},
    {"→", "->"},     {"⟶", "->"},      {"←", ":="},      {"⊥", "none"},   {"∅", "{}"},  {"∪", "+"},
    {"∩", "*"},      {"∖", "-"},       {"⊆", "<="},      {"⊇", ">="},     {"−", "-"},   {"×", "*"}};

// The last three are the byte order mark, the no-break space and the thin space.
constexpr std::string_view blanks[] = {" ", "\t", "\n", "\r", "\f", "\uFEFF", "\u00A0", "\u2009"};

// What other languages write, with what this one has instead.
constexpr Spelling foreign[] = {{"&", "write 'and'"},
                                {"||", "write 'or'"},
                                {"|",
                                 "write {x in S: C} for a subset, size(S) for a size, abs(a) for a "
                                 "magnitude, and T? for a type with none"},
                                {"!", "write 'not'"},
                                {"~", "write 'not'"},
                                {"%", "write 'mod'"},
                                {"\\", "write '-' for the difference of sets"},
                                {"<=>", "write (A) == (B)"},
                                {"⇔", "write (A) == (B)"},
                                {"=>", "write 'implies'"},
                                {"//", "a comment starts with '#'"},
                                {"/*", "a comment starts with '#'"},
                                {"...", "write a range as LOW..HIGH, with no braces"},
                                {"…", "write a range as LOW..HIGH, with no braces"},
                                {"–", "write a plain '-'"},
                                {"“", "write a plain '\"'"}};

// Past these the text is no protocol, and the rest of each wrong line is skipped to save time.
constexpr std::size_t many_errors = 1000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

class Lexer {
 public:
  Lexer(const std::shared_ptr<const Source>& source, bool goes_on)
      : source_(source), text_(source->text), goes_on_(goes_on) {}

  Tokens run() {
    for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
      try {
        read_token();
      } catch (const Error& error) {
        if (!goes_on_) throw;
        at_ = error.span.end;
        while (errors_.size() > many_errors && !at_line_end()) ++at_;
        add(Token::Kind::invalid, error.span.begin, "");
        invalidate(tokens_.back(), error.what(), error.hint);
      }
    }
    refuse_open_brackets();
    if (!tokens_.empty()) at_ = tokens_.back().end;
    add(Token::Kind::end, at_, "");
    return {std::move(tokens_), std::move(errors_)};
  }

 private:
  struct Bracket {
    std::size_t token;
    bool hole;  // closing it goes back into a string
  };

  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool at(std::string_view spelling) const { return text_.substr(at_).starts_with(spelling); }
  bool at_line_end() const { return at_ == text_.size() || peek() == '\n' || peek() == '\r'; }

  [[noreturn]] void fail(std::size_t begin, std::size_t end, const std::string& message,
                         std::string hint = {}) const {
    const Span span{source_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    throw Error(message, span, std::move(hint));
  }

  void add(Token::Kind kind, std::size_t begin, std::string_view text, std::int64_t number = 0) {
    tokens_.push_back({kind, std::string(text), number, static_cast<std::uint32_t>(begin),
                       static_cast<std::uint32_t>(at_)});
  }

  void invalidate(Token& token, const std::string& message, const std::string& hint = {}) {
    if (!goes_on_) fail(token.begin, token.end, message, hint);
    errors_.emplace_back(message, Span{source_, token.begin, token.end}, hint);
    token = {Token::Kind::invalid, "", std::ssize(errors_) - 1, token.begin, token.end};
  }

  void refuse_open_brackets() {
    for (; !open_.empty(); open_.pop_back()) {
      Token& bracket = tokens_[open_.back().token];
      invalidate(bracket, fmt::format("this '{}' is never closed", bracket.text));
    }
  }

  void read_token() {
    if (letter_bytes() > 0) {
      read_word();
    } else if (is_digit(peek())) {
      read_number();
    } else if (peek() == '.' && is_digit(peek(1))) {
      fail(at_, at_ + 2, "a point cannot start a number or come before an index",
           "write a decimal as 0.5, and an item of a tuple as t[0]");
    } else if (peek() == '"') {
      read_text(at_++);
    } else {
      read_symbol();
    }
  }

  void skip_blanks() {
    while (true) {
      if (peek() == '#') {
        while (!at_line_end()) ++at_;
      }
      const auto* blank = std::ranges::find_if(blanks, [&](auto b) { return at(b); });
      if (blank == std::end(blanks)) return;
      at_ += blank->size();
    }
  }

  // The length of the Latin, Greek or Cyrillic letter or underscore here, or 0.
  std::size_t letter_bytes() const {
    const auto c = static_cast<unsigned char>(peek());
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_') return 1;
    if (at("ℓ")) return 3;
    const bool leads = (c >= 0xC3 && c <= 0xC5) || (c >= 0xCE && c <= 0xD1);
    return leads && (peek(1) & 0xC0) == 0x80 && !at("×") && !at("÷") ? 2 : 0;
  }

  void read_word() {
    const std::size_t begin = at_;
    if (begin > 0 && text_[begin - 1] == '\n') unindented_word_ = tokens_.size();
    while (letter_bytes() > 0 || is_digit(peek()) || peek() == '\'') {
      at_ += std::max<std::size_t>(letter_bytes(), 1);
    }
    if (at_ - begin > language_limits::name_bytes) {
      fail(begin, at_,
           fmt::format("this name is longer than the limit of {} bytes",
                       language_limits::name_bytes));
    }
    add(Token::Kind::word, begin, text_.substr(begin, at_ - begin));
  }

  std::string_view read_digits() {
    const std::size_t begin = at_;
    while (is_digit(peek())) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  // An integer or a decimal. The point of a decimal has a digit after it, so 0..3 is a range.
  void read_number() {
    const std::size_t begin = at_;
    std::string digits(read_digits());
    const bool is_decimal = peek() == '.' && is_digit(peek(1));
    std::string_view places;
    if (is_decimal) {
      ++at_;
      places = read_digits();
      while (places.ends_with('0')) places.remove_suffix(1);
      digits += places;
    }
    refuse_letters_after_number(begin);
    if (places.size() > language_limits::decimal_places) {
      fail(begin, at_,
           fmt::format("this decimal has more places than the limit of {}",
                       language_limits::decimal_places));
    }
    std::int64_t number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
      fail(begin, at_, "this number does not fit in 64 bits");
    }
    std::int64_t scale = 1;
    for (std::size_t i = 0; i < places.size(); ++i) scale *= 10;
    const std::int64_t common = std::gcd(number, scale);
    add(is_decimal ? Token::Kind::decimal : Token::Kind::integer, begin,
        text_.substr(begin, at_ - begin), number / common);
    tokens_.back().denominator = scale / common;
  }

  void refuse_letters_after_number(std::size_t begin) const {
    const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      fail(begin, at_ + sign + 2, "a number cannot have an exponent",
           "write all its digits, as in 0.001 or 1000");
    }
    if (letter_bytes() > 0) {
      fail(begin, at_ + letter_bytes(), "a name cannot start with a digit",
           "a product needs its '*', as in 2 * n");
    }
  }

  // Reads a string up to its closing quote or its next hole.
  void read_text(std::size_t begin) {
    std::string text;
    for (; peek() != '"' && peek() != '{'; ++at_) {
      if (at_line_end()) {
        fail(begin, at_, "this string does not end on its line",
             "close it, and go on with another string on the next line");
      }
      if (peek() == '\\' && std::string_view("\\\"{}").find(peek(1)) != std::string_view::npos) {
        ++at_;
      }
      text += peek();
    }
    const bool hole = peek() == '{';
    if (!hole) ++at_;
    add(Token::Kind::text, begin, text);
    if (hole) {
      open_.push_back({tokens_.size(), true});
      add(Token::Kind::symbol, at_++, "{");
    }
  }

  void read_symbol() {
    const std::size_t begin = at_;
    for (const auto& [spelling, advice] : foreign) {
      if (at(spelling) && !at("!=")) {
        fail(begin, begin + spelling.size(), fmt::format("unexpected '{}'", spelling),
             std::string(advice));
      }
    }
    for (const auto& [sign, meaning] : signs) {
      if (!at(sign)) continue;
      at_ += sign.size();
      add(Token::Kind::symbol, begin, meaning);
      return;
    }
    for (const std::string_view symbol : symbols) {
      if (!at(symbol)) continue;
      at_ += symbol.size();
      add(Token::Kind::symbol, begin, symbol);
      match_bracket(symbol.front());
      return;
    }
    refuse_character();
  }

  void match_bracket(char c) {
    constexpr std::string_view opening = "([{";
    const std::size_t last = tokens_.size() - 1;
    if (opening.find(c) != std::string_view::npos) open_.push_back({last, false});
    const std::size_t shape = std::string_view(")]}").find(c);
    if (shape == std::string_view::npos) return;
    if (open_.empty()) return invalidate(tokens_[last], fmt::format("this '{}' closes nothing", c));
    const Bracket bracket = open_.back();
    open_.pop_back();
    Token& opener = tokens_[bracket.token];
    if (opener.text.front() != opening[shape]) {
      invalidate(opener, fmt::format("this '{}' is closed by '{}'", opener.text, c));
      // It may be meant for the next bracket out, but not for one of an earlier declaration.
      if (open_.empty() || open_.back().token < unindented_word_) return refuse_open_brackets();
      if (tokens_[open_.back().token].text.front() == opening[shape]) match_bracket(c);
      return;
    }
    opener.partner = last;
    if (bracket.hole) read_text(at_);
  }

  [[noreturn]] void refuse_character() const {
    const auto lead = static_cast<unsigned char>(peek());
    const std::size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    bool printable = (lead >= ' ' && lead < 0x7F) || (lead >= 0xC2 && lead <= 0xF4);
    for (std::size_t i = 1; i < length; ++i) printable = printable && (peek(i) & 0xC0) == 0x80;
    if (printable) {
      fail(at_, at_ + length, fmt::format("unexpected '{}'", text_.substr(at_, length)));
    }
    fail(at_, at_ + 1, fmt::format("unexpected byte 0x{:02X}", lead),
         "save the protocol as plain text in UTF-8");
  }

  std::shared_ptr<const Source> source_;
  std::string_view text_;
  bool goes_on_;
  std::size_t at_ = 0;
  std::size_t unindented_word_ = 0;  // the last token that is one
  std::vector<Token> tokens_;
  std::vector<Error> errors_;
  std::vector<Bracket> open_;
};

}  // namespace

Tokens tokenize(const std::shared_ptr<const Source>& source, bool goes_on) {
  return Lexer(source, goes_on).run();
}

}  // namespace settle
