// Lines from a terminal, with editing, history and completion.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct editline;
struct history;

namespace settle {

struct Completions {
  std::size_t typed = 0;           // how many bytes of each word stand before the cursor
  std::vector<std::string> words;  // sorted
};

class LineEditor {
 public:
  using Complete = std::function<Completions(std::string_view before_cursor)>;

  static bool has_terminal();  // both for input and for output

  // The history is kept in the file, if there is one and it can be written.
  LineEditor(std::string prompt, std::string history_file, Complete complete);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  // Gives nullopt at the end of the input. Ctrl-C drops what was typed, and gives an empty line.
  std::optional<std::string> read_line();

 private:
  static LineEditor& owner_of(editline* editor);
  static char* prompt_of(editline* editor);
  static unsigned char on_tab(editline* editor, int key);

  std::string prompt_;
  std::string history_file_;
  Complete complete_;
  std::unique_ptr<struct history, void (*)(struct history*)> history_;
  std::unique_ptr<editline, void (*)(editline*)> editor_;
};

}  // namespace settle
