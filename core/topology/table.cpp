#include "core/topology/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/words.h"

namespace settle {
namespace {

constexpr std::size_t max_row_fields = 1'100'000;
constexpr std::size_t max_fields = 20'000'000;

class Scanner {
 public:
  Scanner(const std::shared_ptr<const Source>& source, char delimiter)
      : source_(source), text_(source->text), delimiter_(delimiter) {}

  bool done() const { return at_ >= text_.size(); }

  TextRow row() {
    const std::size_t begin = at_;
    TextRow result;
    skip_blanks();
    while (!at_line_end() && !at_comment(result.fields.empty())) {
      if (result.fields.size() == max_row_fields || ++fields_ > max_fields) {
        throw Error(fmt::format("the file is past the limit of {} fields in a row or {} in all",
                                max_row_fields, max_fields),
                    words::span_of(source_, text_.substr(begin, 1)));
      }
      result.fields.push_back(field());
      if (!at_line_end() && at_delimiter()) ++at_;
      skip_blanks();
    }
    while (!at_line_end()) ++at_;
    result.text = words::trim(text_.substr(begin, at_++ - begin));
    while (!result.fields.empty() && result.fields.back().empty()) result.fields.pop_back();
    return result;
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t'; }

  bool at_line_end() const { return done() || text_[at_] == '\n' || text_[at_] == '\r'; }

  bool at_delimiter() const {
    const char c = text_[at_];
    return delimiter_ == ' ' ? is_blank(c) || c == ',' || c == ';' : c == delimiter_;
  }

  // A cell may start with #, as a colour does. A comment starts a line, or follows a blank.
  bool at_comment(bool line_start) const {
    if (text_[at_] == '#' && is_spreadsheet_error(text_.substr(at_))) return false;
    if (line_start) return text_[at_] == '#' || text_[at_] == '%';
    return text_[at_] == '#' && text_[at_ - 1] == ' ';
  }

  void skip_blanks() {
    while (!done() &&
           (delimiter_ == ' ' ? at_delimiter() : is_blank(text_[at_]) && !at_delimiter())) {
      ++at_;
    }
  }

  std::string field() {
    std::string value = text_[at_] == '"' ? quoted() : "";
    const std::size_t begin = at_;
    const bool bracketed = !done() && (text_[at_] == '(' || text_[at_] == '{');
    for (int depth = 0; !at_line_end(); ++at_) {
      if (depth <= 0 && (at_delimiter() || (at_ > begin && at_comment(false)))) break;
      if (bracketed && (text_[at_] == '(' || text_[at_] == '{')) ++depth;
      if (text_[at_] == ')' || text_[at_] == '}') --depth;
    }
    value += text_.substr(begin, at_ - begin);
    return std::string(words::trim(value));
  }

  std::string quoted() {
    const Span opening = words::span_of(source_, text_.substr(at_, 1));
    std::string value;
    while (true) {
      const std::size_t close = text_.find('"', at_ + 1);
      if (close == std::string_view::npos) throw Error("this quote is never closed", opening);
      value += text_.substr(at_ + 1, close - at_ - 1);
      at_ = close + 1;
      if (done() || text_[at_] != '"') return value;
      value += '"';
    }
  }

  const std::shared_ptr<const Source>& source_;
  std::string_view text_;
  char delimiter_;
  std::size_t at_ = 0;
  std::size_t fields_ = 0;
};

}  // namespace

bool is_numeral(std::string_view text) {
  return text.find_first_not_of("0123456789+-.,eE") == std::string_view::npos &&
         text.find_first_of("0123456789") < text.find_first_of("eE");
}

bool is_spreadsheet_error(std::string_view text) {
  const auto errors = {"#N/A",   "#REF!", "#VALUE!", "#DIV/0!",
                       "#NAME?", "#NUM!", "#NULL!",  "#ERROR!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

std::vector<TextRow> read_rows(const std::shared_ptr<const Source>& source, char delimiter,
                               std::size_t limit) {
  std::vector<TextRow> rows;
  for (Scanner scanner(source, delimiter); !scanner.done() && rows.size() < limit;) {
    TextRow row = scanner.row();
    if (!row.fields.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace settle
